"""The closer look: how like each object a crop is, and how like it must be."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.examples import Examples, members, spaced
from edge_case.runtime.heads.vectors import group_means, unit
from edge_case.runtime.heads.views import gaps

_NEAREST_SHARE = 0.75
"""Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre."""

_OFFSET = 0.13
_OF_STEP = 0.45
_OF_NEAREST_GAP = 0.25
_WIDEST_RADIUS = 0.53
_STEP_VIEWS = 5
"""Steps are taken among this few views, or a video's would be shorter than those to a new photo."""
_LONE_GAP = 0.7


class Matcher(NamedTuple):
    """The views of the taught crops, class by class."""

    units: Floats
    """(V, D), at length 1."""
    starts: NDArray[np.intp]
    """(K): each class's first view."""
    directions: Floats
    """(K, D): each class's centre at length 1."""
    radii: Floats
    """(K): how far below 1 a likeness may be."""
    counts: NDArray[np.intp]
    """(K): each class's views."""

    @classmethod
    def fit(cls, views: Examples) -> Self:
        """An object whose views are close together, or that has a look-alike, is held tighter."""
        units = unit(views.embeddings[np.argsort(views.classes, kind="stable")])
        classes, counts = np.sort(views.classes), views.counts
        centres = group_means(units, classes)
        nearest = gaps(centres.astype(np.float64)).min(1) if len(centres) > 1 else _LONE_GAP
        steps = np.array(
            [_step(units[spaced(own, _STEP_VIEWS)]) for own in members(classes.tolist())]
        )
        radii = np.minimum(_OFFSET + _OF_STEP * steps + _OF_NEAREST_GAP * nearest, _WIDEST_RADIUS)
        return cls(units, counts.cumsum() - counts, unit(centres), radii.astype(np.float32), counts)

    def likenesses(self, embedding: Floats) -> Floats:
        """(K): at most 1."""
        query = unit(embedding)
        nearest = np.maximum.reduceat(self.units @ query, self.starts)
        central = self.directions @ query
        mixed: Floats = central + np.float32(_NEAREST_SHARE) * (nearest - central)
        return mixed

    def distance(self, likeness: float, index: int) -> float:
        """In units of the class's radius."""
        return max(0.0, (1 - likeness) / float(self.radii[index]))


def _step(units: Floats) -> float:
    """The mean cosine distance from a view to the nearest other. A lone view's is 1."""
    if len(units) == 1:
        return 1.0
    cosines = units @ units.T
    np.fill_diagonal(cosines, -1)
    return max(0.0, 1 - float(cosines.max(1).mean()))
