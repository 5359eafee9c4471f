"""Heads that compare a query with each class's mean."""

import numpy as np

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.examples import Examples
from edge_case.runtime.heads.vectors import Reals, unit


class Euclidean:
    """The negative Euclidean distance."""

    def __init__(self, examples: Examples) -> None:
        self._means = examples.means

    def scores(self, query: Floats) -> Reals:
        distances: Reals = np.linalg.norm(self._means - query, axis=1)
        return -distances


class Cosine:
    """The cosine similarity."""

    def __init__(self, examples: Examples) -> None:
        self._directions = unit(examples.means)

    def scores(self, query: Floats) -> Reals:
        return self._directions @ unit(query)
