"""Look at the whole frame once, then closer wherever an object's heat is high."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.finding.cells import Cells, best_box
from edge_case.runtime.finding.details import details_of
from edge_case.runtime.finding.knowledge import Knowledge
from edge_case.runtime.finding.marks import frame_size
from edge_case.runtime.finding.matcher import Matcher
from edge_case.runtime.heads import views
from edge_case.runtime.heads.examples import Indices
from edge_case.runtime.heads.ignored import Ignored
from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.frame import cropped, squashed
from edge_case.runtime.photos.photo import Photo, load_frame

_MOST_LOOKS = 16
_PEAK_CELLS = 3
"""A heat's peak is the mean of this many of its hottest cells."""
# The peak that a look takes for a class of one, two, and more views, since few give lower peaks.
# Each look costs a forward, so a further one takes more.
_FIRST_PEAKS = (0.3, 0.4, 0.43)
_FURTHER_PEAKS = (0.32, 0.58, 0.69)
_EDGE = 0.4
"""A box's edge is at this share of the hottest heat."""
_COVERED = 0.4
_LIKENESS_WEIGHT = 4.0
"""Against a peak, in choosing whose a box is."""
_CLOSE_CALL = 1.25
_CORE = 0.6
"""A close call gets a second look, at this share of its box's sides."""


@dataclass(frozen=True)
class Found:
    """A taught thing that is in view."""

    label: str
    distance: float
    """In units of the thing's radius, so at most 1. Less is surer."""
    box: Box
    """(x0, y0, x1, y1), in fractions of the upright photo."""


class _Look(NamedTuple):
    details: Floats
    likenesses: Floats


class Finder:
    """Immutable, and safe to share between threads."""

    def __init__(
        self,
        graphs: Graphs,
        labels: tuple[str, ...],
        classes: Indices,
        knowledge: Knowledge,
        ignored: Floats | None = None,
    ) -> None:
        self._graphs = graphs
        self._size = frame_size(graphs)
        self._labels = labels
        self._knowledge = knowledge
        self._ignored = None if ignored is None else Ignored.of(ignored, knowledge.details, classes)
        crops = views.merged(knowledge.details, classes, knowledge.views)
        self._matcher = Matcher.fit(crops, knowledge.turned)
        self._first_peaks, self._further_peaks = (
            np.take(peaks, crops.counts - 1, mode="clip")
            for peaks in (_FIRST_PEAKS, _FURTHER_PEAKS)
        )

    def find(self, photo: Photo) -> list[Found]:
        """Every taught thing in view, best first."""
        return [found for found in self.candidates(self.frame(photo)) if found.distance <= 1]

    def frame(self, photo: Photo) -> Image.Image:
        """`photo`, decoded for the calls below."""
        return load_frame(photo, self._size)

    def candidates(self, frame: Image.Image) -> list[Found]:
        """The best box of each label that one was taken for, at any distance, best first."""
        best: dict[str, Found] = {}
        for found in sorted(self._search(frame), key=lambda found: found.distance):
            best.setdefault(found.label, found)
        return list(best.values())

    def distance(self, frame: Image.Image, label: str, box: Box) -> float:
        """How far what lies in `box` is from the thing called `label`."""
        return self._judged(frame, box, self._look(frame, box), self._labels.index(label))

    def _search(self, frame: Image.Image) -> Iterator[Found]:
        pixels = squashed(frame, self._size)
        if is_blank(pixels):
            return
        cells = Cells.of(self._graphs, pixels)
        heats = self._knowledge.detector.heats(cells.units)
        free, needed = np.ones(len(cells.units), np.bool_), self._first_peaks
        further = self._further_peaks.copy()
        for _ in range(_MOST_LOOKS):
            peaks = _peaks(heats * free)
            if not (peaks >= needed).any():
                return
            hottest = np.where(peaks >= needed, peaks, -np.inf).argmax()
            fine = cells.finer(heats[hottest] * free)
            box = best_box(fine - _EDGE * fine.max())
            inside = cells.coverage(box) > _COVERED
            look = self._look(frame, box)
            index = int((_peaks(heats * inside) + _LIKENESS_WEIGHT * look.likenesses).argmax())
            distance = self._judged(frame, box, look, index)
            yield Found(self._labels[index], distance, box)
            # A thing that was refused here may yet be elsewhere, beside its look-alike.
            if distance <= 1:
                further[index] = np.inf
            if not (free & inside).any():
                further[hottest] = np.inf
            free, needed = free & ~inside, further

    def _look(self, frame: Image.Image, box: Box) -> _Look:
        crop = cropped(frame, box, self._graphs.image_size)
        details = details_of(self._graphs, crop, self._knowledge.gammas)
        return _Look(details, self._matcher.likenesses(details))

    def _judged(self, frame: Image.Image, box: Box, look: _Look, index: int) -> float:
        """New surroundings can put a thing just out of reach, and its core shows less of them."""
        distance = self._distance(look, index)
        if 1 < distance <= _CLOSE_CALL:
            return min(distance, self._distance(self._look(frame, box.scaled(_CORE)), index))
        return distance

    def _distance(self, look: _Look, index: int) -> float:
        """An ignored thing is as far away as can be, so that a tracker lets go of it too."""
        details, likenesses = look
        if self._ignored and self._ignored.refuses(details, index):
            likenesses = np.full_like(likenesses, -1)
        return self._matcher.distance(likenesses, index)


def _peaks(heats: Floats) -> Floats:
    count = min(_PEAK_CELLS, heats.shape[1])
    peaks: Floats = np.partition(heats, -count)[:, -count:].mean(1)
    return peaks
