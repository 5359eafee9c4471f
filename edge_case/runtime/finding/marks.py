"""Work out where the object is in each teaching photo, from what its photos have in common.

The table is in common too. So cells are compared by how they differ from their own photo's edge,
and those are favoured that are central, strong, and unlike empty rooms.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.errors import EngineUnavailable
from edge_case.runtime.finding.cells import Cells, best_box, off_centre
from edge_case.runtime.heads.vectors import unit
from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.frame import squashed
from edge_case.runtime.photos.photo import Photo, box_of, load_frame

PEERS = 5
"""A photo is compared with its object's first photos alone, so adding more changes no mark."""

# The weights of a cell's prior.
_OFF_CENTRE = 0.07
_STRENGTH = 0.08
_LIKE_A_ROOM = 0.25
_OUTSIDE_A_REGION = 2.0

_PEERS_PRIOR = 0.5
_LONE_PRIOR = 2.0
_LONE_FALLOFF = 3.0
_SAME_FRAME = 0.85
"""Photos whose cells agree this well in place are near-copies, which have everything in common."""

# Of the way from a heat's median to its peak: a box's edge, and where a cell counts not, and fully.
_EDGE = 0.35
_FAINT, _FULL = 0.1, 0.7
_LEAST_WEIGHT = 0.05


class Mark(NamedTuple):
    """What finding keeps of one teaching photo's cells."""

    box: Box
    prototype: Floats
    """(C): the mean cell of the object."""
    surroundings: Floats
    """(C): the mean cell of all else."""


class _Study(NamedTuple):
    cells: Cells
    contrasts: Floats
    """Each cell less the mean of the edge, at length 1."""
    prior: Floats
    given: Box | None
    blank: bool

    @classmethod
    def of(cls, graphs: Graphs, photo: Photo, rooms: Floats) -> Self:
        size = frame_size(graphs)
        pixels = squashed(load_frame(photo, size), size)
        cells = Cells.of(graphs, pixels)
        edge = np.ones((cells.grid, cells.grid), np.bool_)
        edge[1:-1, 1:-1] = False
        contrasts = unit(cells.units - cells.units[edge.ravel()].mean(0))
        given = box_of(photo)
        if given is not None:
            inside = cells.coverage(given)
            prior = _OUTSIDE_A_REGION * (inside / inside.max() - 1)
        else:
            prior = _STRENGTH * np.log(cells.lengths / cells.lengths.mean())
            prior -= _OFF_CENTRE * off_centre(cells.grid)
            prior -= _LIKE_A_ROOM * (cells.units @ rooms.T).max(1, initial=0)
        return cls(cells, contrasts, prior, given, is_blank(pixels))


def mark(
    graphs: Graphs, photos: Sequence[Photo], rooms: Floats, wanted: Sequence[int]
) -> Iterator[Mark]:
    """The marks of the `wanted` among one object's photos. `rooms` are the background's cells."""
    peers = [_Study.of(graphs, photo, rooms) for photo in photos[:PEERS]]
    for index in wanted:
        study = peers[index] if index < PEERS else _Study.of(graphs, photos[index], rooms)
        yield _mark(study, [peer for peer in peers if _tells(peer, study)])


def frame_size(graphs: Graphs) -> int:
    """The side that the cells graph takes a frame at."""
    if graphs.frame_size is None:
        raise EngineUnavailable(
            "This bundle cannot find things: it has no graph for cells. Export it again, without "
            "--no-find. Its profiles and libraries will keep working."
        )
    return graphs.frame_size


def _tells(peer: _Study, study: _Study) -> bool:
    """Whether `peer` says anything of where the object is in `study`."""
    if peer is study or peer.blank:
        return False
    agreement = np.einsum("nc,nc->n", peer.contrasts, study.contrasts).mean()
    return peer.given is not None or bool(agreement < _SAME_FRAME)


def _mark(study: _Study, peers: Sequence[_Study]) -> Mark:
    cells = study.cells
    if (box := study.given) is not None:
        weights = cells.coverage(box)
    else:
        heat = _heat(study, peers)
        heat -= np.median(heat)
        fine = cells.finer(heat)
        box = best_box(fine - _EDGE * fine.max())
        share = heat / max(float(heat.max()), 1e-12)
        sureness = ((share - _FAINT) / (_FULL - _FAINT)).clip(0, 1) + _LEAST_WEIGHT
        weights = cells.coverage(box) * sureness
    outside = 1 - cells.coverage(box) + 1e-3  # A box may be the whole frame.
    return Mark(box, weights @ cells.units / weights.sum(), outside @ cells.units / outside.sum())


def _heat(study: _Study, peers: Sequence[_Study]) -> Floats:
    """How well each cell is matched in the peers or, with none, by the photo's own middle."""
    if not peers:
        middle = np.exp(-_LONE_FALLOFF * off_centre(study.cells.grid)) @ study.contrasts
        return study.contrasts @ unit(middle) + np.float32(_LONE_PRIOR) * study.prior
    matches = [
        (study.contrasts @ peer.contrasts.T + _PEERS_PRIOR * peer.prior).max(1) for peer in peers
    ]
    heat: Floats = np.mean(matches, axis=0) + study.prior
    return heat
