"""Tell a taught object from one that was not.

A softmax is sure of itself even on something it has never seen, so this goes by distance. Each
class gets a direction, which counts what sets it apart for more than what it shares with the other
classes and with empty rooms. It also gets a radius, from how far its own views lie apart and how
close the nearest other class lies.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.bundles.settings import UnknownSettings
from edge_case.runtime.engines import Floats
from edge_case.runtime.heads import ridge
from edge_case.runtime.heads.examples import Examples, members, spaced
from edge_case.runtime.heads.vectors import Reals, group_means, unit
from edge_case.runtime.heads.views import gaps, reach_at

FARTHEST = 2.0
"""No cosine distance is larger."""

_CONTRAST_SHARE = 0.45
_CONTRAST_VIEWS = 8
_CONTRAST_RIDGE = 0.075

_LONE_GAP = 1.7
"""A lone class is taken to lie this many of the model's spreads from another."""
_SPREAD_OF_GAP = 0.63
"""Before any are seen, a class's photos are taken to lie this share as far apart as two classes."""
# In views' worth of evidence: that guess, the whole context for one class, and any one class.
_PRIOR_WEIGHT = 1.5
_POOLED_WEIGHT = 6.0
_MOST_WEIGHT = 4
_FULLY_APART = 0.6
"""A class's views count in full once they lie this much farther apart than one view's reach."""
_WIDEST_SPREAD = 0.99

_OFFSET = 0.076
_OF_EXPECTED = 0.98
_OF_NEAREST_GAP = 0.135
_WIDEST_RADIUS = 0.635
_WIDER_A_VIEW, _FEW_VIEWS, _MOST_EXTRA_VIEWS = 0.01, 5, 10
"""Many views pin the centre down, but bring a thing's odd sides no nearer to it."""


class Boundary(NamedTuple):
    """Where each class ends."""

    directions: Floats
    """(K, D)"""
    radii: Floats
    """(K)"""

    @classmethod
    def fit(cls, views: Examples, rooms: Floats, settings: UnknownSettings) -> Self:
        """From examples that each are a different view, and embeddings of what is no class."""
        units = unit(views.embeddings)
        centres = group_means(units, views.classes)
        directions = (1 - _CONTRAST_SHARE) * unit(centres)
        directions += _CONTRAST_SHARE * _contrasts(units, members(views.classes.tolist()), rooms)
        return cls(directions, _radii(centres, views.counts, settings).astype(np.float32))

    def distance(self, query: Floats, index: int) -> float:
        """How far `query` is from a class, in units of its radius. 1 or less is known."""
        length = math.sqrt(query @ query) or 1.0
        along = float(self.directions[index] @ query) / length
        return max(0.0, (1 - along) / float(self.radii[index]))


def _contrasts(units: Floats, classes: list[list[int]], rooms: Floats) -> Reals:
    """(K, D): by ridge regression, what gives 1 for a class's views and 0 for all else."""
    chosen = [units[spaced(views, _CONTRAST_VIEWS)].astype(np.float64) for views in classes]
    factor = np.concatenate([*(rows / math.sqrt(len(rows)) for rows in chosen), rooms])
    centres = np.array([rows.mean(0) for rows in chosen])
    solved = ridge.solve(factor / math.sqrt(_CONTRAST_RIDGE), centres)
    contrasts: Reals = solved / np.maximum((solved * centres).sum(1, keepdims=True), 1e-12)
    return contrasts


def _radii(centres: Floats, counts: NDArray[np.intp], settings: UnknownSettings) -> Reals:
    """A spread is the mean cosine distance between two views of one class."""
    exact = centres.astype(np.float64)
    apart = gaps(exact) if len(exact) > 1 else np.array([[_LONE_GAP * settings.prior_spread]])
    lengths = np.maximum(np.linalg.norm(exact, axis=1), 1e-12)
    own = np.maximum(1 - lengths**2, 0) * counts / np.maximum(counts - 1, 1)
    # Views that were all but merged say no more of how an object varies than copies do.
    reach = max(reach_at(float(apart.mean())), 1e-12)
    weights = np.minimum(counts - 1, _MOST_WEIGHT) * ((own / reach - 1) / _FULLY_APART).clip(0, 1)

    prior = _SPREAD_OF_GAP * apart.mean()
    pooled = (_PRIOR_WEIGHT * prior + weights @ own) / (_PRIOR_WEIGHT + weights.sum())
    spreads = (_POOLED_WEIGHT * pooled + weights * own) / (_POOLED_WEIGHT + weights)
    # Where a new photo would lie from the class's centre.
    expected = np.maximum(1 - (1 - np.minimum(spreads, _WIDEST_SPREAD)) / lengths, 0)
    wanted = _OFFSET + _OF_EXPECTED * expected + _OF_NEAREST_GAP * apart.min(1)
    wanted *= 1 + _WIDER_A_VIEW * (counts - _FEW_VIEWS).clip(0, _MOST_EXTRA_VIEWS)
    radii: Reals = np.minimum(wanted, _WIDEST_RADIUS)
    return radii
