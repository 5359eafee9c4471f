"""Judge a lesson by its pixels and by what the profile holds of it, with no further forward.

The constants were chosen on the validation splits.
"""

from collections.abc import Iterator, Mapping, Sequence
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

# For a photo's cosine to the nearest other view of its object: their mean, and a share of that.
_IN_COMMON = 0.38
_UNLIKE = 0.6
_USUAL_VIEWS = 20

# For the mean cosine between two objects' photos, as a share of that among each one's own.
_SAME_OBJECT, _SAME_WHOLE_PHOTO, _CONFUSABLE = 0.82, 0.92, 0.7
_LEAST_AGREEMENT, _MOST_AGREEMENT = 0.35, 0.85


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
    context, data = learned.context, learned.data
    pairs = enumerate(zip(context.classes, context.names, strict=True))
    row_of = {(context.labels[index], file): row for row, (index, file) in pairs}
    crops = data.knowledge
    units = unit(data.classifier.examples.embeddings if crops is None else crops.embeddings)
    for lesson, label, files, faults in reviews:
        rows = {
            photo: row_of[label, file]
            for photo, file in enumerate(files)
            if (label, file) in row_of and faults[photo] is not AdviceCode.DARK
        }
        if rows:
            lesson.advice = tuple(_of_lesson(data, units, rows, faults, lesson.seen))


def _of_lesson(
    data: ProfileData, units: Floats, rows: Mapping[int, int], faults: Faults, seen: int
) -> list[Advice]:
    """All advice. `rows` has the profile's row of each photo of the lesson that is not dark."""
    classes, views, new = data.classifier.examples.classes, data.classifier.views, [*rows.values()]
    own = np.flatnonzero((classes == classes[new[0]]) & (views != NO_VIEW))
    # The first photo of each of the object's views.
    own = own[np.unique(views[own], return_index=True)[1]]
    general = [Advice(AdviceCode.SAME_VIEW)] if len(own) == 1 and seen > 1 else []
    found: dict[int, AdviceCode] = {}
    if (knowledge := data.knowledge) is None:
        general += _of_neighbour(data, units, new)
    else:

        def nearest(photos: Sequence[int]) -> Reals:
            is_same_view = views[photos][:, None] == views[own]
            cosines: Reals = np.where(is_same_view, -1, units[photos] @ units[own].T).max(1)
            return cosines

        areas = np.array([Box(*box).area for box in knowledge.boxes[new]])
        merging = (unit(knowledge.prototypes[new]) * unit(knowledge.surroundings[new])).sum(1)
        merging[areas > _FILLS] = 0
        usual = nearest(spaced(own.tolist(), _USUAL_VIEWS)).mean() if len(own) > 1 else 1
        if usual < max(_IN_COMMON, merging.mean()):
            general.append(Advice(AdviceCode.NO_COMMON_OBJECT))
        else:
            general += _of_neighbour(data, units, new)
            for photo, cosine, area, merges in zip(rows, nearest(new), areas, merging, strict=True):
                if len(own) > 2 and cosine < _UNLIKE * usual:
                    found[photo] = AdviceCode.UNLIKE_OTHERS
                elif area < _LEAST_AREA or merges > _MERGES:
                    found[photo] = AdviceCode.TOO_SMALL
    each = of_faults([fault or found.get(photo) for photo, fault in enumerate(faults)])
    return sorted(each + general, key=lambda advice: list(AdviceCode).index(advice.code))


def _of_neighbour(data: ProfileData, units: Floats, new: Sequence[int]) -> Iterator[Advice]:
    """Whole photos share their rooms, so without crops only a very close object is named."""
    examples, labels = data.classifier.examples, data.classifier.labels
    centres, centre = group_means(units, examples.classes), units[new].mean(0)
    agreements = _agreement(centres, examples.counts) * _agreement(centre, np.array(len(new)))
    likenesses = centres @ centre / np.sqrt(agreements)
    likenesses[examples.classes[new[0]]] = -1
    best, has_crops = int(likenesses.argmax()), data.knowledge is not None
    if likenesses[best] >= (_SAME_OBJECT if has_crops else _SAME_WHOLE_PHOTO):
        yield Advice(AdviceCode.ALREADY_TAUGHT, label=labels[best])
    elif has_crops and likenesses[best] >= _CONFUSABLE:
        yield Advice(AdviceCode.CONFUSABLE, label=labels[best])


def _agreement(centres: Floats, counts: NDArray[np.intp]) -> Reals:
    """The mean cosine between two of the photos that each centre is the mean of."""
    pairs = (counts * np.square(centres).sum(-1) - 1) / np.maximum(counts - 1, 1)
    return np.where(counts > 1, pairs, 1).clip(_LEAST_AGREEMENT, _MOST_AGREEMENT)
