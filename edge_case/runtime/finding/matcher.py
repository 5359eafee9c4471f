"""The closer look: how like each object a crop is, and how like it must be."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.examples import Examples, members, spaced
from edge_case.runtime.heads.vectors import group_means, unit

_NEAREST_SHARE = 0.5
"""Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre."""

_OFFSET = 0.09
_OF_STEP = 0.38
_LONGEST_STEP = 0.7
_STEP_VIEWS = 5
"""Steps are taken among this few views, or a video's would be shorter than those to a new photo."""

_OF_RIVAL = 0.39
_LEAST_RIVAL, _MOST_RIVAL = 0.15, 0.6
"""The upper bound keeps two taught twins from hiding each other."""
_ABSENT_RIVAL = 0.35


class Matcher(NamedTuple):
    """The views of the taught crops, class by class."""

    units: Floats
    """(V, D), at length 1."""
    starts: NDArray[np.intp]
    """(K): each class's first view."""
    directions: Floats
    """(K, D): each class's centre at length 1."""
    radii: Floats
    """(K): how far below 1 a likeness may be, before the rival has its say."""
    counts: NDArray[np.intp]
    """(K): each class's views."""

    @classmethod
    def fit(cls, views: Examples) -> Self:
        """An object whose views are close together is held tighter."""
        units = unit(views.embeddings[np.argsort(views.classes, kind="stable")])
        classes, counts = np.sort(views.classes), views.counts
        centres = group_means(units, classes)
        steps = np.array(
            [_step(units[spaced(own, _STEP_VIEWS)]) for own in members(classes.tolist())]
        )
        radii = _OFFSET + _OF_STEP * np.minimum(steps, _LONGEST_STEP)
        return cls(units, counts.cumsum() - counts, unit(centres), radii.astype(np.float32), counts)

    def likenesses(self, embedding: Floats) -> Floats:
        """(K): at most 1."""
        query = unit(embedding)
        nearest = np.maximum.reduceat(self.units @ query, self.starts)
        central = self.directions @ query
        mixed: Floats = central + np.float32(_NEAREST_SHARE) * (nearest - central)
        return mixed

    def distance(self, likenesses: Floats, index: int) -> float:
        """In units of the class's radius, which shrinks as the crop resembles any other class.

        What a crop shares with a rival is common to things of its kind, and proves less.
        """
        others = np.delete(likenesses, index)
        rival = min(others.max(initial=_LEAST_RIVAL), _MOST_RIVAL) if len(others) else _ABSENT_RIVAL
        radius = self.radii[index] + _OF_RIVAL * (1 - rival)
        return max(0.0, float((1 - likenesses[index]) / radius))


def _step(units: Floats) -> float:
    """The mean cosine distance from a view to the nearest other. A lone view's is 1."""
    if len(units) == 1:
        return 1.0
    cosines = units @ units.T
    np.fill_diagonal(cosines, -1)
    return max(0.0, 1 - float(cosines.max(1).mean()))
