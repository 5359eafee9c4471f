"""Choose a few sharp, different views from a clip of any length, without the network.

The clip is cut into stretches of equal movement, and the sharpest frame of each is held. When there
are too many stretches, neighbours are joined, so memory does not grow with the clip.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.frame import squashed
from edge_case.runtime.photos.quality import Quality

MOST_KEPT = 20
_MOST_HELD = 32
_THUMBNAIL = 16
_SAME = 6.0
"""Frames are one view if the root mean square difference of their thumbnails is less."""
_SHARP_ENOUGH = 0.5
"""Of the sharpness that a quarter of the held frames reach."""


class Candidate(NamedTuple):
    """A frame that may be kept."""

    number: int
    """Its place in the clip."""
    frame: Image.Image
    box: Box | None
    thumbnail: NDArray[np.float32]
    sharpness: float
    """-1 if it is dark."""


class Choice:
    """Is offered a clip's frames in order."""

    def __init__(self) -> None:
        self.seen = 0
        self._held: list[Candidate] = []
        self._moved_to: NDArray[np.float32] | None = None
        self._moves = 0
        self._stretch = 1

    def offer(self, frame: Image.Image, box: Box | None = None) -> None:
        """Take a frame that will not change."""
        quality, thumbnail = Quality.of(frame), squashed(frame, _THUMBNAIL).astype(np.float32)
        new = Candidate(self.seen, frame, box, thumbnail, -1 if quality.dark else quality.sharpness)
        self.seen += 1
        if self._moved_to is None or not _same(thumbnail, self._moved_to):
            self._moved_to = thumbnail
            self._moves += 1
        if self._moves > _MOST_HELD * self._stretch:
            self._held = list(map(_sharper, self._held[::2], self._held[1::2]))
            self._stretch *= 2
        if self._moves > len(self._held) * self._stretch:
            self._held.append(new)
        else:
            self._held[-1] = _sharper(self._held[-1], new)

    def chosen(self) -> list[Candidate]:
        """At least one of the frames offered, and at most `MOST_KEPT`, in their order."""
        ranked = sorted(self._held, key=lambda one: -one.sharpness)
        lit = [one for one in ranked if one.sharpness >= 0]
        if not lit:
            return ranked[:1]
        kept: list[Candidate] = []
        for one in lit:
            is_sharp = one.sharpness >= _SHARP_ENOUGH * lit[len(lit) // 4].sharpness
            if is_sharp and not any(_same(one.thumbnail, other.thumbnail) for other in kept):
                kept.append(one)
        kept.sort(key=lambda one: one.number)
        count = min(MOST_KEPT, len(kept))
        return [kept[step * len(kept) // count] for step in range(count)]


def _sharper(earlier: Candidate, later: Candidate) -> Candidate:
    return later if later.sharpness > earlier.sharpness else earlier


def _same(first: NDArray[np.float32], second: NDArray[np.float32]) -> bool:
    return bool(np.square(first - second).mean() < _SAME**2)
