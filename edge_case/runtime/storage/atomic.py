"""Writes that a kill or a full disk cannot leave half done."""

import os
import uuid
from collections.abc import Callable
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


def check_replaceable(path: Path, kind: str, is_ours: Callable[[Path], bool]) -> None:
    """Refuse to write a file over anything but an earlier `kind`, or an empty file."""
    with storage_errors("write", path):
        if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or is_ours(path))):
            raise InvalidInput(
                f"{path} exists and is not an edge-case {kind}, so it was left alone. "
                "Choose another path, or remove it."
            )
