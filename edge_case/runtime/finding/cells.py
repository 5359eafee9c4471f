"""A frame as a grid of cells, each of which describes what lies there."""

import functools
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.photo import Pixels

_FINER = 2
"""A box's edges lie on a grid this many times finer than the cells."""


class Cells(NamedTuple):
    """The g x g cells of one frame, row by row. A *heat* is a number for each of them."""

    grid: int
    units: Floats
    """(g², C), at length 1."""
    lengths: Floats
    """(g²): objects tend to give longer cells than walls do."""

    @classmethod
    def of(cls, graphs: Graphs, squashed: Pixels) -> Self:
        """Run the cells graph."""
        cells = graphs.cells(squashed)
        flat = cells.reshape(-1, cells.shape[-1])
        lengths = np.maximum(np.sqrt(np.einsum("nc,nc->n", flat, flat)), 1e-12)
        return cls(len(cells), flat / lengths[:, None], lengths)

    def coverage(self, box: Box) -> Floats:
        """The share of each cell that lies in `box`."""
        starts = np.arange(self.grid, dtype=np.float32)

        def along(low: float, high: float) -> Floats:
            return (
                np.minimum(starts + 1, high * self.grid) - np.maximum(starts, low * self.grid)
            ).clip(0)

        return np.outer(along(box.y0, box.y1), along(box.x0, box.x1)).ravel()

    def finer(self, heat: Floats) -> Floats:
        """`heat` as a square on the boxes' grid."""
        spread = _interpolation(self.grid)
        square: Floats = spread @ heat.reshape(self.grid, self.grid) @ spread.T
        return square


def best_box(gains: Floats) -> Box:
    """The box in a square of gains and losses that has the largest sum."""
    side = len(gains)
    sums = np.zeros((side + 1, side + 1))
    sums[1:, 1:] = gains.cumsum(0, np.float64).cumsum(1)
    tops, bottoms = _row_pairs(side)
    # For each pair of rows, the sum between them up to each column.
    bands = sums[bottoms] - sums[tops]
    best = bands[:, 1:] - np.minimum.accumulate(bands[:, :-1], axis=1)
    band, last = divmod(int(best.argmax()), side)
    left = int(bands[band, : last + 1].argmin())
    return Box(left / side, int(tops[band]) / side, (last + 1) / side, int(bottoms[band]) / side)


def off_centre(grid: int) -> Floats:
    """Each cell's squared distance from the middle, which is 1 at the middle of an edge."""
    squares = np.square(np.linspace(-1, 1, grid, dtype=np.float32))
    distances: Floats = (squares[:, None] + squares).ravel()
    return distances


@functools.cache
def _interpolation(grid: int) -> Floats:
    """The bilinear weights from the cells of a row to its finer steps."""
    steps = (np.arange(grid * _FINER) + 0.5) / _FINER - 0.5
    offsets = np.abs(steps.clip(0, grid - 1)[:, None] - np.arange(grid))
    return np.array((1 - offsets).clip(0), np.float32)


@functools.cache
def _row_pairs(side: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    tops, bottoms = np.triu_indices(side + 1, 1)
    return tops, bottoms
