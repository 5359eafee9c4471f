"""Refuse a look-alike that the user has shown to be none of theirs."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.examples import Indices, members
from edge_case.runtime.heads.vectors import unit


class Ignored(NamedTuple):
    """The ignored photos, and each class's own, at length 1."""

    units: Floats
    own: Sequence[Floats]

    @classmethod
    def of(cls, ignored: Floats, embeddings: Floats, classes: Indices) -> Self:
        """From embeddings under the same gammas."""
        return cls(unit(ignored), [unit(embeddings[rows]) for rows in members(classes.tolist())])

    def refuses(self, query: Floats, index: int) -> bool:
        """Whether `query` is nearer to an ignored photo than to any of a class."""
        direction = unit(query)
        return bool((self.units @ direction).max() > (self.own[index] @ direction).max())
