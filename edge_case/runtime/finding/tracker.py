"""Finding for a live camera: steadier than frame by frame, and cheaper."""

from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edge_case.runtime.finding.finder import Finder, Found
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.photo import Photo, load_frame

_CHECK_EVERY, _SEARCH_EVERY = 2, 12
"""In frames, while the camera is still."""
_HELD_WITHIN = 1.15
"""A thing that was found stays found up to this distance, so that it does not flicker."""
_MOST_MISSES = 2
_SAME_PLACE = 0.5
_NEW_SHARE = 0.5

# The camera has moved when a coarse picture differs this much from the last search's, of 255.
_COARSE, _SAMPLES = 8, 8
_MOVED = 8.0


class Source(Protocol):
    """A profile or a library."""

    @property
    def finder(self) -> Finder | None: ...


class _Track(NamedTuple):
    found: Found
    misses: int = 0


class Tracker:
    """Takes one camera's frames in order, from one thread at a time.

    Most frames cost one forward at most, which checks that a thing is still in its box. The whole
    frame is searched when that fails, when the camera has moved, and now and then for new things.
    """

    def __init__(self, source: Source) -> None:
        """Follow the things of a profile, or those of a library as it is edited."""
        self._source = source
        self._finder = source.finder
        self.reset()

    def reset(self) -> None:
        """Forget what was in view, as when the camera is switched."""
        self._tracks: list[_Track] = []
        self._searched = np.zeros(0)
        self._age = 0

    def update(self, photo: Photo) -> list[Found]:
        """The things in view in the next frame, best first."""
        if (finder := self._source.finder) is not self._finder:
            self._finder = finder
            self.reset()
        if finder is None:
            load_frame(photo, 1)  # A bad photo is still an error.
            return []
        frame = finder.frame(photo)
        coarse = _coarse(frame)
        self._age += 1
        if not self._is_unchanged(finder, frame, coarse):
            self._tracks = _followed(self._tracks, finder.candidates(frame))
            self._searched, self._age = coarse, 0
        return sorted((track.found for track in self._tracks), key=lambda found: found.distance)

    def _is_unchanged(
        self, finder: Finder, frame: Image.Image, coarse: NDArray[np.float64]
    ) -> bool:
        if not self._tracks or any(track.misses for track in self._tracks):
            return False
        if self._age >= _SEARCH_EVERY or np.abs(coarse - self._searched).mean() > _MOVED:
            return False
        turn = (self._age - 1) % max(len(self._tracks), _CHECK_EVERY)
        if turn >= len(self._tracks):
            return True
        due = self._tracks[turn].found
        # Bare ground can be within the hold, so only a close call is given that slack here.
        return finder.distance(frame, due.label, due.box) <= max(1, _HELD_WITHIN * due.distance)


def _followed(tracks: list[_Track], candidates: list[Found]) -> list[_Track]:
    """The tracks after a search. A new label must wait while an old one holds its place."""
    by_label = {found.label: found for found in candidates}
    kept = []
    for old, misses in tracks:
        new = by_label.pop(old.label, None)
        if new is not None and new.distance <= _HELD_WITHIN:
            kept.append(_Track(_blended(old, new)))
        elif misses < _MOST_MISSES:
            kept.append(_Track(old, misses + 1))
    held = [track.found.box for track in kept if track.misses]
    return kept + [
        _Track(new)
        for new in by_label.values()
        if new.distance <= 1 and all(new.box.overlap(box) < _SAME_PLACE for box in held)
    ]


def _blended(old: Found, new: Found) -> Found:
    def between(before: float, now: float) -> float:
        return before + _NEW_SHARE * (now - before)

    is_near = old.box.overlap(new.box) >= _SAME_PLACE
    box = Box(*map(between, old.box, new.box)) if is_near else new.box
    return replace(new, distance=min(1.0, between(old.distance, new.distance)), box=box)


def _coarse(frame: Image.Image) -> NDArray[np.float64]:
    """The mean green of each block of a coarse grid, from a few pixels of it."""
    side = _COARSE * _SAMPLES
    green = np.asarray(frame.resize((side, side), Image.Resampling.NEAREST))[..., 1]
    means: NDArray[np.float64] = green.reshape(_COARSE, _SAMPLES, _COARSE, _SAMPLES).mean((1, 3))
    return means
