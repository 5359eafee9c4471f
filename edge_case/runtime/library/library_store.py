"""A library's folder. `docs/formats.md` describes it.

Photos and profiles are named by their hash and never change, so replacing the index is the one step
that commits an edit. A file on its way in or out has a *pending* name. Whenever an edit stops, the
index then says which way each must go, and no other photo is ever deleted.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from edge_case.runtime.errors import (
    DamagedFile,
    EdgeCaseError,
    InvalidInput,
    StorageError,
    storage_errors,
)
from edge_case.runtime.library import library_index, strays
from edge_case.runtime.library.library_index import PHOTO_NAME, STAMP_BYTES, Index, Objects
from edge_case.runtime.storage import atomic, folder_lock

INDEX = "library.json"
SPARE = "library.spare.json"
DAMAGED = "library.damaged.json"
_PROFILE_NAME = r"[0-9a-f]{64}\.profile"
_OURS = re.compile(rf"{PHOTO_NAME}|{_PROFILE_NAME}|library(\.spare)?\.json")
_PENDING = re.compile(r"\.(.+)\.pending")
_RECOVER = "Open the library with recover=True to get its photos back."


class Store:
    """The files of one library. Reading needs no lock, and writing belongs inside `locked`."""

    def __init__(self, folder: Path) -> None:
        """Take the folder of a library, whole or not. A new or empty one becomes a library."""
        self.folder = folder.absolute()
        self._index_path = os.fspath(self.folder / INDEX)
        with storage_errors("open the library", folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # These are private photos.
        if self._is_new():
            with self.locked():
                if self._is_new():  # Another process may have been quicker.
                    self.commit(Index({}), {}, None)

    def stamp(self) -> bytes:
        """The start of the index, or nothing if it cannot be read. Every prediction asks."""
        try:
            with open(self._index_path, "rb", buffering=0) as file:  # noqa: PTH123
                return file.read(STAMP_BYTES)
        except OSError:
            return b""

    def names(self) -> set[str]:
        """All that is in the folder."""
        with storage_errors("read", self.folder):
            return set(os.listdir(self.folder))  # noqa: PTH208 (a Path for each takes 5 times as long)

    def pending(self) -> set[str]:
        """The final names of the files that are on their way in or out."""
        found = map(_PENDING.fullmatch, self.names())
        return {match[1] for match in found if match and _OURS.fullmatch(match[1])}

    def read_index(self, name: str = INDEX) -> Index:
        """The index, or its spare."""
        path = self.folder / name
        with storage_errors("read", path):
            if not path.exists():
                raise DamagedFile(f"{path} is missing. {_RECOVER}")
        try:
            return library_index.read(path)
        except DamagedFile as error:
            raise DamagedFile(f"{error} {_RECOVER}") from error

    def readable(self, name: str) -> Index | None:
        """The index or its spare, unless it is missing or damaged."""
        with suppress(DamagedFile):
            return self.read_index(name)
        return None

    def places(self, name: str) -> tuple[Path, ...]:
        """Where to look for a file. An edit may move it into place after the first look."""
        return self.folder / name, self._pending(name), self.folder / name

    def find_whole(self, name: str) -> Path | None:
        """Where a photo or profile is as it was stored, if anywhere."""
        with storage_errors("read", self.folder / name):
            return next(filter(_is_whole, self.places(name)), None)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out, and settle afterwards, whatever has happened."""
        with folder_lock.locked(self.folder):
            try:
                yield
            finally:
                with suppress(EdgeCaseError):  # What stays pending is settled next time.
                    self.settle()

    def settle(self, index: Index | None = None) -> None:
        """Move the pending files that the index names into place, and delete the others.

        A caller that has the `index` spares reading it.
        """
        pending = self.pending()
        named = (index or self.read_index()).files if pending else set()
        with storage_errors("write to", self.folder):
            for name in pending:
                if name in named and not _is_whole(self.folder / name):
                    self._pending(name).replace(self.folder / name)
                else:
                    self._pending(name).unlink()

    def put(self, data: bytes, suffix: str) -> str:
        """Write a photo or profile as pending, unless it is there, and give its name."""
        name = hashlib.sha256(data).hexdigest() + suffix
        if self.find_whole(name) is None:
            self._write_pending(name, data)
        return name

    def commit(
        self, old: Index, objects: Objects, profile: bytes | None, *, recovering: bool = False
    ) -> Index:
        """Make these the library's objects and profile. Nothing after the commit can fail."""
        new = Index(objects, None if profile is None else self.put(profile, ".profile"))
        data = library_index.encode(new)
        old_files, new_files = old.files, new.files
        outgoing, unnamed = old_files - new_files, self.names() - old_files - new_files
        kept = strays.after_edit(self._strays(unnamed), old.objects, objects)
        with storage_errors("write to", self.folder):
            if old.version == 1 or recovering:
                self._make_private()
            if outgoing - {old.profile} or old.objects.keys() - objects.keys():
                self._delete_leftovers(unnamed)
            for name in outgoing:
                with suppress(FileNotFoundError):
                    (self.folder / name).replace(self._pending(name))
            if not recovering:  # The spare may be all that knows the recovered photos' labels.
                self._reduce_spare(kept)
            self._replace(INDEX, data)
        with suppress(EdgeCaseError, OSError):
            self.settle(new)
            spare = library_index.encode(Index(strays.joined(objects, kept))) if kept else data
            self._replace(SPARE, spare)
        return new._replace(stamp=data[:STAMP_BYTES])

    def commit_removal(self, old: Index, objects: Objects, profile: bytes | None) -> Index:
        """`commit`, on a full disk too: the profile makes room for the index."""
        with suppress(StorageError):
            return self.commit(old, objects, profile)
        self.settle()
        if old.profile is not None:
            with storage_errors("write to", self.folder):
                (self.folder / old.profile).unlink(missing_ok=True)
        new = self.commit(old, objects, None)
        with suppress(StorageError):
            return self.commit(new, objects, profile)
        return new

    def keep_damaged_index(self) -> None:
        """Move an index that cannot be read out of the way of a new one."""
        with storage_errors("write to", self.folder), suppress(FileNotFoundError):
            (self.folder / INDEX).replace(self.folder / DAMAGED)

    def _is_new(self) -> bool:
        names = self.names()
        if any(map(_OURS.fullmatch, names | (self.pending() - {INDEX}))):
            return False
        if not all(name.startswith(".") for name in names):
            raise InvalidInput(
                f"{self.folder} is not a library: it has files, but no {INDEX}. "
                "A new library needs a new or empty folder."
            )
        return True

    def _strays(self, unnamed: set[str]) -> Objects:
        photos = {name for name in unnamed if re.fullmatch(PHOTO_NAME, name)}
        return strays.labelled(photos, self.readable(SPARE)) if photos else {}

    def _reduce_spare(self, kept: Objects) -> None:
        """Leave only what no index knows, so that no kill leaves a removed label behind."""
        if kept:
            self._replace(SPARE, library_index.encode(Index(kept)))
        else:
            (self.folder / SPARE).unlink(missing_ok=True)

    def _delete_leftovers(self, unnamed: set[str]) -> None:
        """A damaged index and earlier profiles may describe what is being removed."""
        for name in unnamed:
            if name == DAMAGED or re.fullmatch(_PROFILE_NAME, name):
                (self.folder / name).unlink(missing_ok=True)

    def _pending(self, name: str) -> Path:
        return self.folder / f".{name}.pending"

    def _write_pending(self, name: str, data: bytes) -> None:
        with storage_errors("write", self.folder / name):
            self._pending(name).unlink(missing_ok=True)
            atomic.write_private(self._pending(name), data)

    def _replace(self, name: str, data: bytes) -> None:
        self._write_pending(name, data)
        atomic.sync_folder(self.folder)  # The files that an index names reach the disk before it.
        self._pending(name).replace(self.folder / name)
        atomic.sync_folder(self.folder)

    def _make_private(self) -> None:
        """Version 1 left its files' permissions to the umask."""
        for name in (folder_lock.FILE_NAME, DAMAGED, *filter(_OURS.fullmatch, self.names())):
            with suppress(OSError):  # It is absent or another user's, or the disk has no modes.
                (self.folder / name).chmod(0o600)


def _is_whole(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return path.name.lstrip(".").startswith(hashlib.file_digest(file, "sha256").hexdigest())
    except FileNotFoundError:
        return False
