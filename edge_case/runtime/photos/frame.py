"""A whole upright photo, and the squares that the graphs are shown of it."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edge_case.runtime.photos import decoding
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.resize import resize

KEPT_PIXELS = 640 * 480
"""Enough of a frame to find and crop from."""


def squashed(frame: Image.Image, size: int) -> NDArray[np.uint8]:
    """All of `frame` as a square."""
    return _stretched(frame, (0, 0, *frame.size), size)


def cropped(frame: Image.Image, box: Box, size: int) -> NDArray[np.uint8]:
    """The window of `box` as a square."""
    return _stretched(frame, box.window(*frame.size), size)


def reduced(frame: Image.Image) -> Image.Image:
    """A copy of `frame` with at most `KEPT_PIXELS`."""
    scale = min(1, math.sqrt(KEPT_PIXELS / (frame.width * frame.height)))
    width, height = (max(1, int(side * scale + 1e-6)) for side in frame.size)
    return _resized(frame, (0, 0, *frame.size), width, height)


def _stretched(
    frame: Image.Image, window: tuple[int, int, int, int], size: int
) -> NDArray[np.uint8]:
    return np.asarray(_resized(frame, window, size, size))


def _resized(
    frame: Image.Image, window: tuple[int, int, int, int], width: int, height: int
) -> Image.Image:
    """Whole blocks of pixels are averaged first, which is several times faster than filtering."""
    left, top, right, bottom = window
    across, down = _block(right - left, width), _block(bottom - top, height)
    whole = (left, top, right - (right - left) % across, bottom - (bottom - top) % down)
    with decoding.own_pixel_limit():
        blocks = frame.reduce((across, down), whole)
    return resize(blocks, width, height)


def _block(side: int, size: int) -> int:
    """A power of two. Pillow's releases round the means of other blocks differently."""
    return 1 << (max(1, side // size).bit_length() - 1)
