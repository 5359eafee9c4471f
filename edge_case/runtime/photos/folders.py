"""Find the photos in folders as people keep them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from edge_case.runtime import labels
from edge_case.runtime.errors import InvalidInput, storage_errors

_SYSTEM_NAMES = frozenset({"__macosx", "@eadir", "$recycle.bin", "icon\r"})
# Anything not listed is taken for a photo, so that an unreadable one is an error and never a gap.
_NOT_A_PHOTO = re.compile(
    r"""\.(3gp|avi|lrv|m4v|mkv|mov|mp|mp4|mpeg|mpg|mts|webm|wmv    # video
         |aac|m4a|mp3|wav                                         # voice notes
         |aae|dop|on1|pp3|thm|xmp                                 # photo editors' sidecars
         |csv|docx?|html|json|log|md|pdf|rtf|toml|tsv|txt|xlsx|xml|ya?ml
         |db|ini|lnk|plist|profile|url|zip)$
     |^(readme|license)$
     |:zone\.identifier$                                          # left by copies into WSL""",
    re.VERBOSE,
)


def read_classes(folder: Path) -> dict[str, list[Path]]:
    """The photos under each class folder of `folder`, in the order of their names."""
    with storage_errors("read the folder", folder):
        entries = _entries(folder)
        if loose := [entry for entry in entries if not entry.is_dir()]:
            raise InvalidInput(
                f"{loose[0]} is in no class. {folder} needs a folder for each class, "
                "with that class's photos inside."
            )
    if not entries:
        raise InvalidInput(f"{folder} is empty. It needs a folder of photos for each class.")
    labels.in_order([entry.name for entry in entries])
    return {labels.composed(entry.name): read_photos(entry) for entry in entries}


def read_photos(folder: Path) -> list[Path]:
    """The photos of one class, those in subfolders included."""
    with storage_errors("read the folder", folder):
        photos = list(_walk(folder, set()))
    if not photos:
        raise InvalidInput(f"The folder {folder} has no photos. Add some, or remove it.")
    return photos


def read_domains(folder: Path) -> dict[str, dict[str, list[Path]]]:
    """The classes of each domain in `folder`, which may itself be the only domain.

    It is one domain if any folder in it holds photos and no further folders.
    """
    with storage_errors("read the folder", folder):
        entries = _entries(folder)
        has_domains = entries and all(
            entry.is_dir() and any(child.is_dir() for child in _entries(entry)) for entry in entries
        )
    if has_domains:
        return {labels.composed(entry.name): read_classes(entry) for entry in entries}
    return {labels.composed(folder.resolve().name): read_classes(folder)}


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    for entry in _entries(folder):
        if not entry.is_dir():
            yield entry
        # A link to a folder above would loop, and bring in the other classes' photos.
        elif entry.resolve() not in visited and entry.resolve() not in folder.resolve().parents:
            yield from _walk(entry, visited)


def _entries(folder: Path) -> list[Path]:
    kept = (entry for entry in folder.iterdir() if not _is_clutter(entry))
    return sorted(kept, key=lambda entry: os.fsencode(labels.composed(entry.name)))


def _is_clutter(entry: Path) -> bool:
    name = entry.name.lower()
    if name.startswith(".") or name in _SYSTEM_NAMES:
        return True
    return bool(_NOT_A_PHOTO.search(name)) and not entry.is_dir()
