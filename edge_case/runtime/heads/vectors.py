"""Arithmetic on embeddings that several heads need."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats

Reals: TypeAlias = NDArray[np.floating]


def unit(vectors: Floats) -> Floats:
    """`vectors` scaled to length 1 along the last axis. Zero stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def group_means(vectors: Floats, groups: NDArray[np.int32]) -> Floats:
    """The mean of the vectors in each of the groups from 0 up, none of which is empty."""
    counts = np.bincount(groups)
    ordered = np.split(vectors[np.argsort(groups, kind="stable")], counts.cumsum()[:-1])
    return np.array([rows.mean(0) if len(rows) > 1 else rows[0] for rows in ordered], np.float32)
