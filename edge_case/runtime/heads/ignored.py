"""Refuse a look-alike that the user has shown to be none of theirs."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.examples import Indices, members
from edge_case.runtime.heads.vectors import unit

_REACH = 1.1
"""An ignored photo wins up to this many times as far away, as fewer are shown. Chosen on val."""


class Ignored(NamedTuple):
    """The ignored photos, and each class's own, at length 1."""

    units: Floats
    own: Sequence[Floats]

    @classmethod
    def of(cls, ignored: Floats, embeddings: Floats, classes: Indices) -> Self:
        """From embeddings under the same gammas."""
        return cls(unit(ignored), [unit(embeddings[rows]) for rows in members(classes.tolist())])

    def refuses(self, query: Floats, index: int) -> bool:
        """Whether `query` is about as near to an ignored photo as to any of a class, or nearer."""
        direction = unit(query)
        theirs, mine = (1 - (rows @ direction).max() for rows in (self.units, self.own[index]))
        return bool(theirs < _REACH * mine)
