"""Tell a taught object from one that was not, with no negative examples.

A softmax is sure of itself even on something it has never seen, so this goes by distance. Each
class gets a radius around its mean from how far its own photos lie apart. With few photos that
says little, so a class leans on the whole context, and the context on the model's constant.
"""

import math

import numpy as np

from edge_case.runtime.bundles.settings import UnknownSettings
from edge_case.runtime.engines import Floats
from edge_case.runtime.heads import Examples, unit

_WIDEST_SPREAD = 0.99


def class_radii(examples: Examples, settings: UnknownSettings) -> Floats:
    """(K): the cosine distance from each class's mean within which a query is known."""
    counts = examples.counts
    sums = np.zeros(examples.means.shape, np.float64)
    np.add.at(sums, examples.classes, unit(examples.embeddings))
    # The mean cosine distance between a class's photos, times its n - 1 degrees of freedom.
    scatter = np.maximum(counts - np.square(sums).sum(1) / counts, 0)
    freedom = counts - 1

    prior = settings.prior_weight
    pooled = (prior * settings.prior_spread + scatter.sum()) / (prior + freedom.sum())
    spread = (settings.pooled_weight * pooled + scatter) / (settings.pooled_weight + freedom)
    spread = np.minimum(spread, _WIDEST_SPREAD)
    # Where a new photo would lie from the mean of n such photos.
    expected = 1 - (1 - spread) / np.sqrt(1 - spread + spread / counts)
    radii: Floats = expected + (1 - expected) * (settings.margin * expected + settings.offset)
    return radii.astype(np.float32)


def relative_distance(query: Floats, directions: Floats, radii: Floats) -> float:
    """How far `query` is from the closest class, in units of that class's radius.

    `directions` are the class means at length 1. A query at 1 or less is known.
    """
    length = math.sqrt(query @ query) or 1.0
    pairs = zip((directions @ query).tolist(), radii.tolist(), strict=True)
    distances: list[float] = [(1 - along / length) / radius for along, radius in pairs]
    return max(0.0, min(distances))
