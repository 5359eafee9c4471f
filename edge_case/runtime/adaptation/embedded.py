"""A context as the inference graph sees it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.heads.examples import Examples
from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.photo import Photo, Pixels, load_pixels

Embed: TypeAlias = Callable[[Graphs, Pixels, Floats], Floats]
"""From a photo and gammas to its embedding or, for a crop, its details."""


class Embedded(NamedTuple):
    """The gammas, and the context as embedded under them."""

    gammas: Floats
    examples: Examples
    blank: NDArray[np.bool_]
    """Whether each photo shows nothing."""


def embed_all(
    graphs: Graphs,
    photos: Sequence[Photo],
    gammas: Floats,
    on_done: Callable[[int], None],
    embed: Embed,
) -> Iterator[tuple[Floats, bool]]:
    """Each photo's row, and whether it is blank. `on_done` is told how many are done."""
    for done, photo in enumerate(photos, start=1):
        pixels = load_pixels(photo, graphs.image_size)
        yield embed(graphs, pixels, gammas), is_blank(pixels)
        on_done(done)
