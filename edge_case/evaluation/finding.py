"""How well `find` does on one episode: what it finds, what it should not, and where."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from edge_case.evaluation.estimates import columns
from edge_case.runtime.finding.finder import Found
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.photo import Photo

_GOOD_OVERLAP = 0.5


class Ask(NamedTuple):
    """A photo of a taught thing."""

    label: str
    photo: Photo
    box: Box | None = None
    """Where it truly is, if that is known."""


class Episode(NamedTuple):
    """What is taught, and what is then asked."""

    teach: Mapping[str, list[Photo]]
    asks: Sequence[Ask]
    untaught: Sequence[Photo]
    """Photos of other things."""
    rooms: Sequence[Photo] = ()
    """Photos of nothing."""


def score(find: Callable[[Photo], list[Found]], episode: Episode) -> dict[str, float]:
    """The shares below, less those that the episode has no photos for.

    `found`: the first result has the right label. Of those, `centred`: its box's centre lies in the
    true box, and `overlapping`: it overlaps the true box by half. `untaught` and `rooms`: there is
    any result at all.
    """
    firsts = [(ask, next(iter(find(ask.photo)), None)) for ask in episode.asks]
    right = [(ask.box, first.box) for ask, first in firsts if first and first.label == ask.label]
    outcomes = {
        "found": [first is not None and first.label == ask.label for ask, first in firsts],
        **columns(box_outcomes(true, box) for true, box in right if true is not None),
        "untaught": [bool(find(photo)) for photo in episode.untaught],
        "rooms": [bool(find(photo)) for photo in episode.rooms],
    }
    return {name: fmean(each) for name, each in outcomes.items() if each}


def box_outcomes(true: Box, box: Box) -> dict[str, bool]:
    """Whether the centre of `box` lies in the true one, and whether the two overlap by half."""
    x, y = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
    return {
        "centred": true.x0 <= x <= true.x1 and true.y0 <= y <= true.y1,
        "overlapping": true.overlap(box) >= _GOOD_OVERLAP,
    }
