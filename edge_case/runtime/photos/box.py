"""A rectangle in a photo."""

import math
from array import array
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from edge_case.runtime.errors import InvalidInput

_NUMBER = (float, Real)
"""The first is only there because it is ten times as quick to test for."""
MARGIN = 1.35
"""A learned box often holds only the most telling part of its thing."""
_LEAST_SIDE = 1e-6
"""A thinner box would cover none of any cell in float32."""


class Box(NamedTuple):
    """In fractions of the upright photo's width and height, from its top left corner."""

    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def checked(cls, given: Any) -> Self:
        """A user's four numbers."""
        values = given.tolist() if isinstance(given, np.ndarray) else given
        is_four = isinstance(values, Sequence) and len(values) == 4
        if is_four and all(isinstance(one, _NUMBER) and 0 <= float(one) <= 1 for one in values):
            x0, y0, x1, y1 = array("f", values)  # As a profile stores them.
            if min(x1 - x0, y1 - y0) >= _LEAST_SIDE:
                return cls(*map(float, values))
        raise InvalidInput(
            "A box is (x0, y0, x1, y1), in fractions of the photo from 0 to 1 and not in pixels, "
            f"with x0 < x1 and y0 < y1. This is not one: {given!r}."
        )

    @property
    def area(self) -> float:
        """As a share of the photo."""
        return (self.x1 - self.x0) * (self.y1 - self.y0)

    def overlap(self, other: "Box") -> float:
        """The area that both cover, over the area that either does."""
        width = max(0.0, min(self.x1, other.x1) - max(self.x0, other.x0))
        height = max(0.0, min(self.y1, other.y1) - max(self.y0, other.y0))
        return width * height / (self.area + other.area - width * height)

    def scaled(self, factor: float) -> "Box":
        """About its centre."""
        inset = (1 - factor) / 2
        across, down = inset * (self.x1 - self.x0), inset * (self.y1 - self.y0)
        return Box(self.x0 + across, self.y0 + down, self.x1 - across, self.y1 - down)

    def window(self, width: int, height: int) -> tuple[int, int, int, int]:
        """The pixels that the model is shown of this box, in a photo of that size.

        A square would be mostly surroundings for a long thing, and the box itself would distort
        it. This is halfway between, with a margin, and is moved to lie inside the photo.
        """
        across, down = (self.x1 - self.x0) * width, (self.y1 - self.y0) * height
        longer = max(across, down)
        left, right = _span((self.x0 + self.x1) / 2, math.sqrt(across * longer), width)
        top, bottom = _span((self.y0 + self.y1) / 2, math.sqrt(down * longer), height)
        return left, top, right, bottom


def _span(middle: float, length: float, limit: int) -> tuple[int, int]:
    # 0.501, so that the last bit of a product never decides how a half is rounded.
    pixels = min(max(math.floor(MARGIN * length + 0.501), 1), limit)
    start = min(max(math.floor(middle * limit - pixels / 2 + 0.501), 0), limit - pixels)
    return start, start + pixels
