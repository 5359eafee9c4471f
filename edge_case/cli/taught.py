"""Open what a user taught: a profile's file, or a library's folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from edge_case import Bundle, DamagedFile, InvalidInput, Library, Profile
from edge_case.runtime.errors import storage_errors
from edge_case.runtime.photos import folders
from edge_case.runtime.progress import Progress


def open_profile(bundle: Bundle, path: Path, progress: Progress) -> Profile:
    """The profile at `path`, or the current one of the library there."""
    if not folders.is_folder(path):
        return bundle.load_profile(path)
    with naming_the_remedy():
        return profile_of(open_library(bundle, path, progress), path)


def open_library(
    bundle: Bundle, folder: Path, progress: Progress, *, recover: bool = False
) -> Library:
    """A library that exists. `Library` itself would make one of a mistyped path."""
    with storage_errors("open the library", folder):
        if not folder.exists() or all(path.name.startswith(".") for path in folder.iterdir()):
            raise InvalidInput(
                f"There is no library at {folder}. Check the path, or make one with: "
                "edge-case library BUNDLE FOLDER add LABEL PHOTO..."
            )
    return Library(folder, bundle, drop_damaged=recover, recover=recover, progress=progress)


def profile_of(library: Library, folder: Path) -> Profile:
    """Refuse an empty library, which has nothing to answer with."""
    if (profile := library.profile) is None:
        raise InvalidInput(f"The library {folder} has no objects. Add one first.")
    return profile


@contextmanager
def naming_the_remedy() -> Iterator[None]:
    """A damaged library's own message names the options of the Python API."""
    try:
        yield
    except DamagedFile as error:
        raise DamagedFile(
            f"{error} The command for that is: edge-case library BUNDLE FOLDER recover"
        ) from error
