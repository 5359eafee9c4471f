"""Judge a lesson by its pixels and by what the profile holds of it, with no further forward.

The constants were chosen on the validation splits.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.examples import spaced
from edge_case.runtime.heads.vectors import Reals, group_means, unit
from edge_case.runtime.heads.views import NO_VIEW
from edge_case.runtime.library.lesson import Advice, AdviceCode, Lesson
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.quality import Quality
from edge_case.runtime.profiles.learning import Learned
from edge_case.runtime.profiles.profile_file import ProfileData

Faults: TypeAlias = Sequence[AdviceCode | None]
"""What is wrong with each photo of a lesson. A photo gets one piece of advice at most."""

_LEAST_SHARPNESS = 0.24
_LEAST_SIDE = 0.4
"""Of the model's image size, for a photo's shorter side."""
_LEAST_AREA = 0.045
_MERGES = 0.65
"""With this cosine between its cells and its surroundings', an object was too small to be seen."""
_FILLS = 0.5
"""A box with more of its frame than this has too few surroundings to tell."""

_WHOLE_SHARE = 0.3
"""Two photos' *likeness* is a cosine. This share is the whole photos', as a box may be wrong."""

# A photo's *chance* is its mean likeness to other objects' photos.
_CHANCE, _CHANCE_PHOTOS = 0.5, 2
"""So many more photos are taken to have this likeness, as there may be no other objects."""
_MOST_CHANCE = 0.58
"""More would mean that the other objects are look-alikes, and no measure of a stranger."""

# For the likeness to the object's nearest other views. *Usual* is the median over its views.
_USUAL_VIEWS, _NEAREST = 20, 3
_IN_COMMON, _OF_MERGING = 0.025, 0.15
"""The usual nearest must be this far above chance, and more where the photos may share a table."""
_UNLIKE, _UNLIKE_OF_USUAL = 0.02, 0.35
"""A photo must be this far above chance, and this share of the way to the usual."""
_LEAST_BELOW = 0.002
"""Where no two photos are alike, none is the odd one."""

# For the mean likeness between two objects' photos. Their *agreement* is that among their own.
_CONFUSABLE, _OF_AGREEMENT = 0.44, 0.3
_OF_LEAD = 0.1
"""Finding is readier to take a thing for an object the more that one leads all others."""
_ABOVE_CHANCE = 0.12
_SAME_OBJECT = 0.04
"""The largest shortfall. It estimates half the squared distance between the true centres."""
_LEAST_AGREEMENT, _MOST_AGREEMENT = 0.25, 0.85


class Review(NamedTuple):
    """A lesson whose advice waits for the end of its edit."""

    lesson: Lesson
    label: str
    files: Sequence[str]
    faults: Faults


def fault_of(frame: Image.Image, box: Box | None, image_size: int) -> AdviceCode | None:
    """What a photo's pixels show to be wrong with it."""
    quality = Quality.of(frame)
    if quality.dark:
        return AdviceCode.DARK
    if min(frame.size) < _LEAST_SIDE * image_size or (box and box.area < _LEAST_AREA):
        return AdviceCode.TOO_SMALL
    return AdviceCode.BLURRED if quality.sharpness < _LEAST_SHARPNESS else None


def of_faults(faults: Faults) -> list[Advice]:
    """One piece of advice for each kind among `faults`."""
    return [
        Advice(code, tuple(photo for photo, fault in enumerate(faults) if fault is code))
        for code in AdviceCode
        if code in faults
    ]


def complete(reviews: Sequence[Review], learned: Learned) -> None:
    """Add what the profile shows to each lesson whose label and photos are still in it."""
    if not reviews:
        return
    context, data = learned.context, learned.data
    pairs = enumerate(zip(context.classes, context.names, strict=True))
    row_of = {(context.labels[index], file): row for row, (index, file) in pairs}
    evidence = _Evidence(data)
    for lesson, label, files, faults in reviews:
        rows = {
            photo: row_of[label, file]
            for photo, file in enumerate(files)
            if (label, file) in row_of and faults[photo] is not AdviceCode.DARK
        }
        if rows:
            lesson.advice = tuple(evidence.advice(rows, faults, lesson.seen))


class _Evidence:
    """What a profile holds of its photos, each of which is a *row*."""

    def __init__(self, data: ProfileData) -> None:
        self._labels, self._views = data.classifier.labels, data.classifier.views
        wholes, self._classes, _ = data.classifier.examples
        self._crops, self._counts = data.knowledge, data.classifier.examples.counts
        self._units = unit(wholes)
        """The product of two is their likeness."""
        if self._crops is not None:
            shares = math.sqrt(_WHOLE_SHARE), math.sqrt(1 - _WHOLE_SHARE)
            self._units = np.hstack([shares[0] * self._units, shares[1] * self._crops.details])
        self._centres = group_means(self._units, self._classes)
        self._agreements = _agreement(self._centres, self._counts)

    def advice(self, rows: Mapping[int, int], faults: Faults, seen: int) -> list[Advice]:
        """All advice. `rows` has the row of each photo of the lesson that is not dark."""
        new = list(rows.values())
        index = self._classes[new[0]]
        own = np.flatnonzero((self._classes == index) & (self._views != NO_VIEW))
        # The first photo of each of the object's views.
        own = own[np.unique(self._views[own], return_index=True)[1]]
        general = [Advice(AdviceCode.SAME_VIEW)] if len(own) == 1 and seen > 1 else []
        found: dict[int, AdviceCode] = {}
        has_object = True
        if (crops := self._crops) is not None:
            areas = np.array([Box(*box).area for box in crops.boxes[new]])
            merging = (unit(crops.prototypes[new]) * unit(crops.surroundings[new])).sum(1)
            merging[areas > _FILLS] = 0
            if len(own) > 1:
                chances = self._chances(self._units[new], [index])
                usual = self._nearest(spaced(own.tolist(), _USUAL_VIEWS), own)
                margin = _IN_COMMON + _OF_MERGING * merging.mean()
                has_object = bool(np.median(usual[:, -1]) >= chances.mean() + margin)
            if len(own) > 2:
                typical = np.median(usual.mean(1))
                least = chances + _UNLIKE + _UNLIKE_OF_USUAL * (typical - chances)
                is_unlike = self._nearest(new, own).mean(1) < least.clip(max=typical - _LEAST_BELOW)
                found = dict.fromkeys(compress(rows, is_unlike), AdviceCode.UNLIKE_OTHERS)
            is_small = ((areas < _LEAST_AREA) | (merging > _MERGES)) & has_object
            found = dict.fromkeys(compress(rows, is_small), AdviceCode.TOO_SMALL) | found
        general += self._of_neighbour(new) if has_object else [Advice(AdviceCode.NO_COMMON_OBJECT)]
        each = of_faults([fault or found.get(photo) for photo, fault in enumerate(faults)])
        return sorted(each + general, key=lambda advice: list(AdviceCode).index(advice.code))

    def _nearest(self, rows: Sequence[int], own: NDArray[np.intp]) -> Reals:
        """Each row's likenesses to the nearest of `own` that show other views, in rising order."""
        likenesses = self._units[rows] @ self._units[own].T
        likenesses[self._views[rows][:, None] == self._views[own]] = -1
        return np.sort(likenesses)[:, -min(_NEAREST, len(own) - 1) :]

    def _chances(self, units: Floats, left_out: Sequence[int]) -> Reals:
        """The mean likeness to the photos of all objects but those `left_out`."""
        counts = self._counts.astype(np.float32)
        counts[list(left_out)] = 0
        total = units @ (counts @ self._centres) + _CHANCE * _CHANCE_PHOTOS
        chances: Reals = np.minimum(total / (counts.sum() + _CHANCE_PHOTOS), _MOST_CHANCE)
        return chances

    def _of_neighbour(self, new: Sequence[int]) -> Iterator[Advice]:
        """Whole photos share their rooms, so without crops only a very close object is named."""
        if len(self._labels) == 1:
            return
        index, centre = self._classes[new[0]], self._units[new].mean(0)
        between = self._centres @ centre
        within = np.sqrt(self._agreements * _agreement(centre, np.array(len(new))))
        closeness = between - _OF_AGREEMENT * within
        closeness[index] = -np.inf
        best = int(closeness.argmax())
        stands_out = between[best] >= self._chances(centre, [index, best]) + _ABOVE_CHANCE
        lead = between[best] - np.delete(between, [index, best]).max(initial=_CHANCE)
        is_close = closeness[best] + _OF_LEAD * lead >= _CONFUSABLE
        if within[best] - between[best] <= _SAME_OBJECT:
            yield Advice(AdviceCode.ALREADY_TAUGHT, label=self._labels[best])
        elif self._crops is not None and is_close and stands_out:
            yield Advice(AdviceCode.CONFUSABLE, label=self._labels[best])


def _agreement(centres: Floats, counts: NDArray[np.intp]) -> Reals:
    """The mean likeness between two of the photos that each centre is the mean of."""
    pairs = (counts * np.square(centres).sum(-1) - 1) / np.maximum(counts - 1, 1)
    return np.where(counts > 1, pairs, 1).clip(_LEAST_AGREEMENT, _MOST_AGREEMENT)
