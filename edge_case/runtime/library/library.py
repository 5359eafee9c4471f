"""A person's objects on disk: their photos, and the profile that goes with them."""

import io
import math
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PIL import Image

from edge_case.runtime import limits
from edge_case.runtime.adaptation.context import ClassPhotos, each_photo
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.errors import (
    DamagedFile,
    EdgeCaseError,
    InvalidInput,
    ModelMismatch,
    StorageError,
)
from edge_case.runtime.labels import check_label, in_order
from edge_case.runtime.library import recovery
from edge_case.runtime.library.library_index import (
    FORMAT_VERSION,
    Index,
    Objects,
    StoredPhoto,
    spelling,
    visible,
)
from edge_case.runtime.library.library_store import Store
from edge_case.runtime.photos.photo import Photo, load_pixels, load_square, resize
from edge_case.runtime.profiles.prediction import Prediction
from edge_case.runtime.profiles.profile import Profile
from edge_case.runtime.progress import Progress, silent

# Photos are kept at least this large, so that a later, larger model still has the detail.
_SMALLEST_STORED_SIZE = 224

T = TypeVar("T")


class _State(NamedTuple):
    """What a library answers from, for as long as the index on disk begins with `stamp`."""

    stamp: bytes
    objects: Objects
    profile: Profile | None


class Library:
    """What an app uses: add, remove and rename objects, and recognise them.

    Gammas depend on the whole context, so every edit adapts again, from scratch: nothing of a
    removed photo stays. An edit happens entirely or not at all. The old profile answers until it
    is done, and from then on the new one does, in every `Library` on the folder.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        bundle: Bundle,
        *,
        drop_damaged: bool = False,
        recover: bool = False,
        progress: Progress = silent,
    ) -> None:
        """Open or create a library. If its profile is another model's, this adapts again.

        A damaged photo is an error when it is next needed, unless `drop_damaged` sets it aside now.
        `recover` takes back the photos that a lost, damaged or older index does not name.
        """
        self._bundle = bundle
        self._progress = progress
        self._store = Store(Path(folder))
        if not recover:
            self._store.read_index()  # A library that is refused does not even get a lock file.
        load = partial(self._load, progress, drop_damaged=drop_damaged, recover=recover)
        with ExitStack() as stack:
            try:
                stack.enter_context(self._store.locked())
            except StorageError:  # It is read-only.
                self._state = self._undisturbed(load)
            else:
                self._state = load(is_locked=True)

    @property
    def profile(self) -> Profile | None:
        """The current profile, or None while the library is empty."""
        return self._current().profile

    @property
    def labels(self) -> tuple[str, ...]:
        """The objects' names."""
        profile = self.profile
        return () if profile is None else profile.labels

    def predict(self, photo: Photo) -> Prediction:
        """Which object `photo` shows. To an empty library, everything is unknown."""
        profile = self.profile
        if profile is not None:
            return profile.predict(photo)
        load_pixels(photo, self._bundle.graphs.image_size)  # A bad photo is still an error.
        return Prediction(label=None, known=False, distance=math.inf, scores={})

    def photos(self, label: str) -> list[Image.Image]:
        """An object's stored photos, in the order that they were added."""

        def read() -> list[Image.Image]:
            objects = visible(self._current().objects)
            paths = [self._path(label, photo) for photo in objects[_held(objects, label)]]
            return [load_square(path, self._stored_size) for path in paths]

        return self._undisturbed(read)

    def add(self, label: str, photos: ClassPhotos) -> None:
        """Teach an object, or add photos to one that exists."""
        added = each_photo(check_label(label), photos)
        with self._edit(self._store.commit) as objects:
            held = objects.setdefault(spelling(objects, label), [])
            in_order(objects)
            for total, photo in enumerate(added, sum(map(len, objects.values())) + 1):
                limits.enforce("The library", total, "photos", limits.PHOTOS)
                held.append(StoredPhoto(file=self._store.put(self._reduced(photo), ".ppm")))

    def remove(self, label: str) -> None:
        """Forget an object, and delete its photos."""
        with self._edit(self._store.commit_removal) as objects:
            del objects[_held(objects, label)]

    def remove_photo(self, label: str, index: int) -> None:
        """Delete `photos(label)[index]`. With an object's last photo, the object goes too."""
        with self._edit(self._store.commit_removal) as objects:
            label = _held(visible(objects), label)
            places = [place for place, photo in enumerate(objects[label]) if not photo.set_aside]
            try:
                del objects[label][places.pop(index)]
            except (IndexError, TypeError) as error:
                raise InvalidInput(
                    f"{label!r} has photos 0 to {len(places) - 1}, and no photo {index!r}."
                ) from error
            if not places:
                del objects[label]

    def rename(self, label: str, new_label: str) -> None:
        """Give an object a name that no other has."""
        with self._edit(self._store.commit) as objects:
            photos = objects.pop(_held(objects, label))
            if spelling(objects, new_label) in objects:
                raise InvalidInput(f"The library already has an object called {new_label!r}.")
            objects[new_label] = photos

    @contextmanager
    def _edit(
        self, commit: Callable[[Index, Objects, bytes | None], Index]
    ) -> Iterator[dict[str, list[StoredPhoto]]]:
        with self._store.locked():
            index, state = self._store.read_index(), self._state
            self._store.settle()
            # Keep other processes' edits, or else what opening did and had no room to store.
            start = state.objects if state.stamp == index.stamp else index.objects
            edited = {label: list(photos) for label, photos in start.items()}
            yield edited
            objects = recovery.checked(self._store, edited)
            profile = self._adapt(objects, self._progress)
            self._state = _State(commit(index, objects, _encoded(profile)).stamp, objects, profile)

    def _current(self) -> _State:
        state = self._state
        if state.stamp != self._store.stamp():
            # Without progress, whose callback may well be what is asking.
            self._state = state = self._undisturbed(partial(self._load, silent))
        return state

    def _load(
        self,
        progress: Progress,
        *,
        drop_damaged: bool = False,
        recover: bool = False,
        is_locked: bool = False,
    ) -> _State:
        """The state on disk, adapted again if need be. That is stored only under the lock."""
        index, found, is_lost = recovery.survey(self._store, recover=recover)
        objects = recovery.checked(self._store, found, drop_damaged=drop_damaged)
        stored = _State(index.stamp, index.objects, self._stored_profile(index))
        has_profile = stored.profile is not None or not visible(index.objects)
        can_answer = has_profile and not is_lost and found == index.objects
        if can_answer and objects == index.objects and index.version == FORMAT_VERSION:
            return stored
        try:
            profile = self._adapt(objects, progress)
        except DamagedFile:
            if can_answer:  # A migration, or taking a photo back, can wait.
                return stored
            raise
        if is_locked:
            with suppress(StorageError):  # The disk is full or read-only: answer from memory.
                if is_lost:
                    self._store.keep_damaged_index()
                    index = index._replace(stamp=self._store.stamp())
                index = self._store.commit(index, objects, _encoded(profile), recovering=recover)
        return _State(index.stamp, objects, profile)

    def _undisturbed(self, read: Callable[[], T]) -> T:
        """Read without the lock, and again if that failed while an edit was moving files."""
        while True:
            before = self._store.stamp(), self._store.names()
            try:
                return read()
            except EdgeCaseError:
                if (self._store.stamp(), self._store.names()) == before:
                    raise

    def _adapt(self, objects: Objects, progress: Progress) -> Profile | None:
        context = {
            label: [self._path(label, photo) for photo in photos]
            for label, photos in visible(objects).items()
        }
        return self._bundle.adapt(context, progress=progress) if context else None

    def _stored_profile(self, index: Index) -> Profile | None:
        """None if it cannot be used. The photos are the source, so nothing is lost with it."""
        for path in self._store.places(index.profile) if index.profile else ():
            with suppress(ModelMismatch, DamagedFile, StorageError):
                return self._bundle.load_profile(path)
        return None

    def _path(self, label: str, photo: StoredPhoto) -> Path:
        if (path := self._store.find_whole(photo.file)) is None:
            raise DamagedFile(
                f"{self._store.folder / photo.file}, a photo of {label!r}, is missing or damaged. "
                "Restore it, or open the library with drop_damaged=True to go on without it."
            )
        return path

    @property
    def _stored_size(self) -> int:
        return max(_SMALLEST_STORED_SIZE, self._bundle.graphs.image_size)

    def _reduced(self, photo: Photo) -> bytes:
        """A photo without its metadata. PPM is lossless, and any SDK can read it."""
        square, data = load_square(photo, self._stored_size), io.BytesIO()
        resize(square, min(square.width, self._stored_size)).save(data, "PPM")
        return data.getvalue()


def _encoded(profile: Profile | None) -> bytes | None:
    return None if profile is None else profile.to_bytes()


def _held(objects: Objects, label: str) -> str:
    if (held := spelling(objects, label)) not in objects:
        raise InvalidInput(f"The library has no object called {label!r}.")
    return held
