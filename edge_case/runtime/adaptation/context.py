"""The user's labelled photos, checked and put in the one order that every SDK uses."""

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from edge_case.runtime import limits
from edge_case.runtime.errors import InvalidInput, LimitExceeded
from edge_case.runtime.labels import in_order
from edge_case.runtime.photos import folders
from edge_case.runtime.photos.photo import Photo

ClassPhotos: TypeAlias = Photo | Iterable[Photo]
"""Some photos, one photo, or a folder of photos."""
Photos: TypeAlias = str | os.PathLike[str] | Mapping[str, ClassPhotos]
"""A folder with a folder for each class, or the photos of each label."""


class Context(NamedTuple):
    """Photos in round-robin order over the sorted labels, each with the index of its label.

    Interleaving keeps the running means of the first pass close to those of the whole context.
    """

    labels: tuple[str, ...]
    photos: Sequence[tuple[int, Photo]]


def gather(photos: Photos) -> Context:
    """Check a context against the limits and order it. No photo is opened."""
    if isinstance(photos, str | os.PathLike):
        photos = folders.read_classes(Path(photos))
    if not isinstance(photos, Mapping):
        raise InvalidInput(
            f"Expected a folder or a mapping from labels to photos, not {type(photos).__name__}."
        )
    if not photos:
        raise InvalidInput("There are no photos to adapt on.")
    labels = in_order(photos)
    classes = [listed(label, photos[label]) for label in labels]
    limits.enforce("The context", sum(map(len, classes)), "photos", limits.PHOTOS)
    ordered = [
        (index, members[turn])
        for turn in range(max(map(len, classes)))
        for index, members in enumerate(classes)
        if turn < len(members)
    ]
    return Context(labels, ordered)


def listed(label: str, photos: ClassPhotos) -> list[Photo]:
    """The photos of one class as a list that is not empty."""
    if isinstance(photos, str | os.PathLike):
        return [*folders.read_photos(Path(photos))] if Path(photos).is_dir() else [photos]
    if isinstance(photos, Image.Image) or (isinstance(photos, np.ndarray) and photos.ndim < 4):
        return [photos]
    if not isinstance(photos, Iterable):
        raise InvalidInput(f"The photos of {label!r} must be a list, not {type(photos).__name__}.")
    members: list[Photo] = list(itertools.islice(photos, limits.PHOTOS + 1))
    if not members:
        raise InvalidInput(f"The class {label!r} has no photos.")
    if len(members) > limits.PHOTOS:
        raise LimitExceeded(f"The class {label!r} is over the limit of {limits.PHOTOS:,} photos.")
    return members
