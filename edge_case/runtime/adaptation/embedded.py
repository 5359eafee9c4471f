"""A context as the inference graph sees it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.heads.examples import Examples
from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.photo import Photo, load_pixels


class Embedded(NamedTuple):
    """The gammas, and the context as embedded under them."""

    gammas: Floats
    examples: Examples
    blank: NDArray[np.bool_]
    """Whether each photo shows nothing."""


def embed(
    graphs: Graphs, photos: Sequence[Photo], gammas: Floats, on_done: Callable[[int], None]
) -> tuple[Floats, NDArray[np.bool_]]:
    """Each photo's embedding, and whether it is blank. `on_done` is told how many are done."""
    embeddings = np.empty((len(photos), graphs.embedding_size), np.float32)
    blank = np.empty(len(photos), np.bool_)
    for at, photo in enumerate(photos):
        pixels = load_pixels(photo, graphs.image_size)
        embeddings[at], blank[at] = graphs.inference(pixels, gammas), is_blank(pixels)
        on_done(at + 1)
    return embeddings, blank
