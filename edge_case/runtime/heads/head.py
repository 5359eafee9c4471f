"""What a head is fitted on, and what it then does."""

from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats

Reals: TypeAlias = NDArray[np.floating]


class Examples(NamedTuple):
    """An embedded context of N photos in K classes, none of them empty."""

    embeddings: Floats
    """(N, D)"""
    classes: NDArray[np.int32]
    """(N), each from 0 to K - 1."""
    means: Floats
    """(K, D)"""

    @classmethod
    def balanced(cls, embeddings: Floats) -> "Examples":
        """From (K, photos a class, D)."""
        way, shot, size = embeddings.shape
        classes = np.arange(way, dtype=np.int32).repeat(shot)
        return cls(embeddings.reshape(-1, size), classes, embeddings.mean(1))

    @property
    def counts(self) -> NDArray[np.intp]:
        """(K): the photos in each class."""
        return np.bincount(self.classes, minlength=len(self.means))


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


def unit(vectors: Floats) -> Floats:
    """`vectors` scaled to length 1 along the last axis. Zero stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled
