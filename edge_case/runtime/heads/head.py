"""What a fitted head does."""

from typing import NamedTuple, Protocol

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.vectors import Reals


class Head(Protocol):
    """A fitted classifier."""

    def scores(self, query: Floats) -> Reals:
        """From an embedding (D) to a score for each class (K). The highest wins."""
        ...


class Affine(NamedTuple):
    """A head that is one K x D product. Profiles store it, so that loading fits nothing."""

    weight: Floats
    bias: Floats

    def scores(self, query: Floats) -> Reals:
        return self.weight @ query + self.bias
