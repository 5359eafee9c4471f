"""What a lower precision costs the cells: how surely a cell's matches name its own class."""

from collections.abc import Iterable

import numpy as np

from edge_case.evaluation.estimates import Estimate
from edge_case.runtime.engines import Floats

PHOTOS = 2
"""Of each class. A photo has many cells, so few are needed."""
_LOGIT_SCALE = 20
"""Background cells match every class alike. A hard choice among those would add only noise."""


def change(pairs: Iterable[tuple[Floats, Floats]]) -> Estimate:
    """In points, from each episode's cells (`PHOTOS`, way, cells, C) at fp32 and at a lower one.

    It is the worst of three: the lower precision alone, taught at fp32, and asked at fp32.
    """
    changes = []
    for full, lower in pairs:
        baseline, ways = _accuracy(full, full), ((lower, lower), (full, lower), (lower, full))
        changes.append([_accuracy(taught, asked) - baseline for taught, asked in ways])
    return min(map(Estimate.of, zip(*changes, strict=True)), key=lambda one: one.mean)


def _accuracy(taught: Floats, asked: Floats) -> float:
    """The mean probability of a cell's own class, from its best cosine with each class's cells.

    One photo of each class is taught and the other is asked, and then the other way round.
    """
    right = []
    for known, queries in zip(taught, asked[::-1], strict=True):
        centre = known.mean((0, 1))
        directions = _unit(known - centre)
        for label, cells in enumerate(_unit(queries - centre)):
            odds = np.exp(_LOGIT_SCALE * (directions @ cells.T).max(1))
            right.append(odds[label] / odds.sum(0))
    return float(np.mean(right))


def _unit(cells: Floats) -> Floats:
    directions: Floats = cells / np.linalg.norm(cells, axis=-1, keepdims=True).clip(1e-12)
    return directions
