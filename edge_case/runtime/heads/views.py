"""Count each view of an object once, however many photos show it.

The frames of a phone held still are hardly more evidence than one of them. Taken one by one, they
would pull their class's mean toward them, and make objects seem never to vary.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.examples import Examples, Indices, members
from edge_case.runtime.heads.vectors import group_means, unit

NO_VIEW = -1
"""The view of a photo that shows nothing."""

# Photos are one view within this cosine distance, or this share of that between two classes.
_FARTHEST = 0.09
_SHARE_OF_GAP = 0.17
_RECENT = 64
"""A photo is compared with only this many of its class's latest views, to bound the cost."""


def group(
    embeddings: Floats, classes: Indices, blank: NDArray[np.bool_], farthest: float = _FARTHEST
) -> Indices:
    """(N): each photo's view. Views are numbered class by class.

    A blank photo has `NO_VIEW`, unless its class has no other kind.
    """
    units = unit(embeddings)
    shown = shown_photos(classes.tolist(), blank)
    reach = farthest
    if len(shown) > 1:
        centres = np.array([units[photos].mean(0) for photos in shown], np.float64)
        reach = reach_at(float(gaps(centres).mean()), farthest)
    views, count = np.full(len(classes), NO_VIEW, np.int32), 0
    for photos in shown:
        own = _group_class(units[photos], reach)
        views[photos] = np.add(own, count)
        count += max(own) + 1
    return views


def shown_photos(classes: Sequence[int], blank: NDArray[np.bool_]) -> list[list[int]]:
    """Each class's photos. A blank one counts only if its class has no other kind."""
    return [[at for at in photos if not blank[at]] or photos for photos in members(classes)]


def reach_at(mean_gap: float, farthest: float = _FARTHEST) -> float:
    """The cosine distance within which photos are one view."""
    return min(farthest, _SHARE_OF_GAP * mean_gap)


def merged(embeddings: Floats, classes: Indices, views: Indices) -> Examples:
    """One example for each view: the mean of its photos."""
    shown = views != NO_VIEW
    of_view = np.empty(views.max() + 1, np.int32)
    of_view[views[shown]] = classes[shown]
    return Examples.of(group_means(embeddings[shown], views[shown]), of_view)


def fit_classes(views: Indices, classes: Indices) -> bool:
    """Whether views run from 0 up, each is of one class, and every class has one."""
    shown = views != NO_VIEW
    numbers, owners = np.unique([views[shown], classes[shown]], axis=1)
    return np.array_equal(numbers, range(len(numbers))) and set(owners) == set(classes)


def gaps(centres: NDArray[np.float64]) -> NDArray[np.float64]:
    """(K, K - 1): the mean cosine distance from each class's photos to each other class's.

    A class's centre is the mean of its embeddings at length 1.
    """
    count = len(centres)
    between: NDArray[np.float64] = (1 - centres @ centres.T)[~np.eye(count, dtype=bool)]
    return between.reshape(count, count - 1).clip(0)


def _group_class(units: Floats, reach: float) -> list[int]:
    """Each photo joins the nearest view within `reach`, or else starts one."""
    sums, lengths = np.empty_like(units), np.empty(len(units), np.float32)
    views, count = [], 0
    for photo in units:
        first = max(0, count - _RECENT)
        cosines = sums[first:count] @ photo / lengths[first:count]
        if count and 1 - cosines.max() < reach:
            view = first + int(cosines.argmax())
            sums[view] += photo
        else:
            view, count = count, count + 1
            sums[view] = photo
        lengths[view] = max(float(np.linalg.norm(sums[view])), 1e-12)
        views.append(view)
    return views
