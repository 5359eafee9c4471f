"""What a head is fitted on."""

from collections.abc import Sequence
from typing import NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.vectors import group_means

Indices: TypeAlias = NDArray[np.int32]
T = TypeVar("T")


class Examples(NamedTuple):
    """N embeddings in K classes, none of them empty."""

    embeddings: Floats
    """(N, D)"""
    classes: Indices
    """(N), each from 0 to K - 1."""
    means: Floats
    """(K, D)"""

    @classmethod
    def of(cls, embeddings: Floats, classes: Indices) -> Self:
        """With the means worked out."""
        return cls(embeddings, classes, group_means(embeddings, classes))

    @classmethod
    def balanced(cls, embeddings: Floats) -> Self:
        """From (K, photos a class, D)."""
        way, shot, size = embeddings.shape
        return cls.of(embeddings.reshape(-1, size), np.arange(way, dtype=np.int32).repeat(shot))

    @property
    def counts(self) -> NDArray[np.intp]:
        """(K): the embeddings in each class."""
        return np.bincount(self.classes, minlength=len(self.means))


def members(groups: Sequence[int]) -> list[list[int]]:
    """The positions that belong to each of the groups from 0 up."""
    positions: list[list[int]] = [[] for _ in range(max(groups) + 1)]
    for position, group in enumerate(groups):
        positions[group].append(position)
    return positions


def spaced(items: Sequence[T], most: int) -> list[T]:
    """At most `most` of `items`, at even steps from the first."""
    count = min(most, len(items))
    return [items[step * len(items) // count] for step in range(count)]
