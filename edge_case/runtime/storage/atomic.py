"""Writes that a kill or a full disk cannot leave half done."""

import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from edge_case.runtime.errors import InvalidInput, storage_errors


def write_file(path: Path, data: bytes) -> None:
    """Replace `path` by `data`, entirely or not at all."""
    with storage_errors("write", path):
        target = path.resolve()  # Write through a symbolic link, not over it.
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        sync_folder(target.parent)


def write_private(path: Path, data: bytes) -> None:
    """Write a new file that only its owner can read, and wait until it is on the disk."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make the renames in `folder` outlast a power cut.

    Windows and some network file systems cannot, which is no reason to refuse a write there.
    """
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def check_replaceable(path: Path, kind: str, is_ours: Callable[[Path], bool]) -> None:
    """Refuse to write a file over anything but an earlier `kind`, or an empty file."""
    with storage_errors("write", path):
        try:
            size = path.stat().st_size  # Unlike `exists`, it fails where nothing can be written.
        except FileNotFoundError:
            return
        if not (path.is_file() and (size == 0 or is_ours(path))):
            raise InvalidInput(
                f"{path} exists and is not an edge-case {kind}, so it was left alone. "
                "Choose another path, or remove it."
            )
