"""A file that a manifest lists, with its size and hash."""

import builtins
import hashlib
import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field

from edge_case.runtime.errors import DamagedFile, storage_errors
from edge_case.runtime.storage.schema import Record, Sha256


def _inside_the_bundle(path: str) -> str:
    if not all(re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.-]*", part) for part in path.split("/")):
        raise ValueError(f"{path!r} points outside the bundle's folder, or is not a plain path")
    return path


BundlePath = Annotated[str, AfterValidator(_inside_the_bundle)]


class BundleFile(Record):
    """A file of the bundle."""

    path: BundlePath
    bytes: int = Field(ge=0)
    sha256: Sha256

    @classmethod
    def of(cls, path: Path, folder: Path) -> Self:
        """The entry for `path`, which is inside `folder`."""
        relative = path.relative_to(folder).as_posix()
        data = path.read_bytes()
        return cls(path=relative, bytes=len(data), sha256=hashlib.sha256(data).hexdigest())

    def is_in(self, folder: Path) -> bool:
        """Whether `folder` has anything under this file's name, whole or not."""
        with storage_errors("read", path := folder / self.path):
            return path.exists() or path.is_symlink()

    def read(self, folder: Path) -> builtins.bytes:
        """The file's bytes, if they are as exported. They are read once, so use these very ones."""
        path = folder / self.path
        with storage_errors("read", path):
            if not path.is_file():
                raise DamagedFile(f"{path} is missing. Copy or export the bundle again.")
            size = path.stat().st_size
            # Converted line ends can at most double a file, so a larger one need not be read.
            data = path.read_bytes() if size <= 2 * self.bytes else b""
        if size == self.bytes and self._is(data):
            return data
        unix = data.replace(b"\r\n", b"\n")
        if self._is(unix) or self._is(unix.replace(b"\n", b"\r\n")):
            raise DamagedFile(
                f"{path} has had its line ends converted, as Git does to text. Put `* -text` in a "
                ".gitattributes in the bundle's folder, then copy the bundle and commit it again."
            )
        problem = (
            "was altered: its SHA-256 hash is not the manifest's"
            if size == self.bytes
            else f"is truncated or damaged: it has {size:,} bytes, not {self.bytes:,}"
        )
        raise DamagedFile(f"{path} {problem}. Copy or export the bundle again.")

    def verify(self, folder: Path) -> Path:
        """The file's path in `folder`, if the file is as it was exported."""
        self.read(folder)
        return folder / self.path

    def _is(self, data: builtins.bytes) -> bool:
        return len(data) == self.bytes and hashlib.sha256(data).hexdigest() == self.sha256
