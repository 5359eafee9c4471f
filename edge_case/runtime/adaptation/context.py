"""The user's labelled photos, checked and put in the one order that every SDK uses."""

import os
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from PIL import Image

from edge_case.runtime import limits
from edge_case.runtime.errors import InvalidInput, LimitExceeded
from edge_case.runtime.labels import in_order
from edge_case.runtime.photos import folders
from edge_case.runtime.photos.frame import reduced
from edge_case.runtime.photos.photo import Photo, Region, box_of, load_frame, load_pixels, with_box

ClassPhotos: TypeAlias = Photo | Iterable[Photo]
"""Some photos, one photo, or a folder of photos."""
Photos: TypeAlias = str | os.PathLike[str] | Mapping[str, ClassPhotos]
"""A folder with a folder for each class, or the photos of each label."""
Key: TypeAlias = tuple[str, bytes]
T = TypeVar("T")


class Context(NamedTuple):
    """Photos in round-robin order over the sorted labels, each with the index of its label.

    Interleaving keeps the running means of the first pass close to those of the whole context.
    """

    labels: tuple[str, ...]
    photos: Sequence[tuple[int, Photo]]
    names: Sequence[str] = ()
    """In a library, each photo's file, by which a later context knows it again."""

    @property
    def classes(self) -> list[int]:
        """Each photo's index in `labels`."""
        return [index for index, _ in self.photos]

    @property
    def keys(self) -> list[Key]:
        """What decides each photo's embedding: its name, and its box as a profile stores it."""
        boxes = (array("f", box_of(photo) or ()).tobytes() for _, photo in self.photos)
        return list(zip(self.names, boxes, strict=True))


def gather(photos: Photos, size: int, *, whole: bool = False) -> Context:
    """Check a context against the limits and order it.

    No file is opened. The frames that an iterator yields are reduced as they come: to their
    centre at `size` or, with `whole`, to all of a smaller frame.
    """
    if isinstance(photos, str | os.PathLike):
        photos = folders.read_classes(Path(photos))
    if not isinstance(photos, Mapping):
        raise InvalidInput(
            f"Expected a folder or a mapping from labels to photos, not {type(photos).__name__}."
        )
    if not photos:
        raise InvalidInput("There are no photos to adapt on.")
    labels = in_order(photos)
    kept: dict[str, list[Photo]] = {label: [] for label in labels}
    # In the caller's order, since the classes' iterators may draw on one camera.
    given = (
        (label, photo) for label in photos for photo in _kept(label, photos[label], size, whole)
    )
    for count, (label, photo) in enumerate(given, start=1):
        limits.enforce("The context", count, "photos", limits.PHOTOS)
        kept[label].append(photo)
    return Context(labels, round_robin(list(kept.values())))


def round_robin(classes: Sequence[Sequence[T]]) -> list[tuple[int, T]]:
    """The first of each class, then the second of each, and so on, with the class's index."""
    return [
        (index, members[turn])
        for turn in range(max(map(len, classes), default=0))
        for index, members in enumerate(classes)
        if turn < len(members)
    ]


def each_photo(label: str, photos: ClassPhotos) -> Iterator[Photo]:
    """The photos of one class, each asked for only when it is wanted. There is at least one.

    A camera or a video reader may overwrite a photo with the next, so be done with each in turn.
    """
    count = 0
    for count, photo in enumerate(_as_many(label, photos), start=1):
        if count > limits.PHOTOS:
            raise LimitExceeded(
                f"The class {label!r} is over the limit of {limits.PHOTOS:,} photos."
            )
        yield photo
    if count == 0:
        raise InvalidInput(f"The class {label!r} has no photos.")


def kept_copy(photo: Photo, size: int, *, whole: bool) -> Photo:
    """As much of a frame as adapting needs, in memory of its own. A file stays a file."""
    if isinstance(with_box(photo, None), str | os.PathLike):
        return photo
    if whole:
        return with_box(np.asarray(reduced(load_frame(photo, size))), box_of(photo))
    return load_pixels(photo, size).copy()


def _as_many(label: str, photos: ClassPhotos) -> Iterable[Photo]:
    if isinstance(photos, str | os.PathLike):
        return folders.read_photos(Path(photos)) if folders.is_folder(Path(photos)) else [photos]
    if isinstance(photos, Image.Image | Region) or (
        isinstance(photos, np.ndarray) and photos.ndim < 4
    ):
        return [photos]
    if not isinstance(photos, Iterable):
        raise InvalidInput(f"The photos of {label!r} must be a list, not {type(photos).__name__}.")
    return photos


def _kept(label: str, photos: ClassPhotos, size: int, whole: bool) -> Iterator[Photo]:
    """Photos that stay as they are until the last pass, at little cost in memory."""
    are_held = isinstance(photos, list | tuple | np.ndarray)
    for photo in each_photo(label, photos):
        yield photo if are_held else kept_copy(photo, size, whole=whole)
