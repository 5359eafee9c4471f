"""Adapt one photo at a time, in the memory of one inference.

CaSE pools over the whole context at every site, and each site's input depends on the gammas before
it. The first pass generates gammas from the running means. Each later pass generates them from the
means that the pass before it collected. The fixed point is the whole-batch result.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.adaptation.context import Context
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.heads import Examples
from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.photo import load_pixels
from edge_case.runtime.progress import Progress, silent


class Adaptation(NamedTuple):
    """The gammas, and the context as embedded under them."""

    gammas: Floats
    examples: Examples
    blank: NDArray[np.bool_]
    """Whether each photo shows nothing."""


def adapt_in_passes(
    graphs: Graphs, context: Context, *, passes: int, strength: float, progress: Progress = silent
) -> Adaptation:
    """Run `passes` passes over the context. Photos are read anew in each, and never held."""
    count = len(context.photos)
    classes = np.array(context.classes, np.int32)
    embeddings = np.empty((count, graphs.embedding_size), np.float32)
    blank = np.empty(count, np.bool_)
    settled = None
    for finished in range(passes):
        running = np.zeros(graphs.statistics_size, np.float64)
        means = np.zeros((len(context.labels), graphs.embedding_size), np.float32)
        seen = [0] * len(context.labels)
        for position, (index, photo) in enumerate(context.photos):
            seen[index] += 1
            pixels = load_pixels(photo, graphs.image_size)
            blank[position] = is_blank(pixels)
            step = graphs.context(
                pixels,
                running if settled is None else settled,
                means[index],
                site_weight=1 / (position + 1) if settled is None else 0,
                class_weight=1 / seen[index],
                strength=strength,
            )
            running += (step.photo_means - running) / (position + 1)
            means[index], embeddings[position] = step.class_mean, step.embedding
            progress("Adapting", finished * count + position + 1, passes * count)
        settled = running
    return Adaptation(step.gammas, Examples(embeddings, classes, means), blank)
