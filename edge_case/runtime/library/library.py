"""A person's objects on disk: their photos, and the profile that goes with them."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from edge_case.runtime import limits
from edge_case.runtime.adaptation.context import ClassPhotos, each_photo
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.errors import DamagedFile, InvalidInput, ModelMismatch, StorageError
from edge_case.runtime.labels import check_label, composed, in_order
from edge_case.runtime.library.library_store import Index, Objects, Store
from edge_case.runtime.photos.photo import Photo, load_pixels, load_square, resize
from edge_case.runtime.profiles.classifier import Prediction
from edge_case.runtime.profiles.profile import Profile
from edge_case.runtime.progress import Progress, silent

# Photos are kept at least this large, so that a later, larger model still has the detail.
_SMALLEST_STORED_SIZE = 224


class Library:
    """What an app uses: add, remove and rename objects, and recognise them.

    Gammas depend on the whole context, so every edit adapts again, from scratch: nothing of a
    removed photo stays. An edit happens entirely or not at all, and the old profile answers other
    threads until it is done.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        bundle: Bundle,
        *,
        drop_damaged: bool = False,
        progress: Progress = silent,
    ) -> None:
        """Open or create a library. If its profile is another model's, this adapts again.

        A damaged photo is an error when it is next needed, unless `drop_damaged` removes it now.
        """
        self._bundle = bundle
        self._progress = progress
        self._store = Store(Path(folder))
        with self._store.locked() as index:
            objects = self._whole(index.by_label()) if drop_damaged else index.by_label()
            self._profile = self._stored_profile(index) if objects == index.by_label() else None
            if self._profile is None and index.objects:
                self._commit(objects)

    @property
    def profile(self) -> Profile | None:
        """The current profile, or None while the library is empty."""
        return self._profile

    @property
    def labels(self) -> tuple[str, ...]:
        """The objects' names."""
        profile = self._profile
        return () if profile is None else profile.labels

    def predict(self, photo: Photo) -> Prediction:
        """Which object `photo` shows. To an empty library, everything is unknown."""
        profile = self._profile
        if profile is not None:
            return profile.predict(photo)
        load_pixels(photo, self._bundle.graphs.image_size)  # A bad photo is still an error.
        return Prediction(label=None, known=False, distance=math.inf, scores={})

    def photos(self, label: str) -> list[Image.Image]:
        """An object's stored photos, in the order that they were added."""
        with self._store.locked() as index:
            objects = index.by_label()
            paths = [self._store.photo_path(label, one) for one in objects[_held(objects, label)]]
            return [load_square(path, self._stored_size) for path in paths]

    def add(self, label: str, photos: ClassPhotos) -> None:
        """Teach an object, or add photos to one that exists."""
        added = list(each_photo(check_label(label), photos))
        with self._edit() as objects:
            held = objects.setdefault(_find(objects, label) or label, [])
            in_order(objects)
            total = sum(map(len, objects.values())) + len(added)
            limits.enforce("The library", total, "photos", limits.PHOTOS)
            held.extend(self._store.put_photo(self._reduced(photo)) for photo in added)

    def remove(self, label: str) -> None:
        """Forget an object, and delete its photos."""
        with self._edit() as objects:
            del objects[_held(objects, label)]

    def remove_photo(self, label: str, index: int) -> None:
        """Delete `photos(label)[index]`. With an object's last photo, the object goes too."""
        with self._edit() as objects:
            label = _held(objects, label)
            try:
                objects[label].pop(index)
            except (IndexError, TypeError) as error:
                raise InvalidInput(
                    f"{label!r} has photos 0 to {len(objects[label]) - 1}, and no photo {index!r}."
                ) from error
            if not objects[label]:
                del objects[label]

    def rename(self, label: str, new_label: str) -> None:
        """Give an object a name that no other has."""
        with self._edit() as objects:
            photos = objects.pop(_held(objects, label))
            if _find(objects, new_label) is not None:
                raise InvalidInput(f"The library already has an object called {new_label!r}.")
            objects[new_label] = photos

    @contextmanager
    def _edit(self) -> Iterator[dict[str, list[str]]]:
        # Start from the index on disk, so that another process's edits are kept.
        with self._store.locked() as index:
            objects = index.by_label()
            yield objects
            self._commit(objects)

    def _commit(self, objects: Objects) -> None:
        context = {
            label: [self._store.photo_path(label, digest) for digest in digests]
            for label, digests in objects.items()
        }
        profile = self._bundle.adapt(context, progress=self._progress) if context else None
        self._store.commit(objects, None if profile is None else profile.to_bytes())
        self._profile = profile

    def _stored_profile(self, index: Index) -> Profile | None:
        """None if it cannot be used. The photos are the source, so nothing is lost with it."""
        if index.profile is None:
            return None
        try:
            return self._bundle.load_profile(self._store.profile_path(index.profile))
        except (ModelMismatch, DamagedFile, StorageError):
            return None

    def _whole(self, objects: Objects) -> Objects:
        kept = {label: list(filter(self._store.is_whole, objects[label])) for label in objects}
        return {label: digests for label, digests in kept.items() if digests}

    @property
    def _stored_size(self) -> int:
        return max(_SMALLEST_STORED_SIZE, self._bundle.graphs.image_size)

    def _reduced(self, photo: Photo) -> Image.Image:
        square = load_square(photo, self._stored_size)
        return resize(square, min(square.width, self._stored_size))


def _find(objects: Objects, label: str) -> str | None:
    wanted = composed(check_label(label))
    return next((held for held in objects if composed(held) == wanted), None)


def _held(objects: Objects, label: str) -> str:
    if (held := _find(objects, label)) is None:
        raise InvalidInput(f"The library has no object called {label!r}.")
    return held
