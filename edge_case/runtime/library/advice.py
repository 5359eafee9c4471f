"""Judge a lesson by its pixels and by what the profile holds of it, with no further forward.

The constants were chosen on the validation splits.
"""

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

# For a photo's cosine to the nearest other view of its object. *Usual* is their median.
_IN_COMMON = 0.29
_UNLIKE, _UNLIKE_OF_USUAL = 0.13, 0.3
_MOST_OF_USUAL = 0.7
"""Where no two photos are alike, none is the odd one."""
_OF_MERGING = 0.75
"""Where the boxes are much like their surroundings, the photos may share only a table."""
_USUAL_VIEWS = 20
_WHOLE_SHARE = 1 / 3
"""Of that cosine, the share that is between the whole photos, since a learned box may be wrong."""

# For the mean cosine between two objects' photos, against that among each one's own.
_CONFUSABLE, _OF_USUAL = 0.55, 0.5
"""The least share is the first, plus the second times the median share of the other objects."""
_USUAL_SHARE = 0.3
"""It counts as that of one more object, as there may be no others."""
_SAME_OBJECT, _SAME_WHOLE_PHOTO = 0.08, 0.04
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
        self._wholes, self._classes, _ = data.classifier.examples
        self._crops = data.knowledge
        self._units = unit(self._wholes if self._crops is None else self._crops.embeddings)
        self._centres = group_means(self._units, self._classes)
        self._agreements = _agreement(self._centres, data.classifier.examples.counts)

    def advice(self, rows: Mapping[int, int], faults: Faults, seen: int) -> list[Advice]:
        """All advice. `rows` has the row of each photo of the lesson that is not dark."""
        new = list(rows.values())
        own = np.flatnonzero((self._classes == self._classes[new[0]]) & (self._views != NO_VIEW))
        # The first photo of each of the object's views.
        own = own[np.unique(self._views[own], return_index=True)[1]]
        general = [Advice(AdviceCode.SAME_VIEW)] if len(own) == 1 and seen > 1 else []
        found: dict[int, AdviceCode] = {}
        has_object = True
        if (crops := self._crops) is not None:
            areas = np.array([Box(*box).area for box in crops.boxes[new]])
            merging = (unit(crops.prototypes[new]) * unit(crops.surroundings[new])).sum(1)
            merging[areas > _FILLS] = 0
            some = spaced(own.tolist(), _USUAL_VIEWS)
            usual = float(np.median(self._nearest(some, own))) if len(own) > 1 else 1
            has_object = usual >= max(_IN_COMMON, _OF_MERGING * merging.mean())
            least = min(_UNLIKE + _UNLIKE_OF_USUAL * usual, _MOST_OF_USUAL * usual)
            is_unlike = (self._nearest(new, own) < least) & (len(own) > 2)
            is_small = ((areas < _LEAST_AREA) | (merging > _MERGES)) & has_object
            found |= dict.fromkeys(compress(rows, is_small), AdviceCode.TOO_SMALL)
            found |= dict.fromkeys(compress(rows, is_unlike), AdviceCode.UNLIKE_OTHERS)
        general += self._of_neighbour(new) if has_object else [Advice(AdviceCode.NO_COMMON_OBJECT)]
        each = of_faults([fault or found.get(photo) for photo, fault in enumerate(faults)])
        return sorted(each + general, key=lambda advice: list(AdviceCode).index(advice.code))

    def _nearest(self, rows: Sequence[int], own: NDArray[np.intp]) -> Reals:
        """Each row's cosine to the nearest of `own` that shows another view."""
        cosines = (1 - _WHOLE_SHARE) * self._units[rows] @ self._units[own].T
        cosines += _WHOLE_SHARE * unit(self._wholes[rows]) @ unit(self._wholes[own]).T
        nearest: Reals = np.where(self._views[rows][:, None] == self._views[own], -1, cosines).max(
            1
        )
        return nearest

    def _of_neighbour(self, new: Sequence[int]) -> Iterator[Advice]:
        """Whole photos share their rooms, so without crops only a very close object is named."""
        centre = self._units[new].mean(0)
        between = self._centres @ centre
        within = np.sqrt(self._agreements * _agreement(centre, np.array(len(new))))
        shares = dict(enumerate((between / within).tolist()))
        del shares[self._classes[new[0]]]
        if not shares:
            return
        best, has_crops = max(shares, key=shares.__getitem__), self._crops is not None
        share, usual = shares.pop(best), np.median([*shares.values(), _USUAL_SHARE])
        if within[best] - between[best] <= (_SAME_OBJECT if has_crops else _SAME_WHOLE_PHOTO):
            yield Advice(AdviceCode.ALREADY_TAUGHT, label=self._labels[best])
        elif has_crops and share >= _CONFUSABLE + _OF_USUAL * usual:
            yield Advice(AdviceCode.CONFUSABLE, label=self._labels[best])


def _agreement(centres: Floats, counts: NDArray[np.intp]) -> Reals:
    """The mean cosine between two of the photos that each centre is the mean of."""
    pairs = (counts * np.square(centres).sum(-1) - 1) / np.maximum(counts - 1, 1)
    return np.where(counts > 1, pairs, 1).clip(_LEAST_AGREEMENT, _MOST_AGREEMENT)
