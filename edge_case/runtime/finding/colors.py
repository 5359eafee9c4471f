"""A crop's colours. A backbone learns to overlook them, and they tell one mug from another."""

import numpy as np
from PIL import Image

from edge_case.runtime.engines import Floats
from edge_case.runtime.finding.cells import off_centre
from edge_case.runtime.photos.frame import squashed
from edge_case.runtime.photos.photo import Pixels

_LEVELS = 4
BINS = _LEVELS**3

_SIDE = 32
_WEIGHTS = np.exp(-6 * off_centre(_SIDE))
_WHITE = int(0.95 * _SIDE**2)
"""Each channel's value of this rank is taken for white, which undoes the light's own colour."""
_DARKEST_WHITE = 25


def histogram(crop: Pixels) -> Floats:
    """(BINS), by red, green and then blue. A pixel counts for more the nearer the middle it is."""
    channels = squashed(Image.fromarray(crop), _SIDE).reshape(-1, 3).T.astype(np.float32, order="C")
    white = np.maximum(np.partition(channels, _WHITE)[:, _WHITE, None], _DARKEST_WHITE)
    levels = np.minimum(channels / white, 1) * (_LEVELS - 1)
    # A pixel is shared between the two nearest levels of each channel.
    offsets = levels[:, None] - np.arange(_LEVELS, dtype=np.float32)[:, None]
    red, green, blue = np.maximum(1 - np.abs(offsets), 0)
    counts: Floats = (_WEIGHTS * red[:, None] * green) @ blue.T
    return counts.ravel()
