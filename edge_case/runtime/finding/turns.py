"""A thing on a desk lies any way round, so each class is also learned from turned crops."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.adaptation.context import Context, Key
from edge_case.runtime.adaptation.embedded import Embedded
from edge_case.runtime.adaptation.update import Earlier
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.finding.details import details_of
from edge_case.runtime.heads.vectors import unit
from edge_case.runtime.heads.views import shown_photos
from edge_case.runtime.photos.photo import load_pixels
from edge_case.runtime.progress import Progress

TURNS = 3
"""One, two and three quarter turns, anticlockwise."""
_PHOTOS = 3
"""Only so many of a class are turned, since more gain nothing."""


def turn_all(
    graphs: Graphs,
    crops: Context,
    embedded: Embedded,
    progress: Progress,
    kept: Mapping[int, Floats],
) -> Floats:
    """(K * TURNS, L): each class's centre at each turn. Those in `kept` are not made again."""
    centres, chosen = dict(kept), _chosen(crops, embedded.blank)
    for index, places in enumerate(chosen):
        if index not in kept:
            squares = [load_pixels(crops.photos[at][1], graphs.image_size) for at in places]
            rows = [
                [details_of(graphs, np.rot90(square, turn), embedded.gammas) for square in squares]
                for turn in range(1, TURNS + 1)
            ]
            centres[index] = unit(np.mean(rows, axis=1))
            progress("Turning", len(centres) - len(kept), len(chosen) - len(kept))
    return np.concatenate([centres[index] for index in range(len(chosen))])


def kept_turns(
    crops: Context, embedded: Embedded, earlier: Earlier | None, turned: Floats
) -> dict[int, Floats]:
    """By class of `crops`, those of the `turned` centres of `earlier` that would be the same."""
    if earlier is None or not np.array_equal(earlier.gammas, embedded.gammas):
        return {}
    by_class = turned.reshape(-1, TURNS, turned.shape[1])
    known = dict(zip(_causes(earlier.context, earlier.notes.blank), by_class, strict=True))
    causes = enumerate(_causes(crops, embedded.blank))
    return {index: known[cause] for index, cause in causes if cause in known}


def _chosen(crops: Context, blank: NDArray[np.bool_]) -> list[Sequence[int]]:
    return [places[:_PHOTOS] for places in shown_photos(crops.classes, blank)]


def _causes(crops: Context, blank: NDArray[np.bool_]) -> list[tuple[Key, ...]]:
    keys = crops.keys
    return [tuple(keys[at] for at in places) for places in _chosen(crops, blank)]
