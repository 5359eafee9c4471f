"""The closer look: how like each object a crop is, and how like it must be."""

import heapq
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats
from edge_case.runtime.finding.turns import TURNS
from edge_case.runtime.heads.examples import Examples, members, spaced
from edge_case.runtime.heads.vectors import group_means, unit

_NEAREST_SHARE = 0.75
"""Of a likeness, the share that is the cosine to the nearest view. The rest is to the centre."""

_OF_STEP, _OF_TURN, _OF_RIVAL = 0.545, 0.15, 0.37
_STEP_VIEWS = 5
"""Steps are taken among this few views, or a video's would be shorter than those to a new photo."""
_OWN_STEP = 0.35
"""A few views give a noisy step, so the rest of it is the mean of all classes that have one."""
_SECOND_RIVAL = 0.25
"""Its share, beside the first's. One rival may be near by chance."""

# In spans.
_LONGEST_STEP = 0.375
"""A lone view is taken to have this one."""
_NEAREST_RIVAL = 0.42
"""It keeps two taught twins from hiding each other."""
_FARTHEST_RIVAL, _FARTHER_A_CLASS, _MOST_CLASSES = 0.6, 0.015, 10
"""Among few classes, it proves little that none of the others is near."""
_LESS_IF_TURNED = 0.05
"""Each turn is one more chance for a stranger to match."""

_LEAST_SPAN = 1e-6


class Matcher(NamedTuple):
    """The views of the taught crops, class by class, as details of length L."""

    units: Floats
    """(V, L)"""
    starts: NDArray[np.intp]
    """(K): each class's first view."""
    directions: Floats
    """(K, L): each class's centre at length 1."""
    turned: Floats
    """(K * TURNS, L): the same at each turn."""
    radii: Floats
    """(K): how far below 1 a likeness may be, before the rival has its say."""
    span: float
    """How far apart the model puts unrelated things: a view, and its own values shuffled."""

    @classmethod
    def fit(cls, views: Examples, turned: Floats) -> Self:
        """An object is held tighter the less it changes from view to view, and as it is turned."""
        units = unit(views.embeddings[np.argsort(views.classes, kind="stable")])
        classes, counts = np.sort(views.classes), views.counts
        directions = unit(group_means(units, classes))
        steps = np.array(
            [_step(units[spaced(own, _STEP_VIEWS)]) for own in members(classes.tolist())]
        )
        if (several := counts > 1).any():
            steps[several] += (1 - _OWN_STEP) * (steps[several].mean() - steps[several])
        span = max(1 - float(np.square(units.sum(1)).mean()) / units.shape[1], _LEAST_SPAN)
        turns = 1 - (turned.reshape(len(counts), TURNS, -1).mean(1) * directions).sum(1)
        radii = _OF_STEP * np.minimum(steps, _LONGEST_STEP * span) + _OF_TURN * turns.clip(0)
        starts = counts.cumsum() - counts
        return cls(units, starts, directions, turned, radii.astype(np.float32), span)

    def likenesses(self, details: Floats) -> Floats:
        """(K): at most 1."""
        nearest = np.maximum.reduceat(self.units @ details, self.starts)
        central = self.directions @ details
        upright = central + _NEAREST_SHARE * (nearest - central)
        turned = (self.turned @ details).reshape(len(upright), -1).max(1)
        best: Floats = np.maximum(upright, turned - _LESS_IF_TURNED * self.span)
        return best

    def distance(self, likenesses: Floats, index: int) -> float:
        """In units of the class's radius, which shrinks as the crop resembles any other class.

        What a crop shares with a rival is common to things of its kind, and proves less.
        """
        others = likenesses.tolist()
        own: float = others.pop(index)
        rivals = heapq.nlargest(2, others) or [-1.0]
        shared = rivals[0] + _SECOND_RIVAL * (rivals[-1] - rivals[0])
        rival = max((1 - shared) / self.span, _NEAREST_RIVAL)
        farthest = _FARTHEST_RIVAL + _FARTHER_A_CLASS * min(len(likenesses), _MOST_CLASSES)
        slack = _OF_RIVAL * self.span * min(rival, farthest)
        return max(0.0, (1 - own) / (float(self.radii[index]) + slack))


def _step(units: Floats) -> float:
    """The mean cosine distance from a view to the nearest other. A lone view's is 1."""
    if len(units) == 1:
        return 1.0
    cosines = units @ units.T
    np.fill_diagonal(cosines, -1)
    return max(0.0, 1 - float(cosines.max(1).mean()))
