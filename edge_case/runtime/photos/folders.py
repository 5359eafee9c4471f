"""Find the photos in folders as people keep them."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from edge_case.runtime import labels
from edge_case.runtime.errors import InvalidInput, storage_errors
from edge_case.runtime.photos.kinds import Kind, is_named_as_photo, is_video, kind_of

_SYSTEM_FOLDER = re.compile(
    r"__macosx|@eadir|[$#@]recycle(\.bin)?|system volume information|lost\+found|.*\.lrdata",
    re.IGNORECASE,
)
_TYPED_WITH_A_DOT = re.compile(r"\.(\d[^.]*|[^\W_][\w.]* .*)")
"""Such as `.308` or `.NET book`. A program's hidden names start with a word and have no space."""
_COPIES = re.compile(
    r"thumb|preview|cache|trash|recycle|deleted|original|backup|version|checkpoint|sync|te?mp"
    r"|appledouble|picasa|^\.[_@]",
    re.IGNORECASE,
)
"""In the names of the hidden folders where programs keep copies of photos."""


def read_classes(folder: Path) -> dict[str, list[Path]]:
    """The photos under each class folder of `folder`, in the order of their names."""
    with storage_errors("read the folder", folder):
        entries = _class_entries(folder)
        if loose := [entry for entry in entries if not entry.is_dir()]:
            raise InvalidInput(
                f"{loose[0]} is in no class. {folder} needs a folder for each class, "
                "with that class's photos inside."
            )
    if not entries:
        raise InvalidInput(
            f"{folder} is empty of photos. It needs a folder of photos for each class."
        )
    labels.in_order([entry.name for entry in entries])
    return {labels.composed(entry.name): read_photos(entry) for entry in entries}


def is_folder(path: Path) -> bool:
    """Whether a path that a user gave is a folder. Reading any other will say what is wrong."""
    return os.path.isdir(path)  # noqa: PTH112 - In Python 3.11, `is_dir` raises on a long name.


def read_photos(folder: Path) -> list[Path]:
    """The photos of one class, those in subfolders included."""
    with storage_errors("read the folder", folder):
        kinds = {file: kind_of(file) for file in _walk(folder, set())}
    if photos := [file for file, kind in kinds.items() if kind is Kind.PHOTO]:
        return photos
    if raw := [file for file, kind in kinds.items() if kind is Kind.RAW]:
        raise InvalidInput(
            f"The folder {folder} has no photos but camera raw files, such as {raw[0].name}. "
            "Export them as JPEGs."
        )
    raise InvalidInput(f"The folder {folder} has no photos. Add some, or remove it.")


def read_videos_alone(folder: Path) -> list[Path]:
    """The videos of one class, if it has no photos. Beside photos they are mostly Live Photos'."""
    with storage_errors("read the folder", folder):
        files = list(_walk(folder, set()))
        has_photos = any(kind_of(file) is Kind.PHOTO for file in files)
        return [] if has_photos else list(filter(is_video, files))


def read_domains(folder: Path) -> dict[str, dict[str, list[Path]]]:
    """The classes of each domain in `folder`, which may itself be the only domain.

    It is one domain if any folder in it holds photos and no further folders.
    """
    with storage_errors("read the folder", folder):
        entries = _class_entries(folder)
        has_domains = entries and all(
            entry.is_dir() and any(child.is_dir() for child in _visible(entry)) for entry in entries
        )
    if has_domains:
        return {labels.composed(entry.name): read_classes(entry) for entry in entries}
    return {labels.composed(folder.resolve().name): read_classes(folder)}


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    for entry in _visible(folder):
        if not entry.is_dir():
            yield entry
        # A link to a folder above would loop, and bring in the other classes' photos.
        elif entry.resolve() not in visited and entry.resolve() not in folder.resolve().parents:
            yield from _walk(entry, visited)


def _class_entries(folder: Path) -> list[Path]:
    """The folders that can be classes, and the photos beside them."""
    visible = [one for one in _visible(folder) if one.is_dir() or kind_of(one) is Kind.PHOTO]
    return _sorted({*visible, *filter(_is_hidden_class, folder.glob(".*"))})


def _is_hidden_class(entry: Path) -> bool:
    """Such as `.NET`. It has photos right inside, which `.git` or `.venv` has not."""
    return (
        entry.is_dir()
        and not _COPIES.search(entry.name)
        and os.access(entry, os.R_OK)
        and any(map(is_named_as_photo, _visible(entry)))
    )


def _visible(folder: Path) -> list[Path]:
    return _sorted(entry for entry in folder.iterdir() if not _is_hidden(entry))


def _is_hidden(entry: Path) -> bool:
    if not entry.name.startswith("."):
        return bool(_SYSTEM_FOLDER.fullmatch(entry.name))
    if is_named_as_photo(entry):
        return not _TYPED_WITH_A_DOT.fullmatch(entry.stem)
    return not (_TYPED_WITH_A_DOT.fullmatch(entry.name) and entry.is_dir())


def _sorted(entries: Iterable[Path]) -> list[Path]:
    return sorted(entries, key=lambda entry: os.fsencode(labels.composed(entry.name)))
