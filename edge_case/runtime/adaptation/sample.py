"""Take the gammas from a few photos, and embed every photo once.

A dozen photos give nearly the gammas of any number. Each class has the same say in them, so one
with a long burst cannot bend them toward itself.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from edge_case.runtime.adaptation.context import Context, round_robin
from edge_case.runtime.adaptation.embedded import Embed, Embedded, embed_all
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.heads.examples import Examples, members, spaced
from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.photo import Pixels, load_pixels
from edge_case.runtime.progress import Progress, silent

SAMPLE_SIZE = 12


def adapt_on_sample(
    graphs: Graphs,
    context: Context,
    *,
    strength: float,
    progress: Progress = silent,
    embed: Embed = Graphs.inference,
) -> Embedded:
    """Only the sample's photos are held, and each file is read once."""
    classes = context.classes
    held = {at: load_pixels(context.photos[at][1], graphs.image_size) for at in choose(classes)}
    total = len(held) + len(classes)
    sample = [(classes[at], pixels) for at, pixels in held.items()]
    for done, gammas in enumerate(running_gammas(graphs, sample, strength), start=1):  # noqa: B007
        progress("Adapting", done, total)
    photos = [held.get(at, photo) for at, (_, photo) in enumerate(context.photos)]
    rows = embed_all(
        graphs, photos, gammas, lambda done: progress("Adapting", len(held) + done, total), embed
    )
    embeddings, blank = map(np.array, zip(*rows, strict=True))
    return Embedded(gammas, Examples.of(embeddings, np.array(classes, np.int32)), blank)


def choose(classes: Sequence[int]) -> list[int]:
    """The positions of the sample, given each photo's class: round-robin over the classes."""
    chosen = spaced(members(classes), SAMPLE_SIZE)
    quota = -(-SAMPLE_SIZE // len(chosen))
    picks = [spaced(photos, quota) for photos in chosen]
    return [at for _, at in round_robin(picks)][:SAMPLE_SIZE]


def running_gammas(
    graphs: Graphs, sample: Sequence[tuple[int, Pixels]], strength: float
) -> Iterable[Floats]:
    """The gammas after each photo of one pass. Blank photos have no say, unless all are blank."""
    shown = [(index, pixels) for index, pixels in sample if not is_blank(pixels)] or sample
    counts = Counter(index for index, _ in shown)
    running, total = np.zeros(graphs.statistics_size, np.float64), 0.0
    for index, pixels in shown:
        total += 1 / counts[index]
        share = 1 / counts[index] / total
        step = graphs.context(
            pixels,
            running,
            np.zeros(graphs.embedding_size, np.float32),
            site_weight=share,
            class_weight=1,
            strength=strength,
        )
        running += share * (step.photo_means - running)
        yield step.gammas
