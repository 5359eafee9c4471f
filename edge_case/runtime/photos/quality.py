"""How good a frame is to learn from, judged without the network."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.frame import squashed

_SIDE = 224
_SMALLEST_SIDE = 16
_DARK, _LIT_SHARE = 40, 0.01
"""A frame is too dark if no more than this share of its pixels is brighter than this."""
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
_COARSE = 4


class Quality(NamedTuple):
    """Of one frame."""

    dark: bool
    """Whether it is blank, or too dark to show anything."""
    sharpness: float
    """0 if every edge is a smooth ramp, and 0.5 to 1 in a good photo, whatever its contrast."""

    @classmethod
    def of(cls, frame: Image.Image) -> Self:
        """A small frame is not enlarged, which would blur it."""
        pixels = squashed(frame, max(_SMALLEST_SIDE, min(_SIDE, *frame.size)))
        dark = is_blank(pixels) or np.count_nonzero(pixels > _DARK) <= _LIT_SHARE * pixels.size
        green = pixels[..., 1].astype(np.float32)
        return cls(bool(dark), min(_sharpness(green, *direction) for direction in _DIRECTIONS))


def _sharpness(plane: NDArray[np.float32], down: int, across: int) -> float:
    """How much of the change over a few pixels happens within one. A shake blurs one direction.

    Fourth powers let the strongest edges decide, and not noise or a background out of focus.
    """
    end = len(plane) - _COARSE

    def change(step: int) -> float:
        y, x = step * down, step * across
        moved = plane[_COARSE + y : end + y, _COARSE + x : end + x]
        squares = np.square(moved - plane[_COARSE:end, _COARSE:end])
        return float(np.square(squares).sum(dtype=np.float64))

    return max(0.0, _COARSE * float(((change(1) + 1) / (change(_COARSE) + 1)) ** 0.25) - 1)
