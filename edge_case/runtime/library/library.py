"""A person's objects on disk: their photos, and the profile that goes with them."""

import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PIL import Image

from edge_case.runtime import limits
from edge_case.runtime.adaptation.context import ClassPhotos
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.errors import (
    DamagedFile,
    EdgeCaseError,
    InvalidInput,
    StorageError,
)
from edge_case.runtime.finding.finder import Finder, Found
from edge_case.runtime.finding.knowledge import crops_of, marks_of
from edge_case.runtime.finding.marks import frame_size
from edge_case.runtime.labels import check_label, in_order, spelling
from edge_case.runtime.library import advice, contents, photo_file, recovery
from edge_case.runtime.library.intake import Intake
from edge_case.runtime.library.lesson import Lesson
from edge_case.runtime.library.library_index import (
    FORMAT_VERSION,
    IGNORED,
    Index,
    Objects,
    StoredPhoto,
    taught,
    visible,
)
from edge_case.runtime.library.library_store import Store
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.photo import Photo, box_of, load_frame, load_pixels
from edge_case.runtime.profiles import profile_file
from edge_case.runtime.profiles.learning import Learned
from edge_case.runtime.profiles.prediction import Prediction
from edge_case.runtime.profiles.profile import Profile
from edge_case.runtime.progress import Progress, silent

T = TypeVar("T")


class _State(NamedTuple):
    """What a library answers from, for as long as the index on disk begins with `stamp`."""

    stamp: bytes
    objects: Objects
    learned: Learned | None
    profile: Profile | None


class _Draft(threading.local):
    """The objects as this thread's open edit has them so far."""

    objects: Objects | None = None
    reviews: list[advice.Review]


class Library:
    """What an app uses: add, remove and rename objects, and recognise and find them.

    An edit costs what is new in it, and nothing of a removed photo stays. It happens entirely or
    not at all. The old profile answers until it is done, and from then on the new one does, in
    every `Library` on the folder.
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
        """Open or create a library. This adapts if its profile is another model's, or cannot find.

        A damaged photo is an error when it is next needed, unless `drop_damaged` sets it aside now.
        `recover` takes back the photos that a lost, damaged or older index does not name.
        """
        self._bundle = bundle
        self._progress = progress
        self._draft = _Draft()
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

    @property
    def finder(self) -> Finder | None:
        """What `find` and a `Tracker` run until the next edit. None while the library is empty."""
        frame_size(self._bundle.graphs)
        profile = self.profile
        if profile is not None and not profile.can_find:
            raise DamagedFile(
                f"{self._store.folder} could not learn to find, as a photo is missing or damaged. "
                "Restore it, or open the library with drop_damaged=True to go on without it."
            )
        return None if profile is None else profile.finder

    def predict(self, photo: Photo) -> Prediction:
        """Which object `photo` shows. To an empty library, everything is unknown."""
        profile = self.profile
        if profile is not None:
            return profile.predict(photo)
        load_pixels(photo, self._bundle.graphs.image_size)  # A bad photo is still an error.
        return Prediction(label=None, known=False, distance=math.inf, scores={})

    def find(self, photo: Photo) -> list[Found]:
        """Every taught thing that is anywhere in `photo`, best first, each with its box."""
        if (finder := self.finder) is not None:
            return finder.find(photo)
        load_frame(photo, 1)  # A bad photo is still an error.
        return []

    def photos(self, label: str) -> list[Image.Image]:
        """An object's stored frames, in the order that they were added."""

        def read() -> list[Image.Image]:
            objects = visible(self._current().objects)
            files = [photo.file for photo in objects[_held(objects, label)]]
            return [photo_file.read(contents.CheckedPath(self._store, label, one)) for one in files]

        return self._undisturbed(read)

    def boxes(self, label: str) -> list[Box | None]:
        """Where the object is in each of `photos(label)`: as given, or else as learned.

        A library that cannot find learns none.
        """
        state = self._current()
        label = _held(visible(state.objects), label)
        assert state.learned is not None
        context, data, _ = state.learned
        if data.knowledge is not None:
            context = crops_of(context, marks_of(context, data.knowledge))
        return [box_of(photo) for index, photo in context.photos if context.labels[index] == label]

    def ignored(self) -> list[Image.Image]:
        """The stored frames of all that is ignored, in the order that they were added."""

        def read() -> list[Image.Image]:
            photos = visible(self._current().objects).get(IGNORED, ())
            paths = [contents.CheckedPath(self._store, IGNORED, one.file) for one in photos]
            return list(map(photo_file.read, paths))

        return self._undisturbed(read)

    def add(self, label: str, photos: ClassPhotos) -> Lesson:
        """Teach an object, or add to one that exists, from photos or from a clip.

        A clip is a video, an animated image, or an iterator of more than 20 frames in memory. At
        most 20 of its frames are kept.
        """
        return self._take(check_label(label), Intake(label, photos))

    def ignore(self, photos: ClassPhotos) -> Lesson:
        """Refuse what these photos, or this clip, show: "that is not one of mine"."""
        return self._take(IGNORED, Intake("ignored", photos))

    def remove_ignored(self, index: int | None = None) -> None:
        """Delete `ignored()[index]` or, without an index, all of them."""
        with self._step() as objects:
            if index is None:
                objects.pop(IGNORED, None)
            elif IGNORED not in visible(objects):
                raise InvalidInput("The library ignores nothing.")
            else:
                _delete(objects, IGNORED, index)

    def remove(self, label: str) -> None:
        """Forget an object, and delete its photos."""
        with self._step() as objects:
            del objects[_held(objects, label)]

    def remove_photo(self, label: str, index: int) -> None:
        """Delete `photos(label)[index]`. With an object's last photo, the object goes too."""
        with self._step() as objects:
            _delete(objects, _held(visible(objects), label), index)

    def rename(self, label: str, new_label: str) -> None:
        """Give an object a name that no other has."""
        with self._step() as objects:
            photos = objects.pop(_held(objects, label))
            if spelling(objects, new_label) in objects:
                raise InvalidInput(f"The library already has an object called {new_label!r}.")
            objects[new_label] = photos

    @contextmanager
    def edit(self) -> Iterator[None]:
        """Make this thread's edits inside the `with` as one: all or none, with one adaptation.

        Each builds on the one before. All else sees the library as it was, until the end.
        """
        outer = self._draft.objects
        if outer is not None:
            try:
                yield
            except BaseException:
                self._draft.objects = outer
                raise
            return
        with self._store.locked():
            index, state = self._store.read_index(), self._state
            self._store.settle()
            # Keep other processes' edits, or else what opening did and had no room to store.
            if state.stamp != index.stamp:
                state = self._stored(index)
            self._draft.objects, self._draft.reviews = state.objects, []
            try:
                yield
                objects = recovery.checked(self._store, self._draft.objects)
            finally:
                self._draft.objects = None
            learned = self._learn(objects, state, self._progress)
            if learned is not None:
                advice.complete(self._draft.reviews, learned)
            adds_files = not Index(objects).files <= index.files
            commit = self._store.commit if adds_files else self._store.commit_removal
            stamp = commit(index, objects, _encoded(learned)).stamp
            self._state = self._state_of(stamp, objects, learned)

    def _take(self, label: str, intake: Intake) -> Lesson:
        files, faults = [], []
        with self._step() as objects:
            label = label if label == IGNORED else spelling(objects, label)
            held = objects.setdefault(label, [])
            in_order(taught(objects))
            first = sum(not photo.set_aside for photo in held)
            for total, photo in enumerate(intake, sum(map(len, objects.values())) + 1):
                limits.enforce("The library", total, "photos", limits.PHOTOS)
                frame, box = photo_file.frame_of(photo), box_of(photo)
                faults.append(advice.fault_of(frame, box, self._bundle.graphs.image_size))
                files.append(self._store.put(photo_file.encode(frame), ".jpg"))
                held.append(StoredPhoto(file=files[-1], box=box))
            lesson = Lesson(intake.seen, len(files), first, tuple(advice.of_faults(faults)))
            self._draft.reviews.append(advice.Review(lesson, label, files, faults))
        return lesson

    @contextmanager
    def _step(self) -> Iterator[dict[str, list[StoredPhoto]]]:
        """A copy of the draft to change, which takes its place unless that fails."""
        with self.edit():
            # With no draft meanwhile, an edit from the caller's iterator is refused by the lock.
            draft, self._draft.objects = self._draft.objects or {}, None
            edited = {label: list(photos) for label, photos in draft.items()}
            yield edited
            self._draft.objects = edited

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
        stored = self._stored(index)
        has_profile = stored.profile is not None or not visible(taught(index.objects))
        can_answer = has_profile and not is_lost and found == index.objects
        has_cells = self._bundle.graphs.frame_size is not None
        could_find = has_cells and stored.profile is not None and not stored.profile.can_find
        is_outdated = could_find or index.version != FORMAT_VERSION
        if can_answer and objects == index.objects and not is_outdated:
            return stored
        try:
            learned = self._learn(objects, stored, progress)
        except DamagedFile:
            if can_answer:  # Migrating, learning to find and taking a photo back can wait.
                return stored
            raise
        if is_locked:
            with suppress(StorageError):  # The disk is full or read-only: answer from memory.
                if is_lost:
                    self._store.keep_damaged_index()
                    index = index._replace(stamp=self._store.stamp())
                index = self._store.commit(index, objects, _encoded(learned), recovering=recover)
        return self._state_of(index.stamp, objects, learned)

    def _undisturbed(self, read: Callable[[], T]) -> T:
        """Read without the lock, and again if that failed while an edit was moving files."""
        while True:
            before = self._store.stamp(), self._store.names()
            try:
                return read()
            except EdgeCaseError:
                if (self._store.stamp(), self._store.names()) == before:
                    raise

    def _learn(self, objects: Objects, before: _State, progress: Progress) -> Learned | None:
        return contents.learn(self._bundle, self._store, objects, before.learned, progress)

    def _stored(self, index: Index) -> _State:
        learned = contents.stored(self._bundle, self._store, index)
        return self._state_of(index.stamp, index.objects, learned)

    def _state_of(self, stamp: bytes, objects: Objects, learned: Learned | None) -> _State:
        profile = None if learned is None else Profile(self._bundle.graphs, learned.data)
        return _State(stamp, objects, learned, profile)


def _encoded(learned: Learned | None) -> bytes | None:
    return None if learned is None else profile_file.encode(learned.data)


def _delete(objects: dict[str, list[StoredPhoto]], label: str, index: int) -> None:
    places = [place for place, photo in enumerate(objects[label]) if not photo.set_aside]
    try:
        del objects[label][places.pop(index)]
    except (IndexError, TypeError) as error:
        whose = "What is ignored" if label == IGNORED else repr(label)
        raise InvalidInput(
            f"{whose} has photos 0 to {len(places) - 1}, and no photo {index!r}."
        ) from error
    if not places:
        del objects[label]


def _held(objects: Objects, label: str) -> str:
    if (held := spelling(objects, label)) not in objects:
        raise InvalidInput(f"The library has no object called {label!r}.")
    return held
