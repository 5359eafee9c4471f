"""Adapt one photo at a time, in the memory of one inference.

CaSE pools over the whole context at every site, and each site's input depends on the gammas before
it. The first pass generates gammas from the running means. Each later pass generates them from the
means that the pass before it collected. The fixed point is the whole-batch result.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.adaptation.context import Context, round_robin
from edge_case.runtime.adaptation.embedded import Embedded
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.heads import Examples
from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.photo import Pixels, load_pixels
from edge_case.runtime.progress import Progress, silent


class Pass:
    """One pass over a context. `settled` are the means of the pass before it, if there was one."""

    def __init__(
        self, graphs: Graphs, strength: float, settled: NDArray[np.float64] | None = None
    ) -> None:
        self._graphs = graphs
        self._strength = strength
        self._settled = settled
        self._running = np.zeros(graphs.statistics_size, np.float64)
        self._gammas = np.ones(graphs.gamma_size, np.float32)
        self._count = 0
        self._means: dict[str, Floats] = {}
        self._embedded: dict[str, list[tuple[Floats, bool]]] = {}

    def add(self, label: str, pixels: Pixels) -> None:
        """If this raises, the pass is as it was."""
        position, blank = self._count + 1, is_blank(pixels)
        step = self._graphs.context(
            pixels,
            self._running if self._settled is None else self._settled,
            self._means.get(label, np.zeros(self._graphs.embedding_size, np.float32)),
            site_weight=1 / position if self._settled is None else 0,
            class_weight=1 / (len(self._embedded.get(label, ())) + 1),
            strength=self._strength,
        )
        self._running = self._running + (step.photo_means - self._running) / position
        self._gammas, self._count, self._means[label] = step.gammas, position, step.class_mean
        self._embedded.setdefault(label, []).append((step.embedding, blank))

    def following(self) -> "Pass":
        """The next pass, with no photos yet."""
        return Pass(self._graphs, self._strength, self._running)

    def result(self, labels: Sequence[str]) -> Embedded:
        """In a context's order, whichever order the classes' photos came in."""
        classes, rows = zip(*round_robin([self._embedded[label] for label in labels]), strict=True)
        embeddings, blank = map(np.array, zip(*rows, strict=True))
        means = np.array([self._means[label] for label in labels])
        examples = Examples(embeddings, np.array(classes, np.int32), means)
        return Embedded(self._gammas, examples, blank)


def adapt_in_passes(
    graphs: Graphs,
    context: Context,
    *,
    passes: int,
    strength: float,
    progress: Progress = silent,
    first: Pass | None = None,
) -> Embedded:
    """Run `passes` passes, but for a `first` that has run. Photos are read anew in each."""
    latest, left, count = first, passes - (first is not None), len(context.photos)
    for finished in range(left):
        latest = Pass(graphs, strength) if latest is None else latest.following()
        for done, (index, photo) in enumerate(context.photos, start=finished * count + 1):
            latest.add(context.labels[index], load_pixels(photo, graphs.image_size))
            progress("Adapting", done, left * count)
    assert latest is not None
    return latest.result(context.labels)
