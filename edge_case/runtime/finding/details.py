"""What finding compares crops by.

An embedding is a mean over the crop, and says what kind of thing it shows. A logo or a button is
lost in that mean, but not in its channel's maximum, and such marks tell two of a kind apart.
So do its colours.
"""

import math

import numpy as np

from edge_case.runtime.bundles.signature import CellSizes
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.finding import colors
from edge_case.runtime.heads.vectors import unit
from edge_case.runtime.photos.photo import Pixels

ONE_VIEW = 0.065
"""The farthest that two crops of one view lie apart. Details lie closer than embeddings do."""
_MAXIMA_WEIGHT = 1.5
_COLORS_SHARE = 0.03
"""Of a cosine. With more, another camera or light would make a thing a stranger."""


def details_of(graphs: Graphs, crop: Pixels, gammas: Floats) -> Floats:
    """At length 1."""
    outputs = graphs.run("inference", crop, {"gammas": gammas})
    seen = np.concatenate([unit(outputs["embedding"]), _rooted(outputs["maxima"], _MAXIMA_WEIGHT)])
    shades = _rooted(colors.histogram(crop), math.sqrt(_COLORS_SHARE))
    return np.concatenate([_rooted(seen, math.sqrt(1 - _COLORS_SHARE)), shades])


def details_size(embedding: int, sizes: CellSizes) -> int:
    """How many values the details of a crop have."""
    return embedding + sizes.maxima + colors.BINS


def _rooted(values: Floats, length: float) -> Floats:
    """Roots give the many faint channels their say against the few strong ones."""
    return length * unit(np.sqrt(np.maximum(values, 0)))
