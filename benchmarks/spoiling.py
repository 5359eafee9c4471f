"""Photos gone wrong, and clips as a hand would take them."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageFilter

from benchmarks.things import Rng
from edge_case import AdviceCode


def darkened(photo: Image.Image, rng: Rng) -> Image.Image:
    """At up to an eighth of its brightness, with a sensor's noise."""
    pixels = np.asarray(photo) * rng.uniform(0, 0.125) + rng.normal(0, 3, np.asarray(photo).shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def blurred(photo: Image.Image, rng: Rng) -> Image.Image:
    """Out of focus by 0.7 to 2% of its side, or shaken over 4 to 8% in some direction."""
    side = min(photo.size)
    if rng.random() < 0.5:
        return photo.filter(ImageFilter.GaussianBlur(rng.uniform(0.007, 0.02) * side))
    length, angle = round(rng.uniform(0.04, 0.08) * side), rng.uniform(0, np.pi)
    padded = np.pad(np.asarray(photo), ((length, length), (length, length), (0, 0)), "edge")
    corners = length + np.outer(range(length), (np.sin(angle), np.cos(angle))).round().astype(int)
    shifted = [padded[y : y + photo.height, x : x + photo.width] for y, x in corners]
    return Image.fromarray(np.mean(shifted, 0, np.float32).astype(np.uint8))


def shrunk(photo: Image.Image, rng: Rng) -> Image.Image:
    """To a shorter side of 24 to 80 pixels."""
    return photo.reduce(-(-min(photo.size) // int(rng.integers(24, 81))))


SPOILERS = {AdviceCode.DARK: darkened, AdviceCode.BLURRED: blurred, AdviceCode.TOO_SMALL: shrunk}


def held(photo: Image.Image, rng: Rng) -> Image.Image:
    """Moved by up to 3% at each edge, as by a hand that tries to keep still."""
    left, top, right, bottom = rng.uniform(0, 0.03, 4) * (photo.size * 2)
    window = (left, top, photo.width - right, photo.height - bottom)
    return photo.resize(photo.size, Image.Resampling.BILINEAR, window)


def clip(views: Sequence[Image.Image], length: int, rng: Rng) -> Iterator[Image.Image]:
    """Through `views` at an uneven pace. A quarter of the frames are blurred."""
    for view, count in zip(
        views, rng.multinomial(length, rng.dirichlet([2] * len(views))), strict=True
    ):
        for _ in range(count):
            frame = held(view, rng)
            yield blurred(frame, rng) if rng.random() < 0.25 else frame
