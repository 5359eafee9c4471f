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
    counts, order = np.bincount(groups), np.argsort(groups, kind="stable")
    starts = counts.cumsum() - counts
    means: Floats = vectors[order[starts]].astype(np.float32, copy=False)
    for group in np.flatnonzero(counts > 1).tolist():  # Most views have one photo.
        start, count = int(starts[group]), int(counts[group])
        means[group] = vectors[order[start : start + count]].sum(0) / count
    return means
