"""From a frame's cells to a heat for each object: about 1 on the object, and 0 elsewhere."""

import math
from typing import NamedTuple, Self

import numpy as np

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads import ridge
from edge_case.runtime.heads.examples import Examples
from edge_case.runtime.heads.vectors import group_means

# What an object is told apart from: its photos' surroundings, the other objects, and empty rooms.
_OBJECTS_WEIGHT = 0.36
_ROOMS_WEIGHT = 0.3
_RIDGE = 1.0


class Detector(NamedTuple):
    """A linear discriminant for each object."""

    weight: Floats
    """(K, C)"""
    bias: Floats
    """(K)"""

    @classmethod
    def fit(cls, prototypes: Examples, surroundings: Floats, rooms: Floats) -> Self:
        """From the marks of the views, and the background's cells. Each class counts the same."""
        classes, way = prototypes.classes, len(prototypes.means)
        origin = group_means(surroundings, classes).mean(0, np.float64)
        rooms_share = _ROOMS_WEIGHT if len(rooms) else 0
        origin += rooms_share * (rooms.sum(0) / max(len(rooms), 1) - origin)
        shares = np.sqrt(1 / (way * prototypes.counts))[classes, None]
        factor = np.concatenate(
            [
                (surroundings - origin) * shares,
                (prototypes.embeddings - origin) * shares * math.sqrt(_OBJECTS_WEIGHT),
                (rooms - origin) * math.sqrt(_ROOMS_WEIGHT / max(len(rooms), 1)),
            ]
        )
        offsets = prototypes.means - origin
        weight = ridge.solve(factor * math.sqrt(len(origin) / _RIDGE), offsets)
        # Scaled each by its own reach, a plain object's heat would drown the others' in noise.
        reach = np.maximum((weight * offsets).sum(1), 1e-12)
        weight /= np.sqrt(reach * reach.mean())[:, None]
        return cls(weight.astype(np.float32, order="C"), (-weight @ origin).astype(np.float32))

    def heats(self, units: Floats) -> Floats:
        """(K, g²)"""
        return self.weight @ units.T + self.bias[:, None]
