"""A file that a manifest lists, with its size and hash."""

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
        return cls(path=relative, bytes=path.stat().st_size, sha256=_sha256(path))

    def verify(self, folder: Path) -> Path:
        """The file's path in `folder`, if the file is as it was exported."""
        path = folder / self.path
        with storage_errors("read", path):
            if not path.is_file():
                problem = "is missing"
            elif (size := path.stat().st_size) != self.bytes:
                problem = f"is truncated or damaged: it has {size:,} bytes, not {self.bytes:,}"
            elif _sha256(path) != self.sha256:
                problem = "was altered: its SHA-256 hash is not the manifest's"
            else:
                return path
        raise DamagedFile(f"{path} {problem}. Copy or export the bundle again.")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
