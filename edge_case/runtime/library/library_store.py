"""A library's folder. `docs/formats.md` describes it.

Photos and profiles are named by their hash and never change. Replacing the index is thus the one
step that commits an edit, and a kill before or after it leaves only files that nothing names.
"""

import hashlib
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Self

from filelock import FileLock
from PIL import Image
from pydantic import Field, model_validator

from edge_case.runtime import limits
from edge_case.runtime.errors import DamagedFile, InvalidInput, storage_errors
from edge_case.runtime.labels import in_order
from edge_case.runtime.storage import atomic, schema
from edge_case.runtime.storage.schema import Record, Sealed, Sha256

FORMAT_VERSION = 1
_INDEX = "library.json"
_HASH_PATTERN = "[0-9a-f]" * 64

Objects = Mapping[str, Sequence[str]]
"""The hashes of each label's photos."""


class _Object(Record):
    label: str
    photos: tuple[Sha256, ...] = Field(min_length=1)


class Index(Sealed):
    """What a library holds."""

    format: Literal["edge-case-library"] = "edge-case-library"
    format_version: Literal[1] = 1
    objects: tuple[_Object, ...] = ()
    profile: Sha256 | None = None

    @model_validator(mode="after")
    def _labels_are_valid(self) -> Self:
        try:
            in_order([taught.label for taught in self.objects])
        except InvalidInput as error:
            raise ValueError(error) from error
        return self

    def by_label(self) -> dict[str, list[str]]:
        """A copy of the objects that an edit may change."""
        return {taught.label: list(taught.photos) for taught in self.objects}


class Store:
    """The files of one library. All calls but the constructor belong inside `locked`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        with storage_errors("open the library", folder):
            # These are someone's private photos.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (folder / _INDEX).exists():
                self._create()

    @contextmanager
    def locked(self) -> Iterator[Index]:
        """Keep other threads and processes out, and afterwards delete what nothing names."""
        with storage_errors("use the library", self.folder), self._lock():
            index = self._read_index()
            try:
                yield index
            finally:
                self._sweep(self._read_index())

    def commit(self, objects: Objects, profile: bytes | None) -> None:
        """Make these the library's objects and profile."""
        digest = None
        if profile is not None:
            digest = hashlib.sha256(profile).hexdigest()
            atomic.write_file(self.profile_path(digest), profile)
        entries = (
            _Object(label=label, photos=tuple(objects[label])) for label in in_order(objects)
        )
        index = Index(objects=tuple(entries), profile=digest)
        atomic.write_file(self.folder / _INDEX, schema.encode_json(index))

    def put_photo(self, square: Image.Image) -> str:
        """Store a photo, without its metadata. PPM is lossless, and any SDK can read it."""
        data = io.BytesIO()
        square.save(data, "PPM")
        digest = hashlib.sha256(data.getvalue()).hexdigest()
        atomic.write_file(self._photo_path(digest), data.getvalue())
        return digest

    def is_whole(self, digest: str) -> bool:
        """Whether a photo is as it was stored."""
        path = self._photo_path(digest)
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == digest

    def photo_path(self, label: str, digest: str) -> Path:
        """The file of a photo that is whole."""
        if not self.is_whole(digest):
            raise DamagedFile(
                f"{self._photo_path(digest)}, a photo of {label!r}, is missing or damaged. Restore "
                "it, or open the library with drop_damaged=True to go on without it."
            )
        return self._photo_path(digest)

    def profile_path(self, digest: str) -> Path:
        """The file of the profile with this hash."""
        return self.folder / f"{digest}.profile"

    def _create(self) -> None:
        names = [entry.name for entry in self.folder.iterdir() if not entry.name.startswith(".")]
        if names and _INDEX not in names:
            raise InvalidInput(
                f"{self.folder} is not a library: it has files, but no {_INDEX}. "
                "A new library needs a new or empty folder."
            )
        with self._lock():
            if not (self.folder / _INDEX).exists():  # Another process may have been quicker.
                self.commit({}, None)

    def _lock(self) -> FileLock:
        return FileLock(self.folder / ".lock")

    def _photo_path(self, digest: str) -> Path:
        return self.folder / f"{digest}.ppm"

    def _read_index(self) -> Index:
        path = self.folder / _INDEX
        if not path.exists():
            raise DamagedFile(f"{path} is missing.")
        return schema.read_json(
            path, Index, kind="library", version=FORMAT_VERSION, limit=limits.INDEX_BYTES
        )

    def _sweep(self, index: Index) -> None:
        named = {index.profile, *(digest for taught in index.objects for digest in taught.photos)}
        for pattern in (f"{_HASH_PATTERN}.ppm", f"{_HASH_PATTERN}.profile", ".*.partial"):
            for path in self.folder.glob(pattern):
                if path.stem not in named:
                    path.unlink()
