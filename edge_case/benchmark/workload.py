"""The photos that a benchmark runs on. The apps use the same counts."""

from collections.abc import Callable
from time import perf_counter

import numpy as np

from edge_case.runtime.photos.photo import Pixels

HOST_PHOTOS = (10, 50, 200, 1000)
PHONE_PHOTOS = (10, 50, 200)


def context(photos: int, size: int) -> dict[str, list[Pixels]]:
    """Different photos at size, five to a class, or ten in a context of more than 50.

    They are overlapping windows on one strip of noise, so they take no memory of their own.
    """
    classes = min(photos, max(2, photos // 5 if photos <= 50 else photos // 10))
    strip = np.random.default_rng(0).integers(256, size=(photos + size, size, 3), dtype=np.uint8)
    windows = [strip[top : top + size] for top in range(photos)]
    return {str(label): windows[label::classes] for label in range(classes)}


def milliseconds(work: Callable[[], object]) -> float:
    """How long one call of `work` takes."""
    start = perf_counter()
    work()
    return round(1000 * (perf_counter() - start), 3)
