"""The photos that a benchmark runs on. The apps use the same counts."""

from collections.abc import Callable
from time import perf_counter

import numpy as np

from edge_case.runtime.photos.photo import Pixels

HOST_PHOTOS = (10, 50, 200, 1000)
PHONE_PHOTOS = (10, 50, 200)
TRACKED_FRAMES = 60
THINGS = ("checks", "disc")
TAUGHT_AT, ASKED_AT = (120, 220, 320), 170
"""The left edges of a thing, in the frames that teach it and in the one that is asked."""


def context(photos: int, size: int) -> dict[str, list[Pixels]]:
    """Different photos at size, five to a class, or ten in a context of more than 50.

    They are overlapping windows on one strip of noise, so they take no memory of their own.
    """
    classes = min(photos, max(2, photos // 5 if photos <= 50 else photos // 10))
    strip = np.random.default_rng(0).integers(256, size=(photos + size, size, 3), dtype=np.uint8)
    windows = [strip[top : top + size] for top in range(photos)]
    return {str(label): windows[label::classes] for label in range(classes)}


def frame(thing: str, left: int) -> Pixels:
    """A grey frame of 640 x 480, with a thing in the square of 200 pixels at (`left`, 140).

    The square is filled with red and white checks of 25 pixels, or holds a blue disc.
    """
    rows, columns = np.indices((200, 200))
    pixels = np.full((480, 640, 3), 128, np.uint8)
    square = pixels[140:340, left : left + 200]
    if thing == "checks":
        square[:] = (255, 0, 0)
        square[(rows // 25 + columns // 25) % 2 == 1] = (255, 255, 255)
    else:
        square[(rows - 100) ** 2 + (columns - 100) ** 2 < 100**2] = (0, 0, 255)
    return pixels


def milliseconds(work: Callable[[], object]) -> float:
    """How long one call of `work` takes."""
    start = perf_counter()
    work()
    return round(1000 * (perf_counter() - start), 3)
