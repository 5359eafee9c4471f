"""Put a new bundle in place only once it is whole, and never over anything else."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from edge_case.runtime.bundles import manifest
from edge_case.runtime.errors import InvalidInput, storage_errors

_FILE_MANAGER_LITTER = frozenset({".DS_Store", "Thumbs.db", "desktop.ini"})
# Git would otherwise change the line ends of whatever it takes for text, and so its hash.
_GIT_ATTRIBUTES, _NO_CONVERSION = ".gitattributes", b"* -text\n"


@contextmanager
def staged_bundle(out: Path) -> Iterator[Path]:
    """A folder for a bundle's files, which becomes `out` if the block ends without an error."""
    with storage_errors("write", out):
        target = out.resolve()
        _check_replaceable(target)
        # Beside the target, since a rename cannot cross file systems.
        scratch = target.with_name(f".{uuid.uuid4().hex}.partial")
        new, old = scratch / "new", scratch / "old"
        new.mkdir(parents=True)
        try:
            (new / _GIT_ATTRIBUTES).write_bytes(_NO_CONVERSION)
            yield new
            _check_replaceable(target)  # Minutes may have passed.
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
            shutil.rmtree(scratch)


def _check_replaceable(target: Path) -> None:
    """Only an empty folder, or a bundle with nothing else in it, may be replaced."""
    if not target.exists():
        return
    if not target.is_dir():
        raise InvalidInput(f"{target} is a file, so it was left alone. A bundle is a folder.")
    if Path.cwd().is_relative_to(target):
        raise InvalidInput(f"{target} holds the working directory. Choose another folder.")
    # Searched as text, so that a damaged bundle or one from another release can be replaced too.
    index = target / manifest.FILE_NAME
    listing = index.read_bytes() if index.is_file() else b""
    is_bundle = b'"edge-case-bundle"' in listing
    for path in target.rglob("*"):
        if (path.is_dir() and not path.is_symlink()) or path.name in _FILE_MANAGER_LITTER:
            continue
        name = path.relative_to(target).as_posix()
        is_listed = path == index or f'"path": "{name}"'.encode(errors="replace") in listing
        if not ((is_bundle and is_listed) or _is_our_attributes(path, target)):
            raise InvalidInput(
                f"{target} holds {name}, which is not part of an edge-case bundle, so it was left "
                "alone. Choose another folder, or move that file out."
            )


def _is_our_attributes(path: Path, target: Path) -> bool:
    """One that someone has added to, as for Git LFS, is theirs."""
    return path == target / _GIT_ATTRIBUTES and path.read_bytes().split() == _NO_CONVERSION.split()
