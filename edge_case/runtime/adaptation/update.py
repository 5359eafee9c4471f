"""Adapt on a context that is mostly an earlier one, at the cost of what is new.

The gammas are kept for as long as they fit, and with them the embeddings.
"""

from collections import Counter
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.adaptation.context import Context
from edge_case.runtime.adaptation.embedded import Embed, Embedded, embed_all
from edge_case.runtime.adaptation.sample import SAMPLE_SIZE, adapt_on_sample, choose, running_gammas
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.heads.examples import Examples, members
from edge_case.runtime.photos.photo import load_pixels
from edge_case.runtime.progress import Progress

CHECK_AFTER = 0.15
"""The gammas are checked against a new sample's once this share of the context has changed."""
TOLERANCE = 0.25
"""They fit if they differ from the new ones by at most this share of those ones' distance from 1.

On the validation split, that changes about 2 answers in 100.
"""
_CHANCE = 0.4
"""Samples of other classes of one context differ by this much more, and neither fits better."""


class Notes(NamedTuple):
    """What an update needs of an adaptation, besides its gammas and embeddings."""

    blank: NDArray[np.bool_]
    """(N): whether each photo shows nothing."""
    sampled: NDArray[np.bool_]
    """(N): whether each photo had a say in the gammas."""
    drift: float
    """The share of the context that has changed since the gammas were taken or checked."""


class Earlier(NamedTuple):
    """An adaptation to build on. Its photos are never read."""

    context: Context
    gammas: Floats
    embeddings: Floats
    notes: Notes


def update(
    graphs: Graphs,
    context: Context,
    earlier: Earlier | None,
    strength: float,
    progress: Progress,
    *,
    peers: int = 0,
    embed: Embed = Graphs.inference,
) -> tuple[Embedded, Notes]:
    """Build on `earlier` if its gammas can stay, and otherwise adapt on a sample.

    In a context of crops, the first `peers` photos of a class had a say in all of its boxes.
    """
    if earlier is not None and _may_keep(context, earlier):
        drift = earlier.notes.drift
        drift += _share_new(context, earlier.context) + _share_new(earlier.context, context)
        if drift <= CHECK_AFTER:
            return _extended(graphs, context, earlier, drift, progress, embed=embed)
        if _still_fit(graphs, context, earlier.gammas, strength, progress):
            return _extended(graphs, context, earlier, 0, progress, embed=embed)
    embedded = adapt_on_sample(graphs, context, strength=strength, progress=progress, embed=embed)
    classes = context.classes
    sampled, places = np.zeros(len(classes), np.bool_), members(classes)
    for at in choose(classes):
        sampled[[at, *places[classes[at]][:peers]]] = True
    return embedded, Notes(embedded.blank, sampled, 0)


def tolerance(classes: int) -> float:
    """It grows with the share of the classes that a sample leaves out."""
    return TOLERANCE + _CHANCE * max(0, 1 - SAMPLE_SIZE / classes)


def _may_keep(context: Context, earlier: Earlier) -> bool:
    """A removed photo must leave no trace, and a small context is cheap to get exactly right."""
    if len(context.photos) <= SAMPLE_SIZE:
        return Counter(context.keys) == Counter(earlier.context.keys)
    return _sources(earlier) <= set(context.names)


def _sources(earlier: Earlier) -> set[str]:
    return set(compress(earlier.context.names, earlier.notes.sampled))


def _share_new(context: Context, other: Context) -> float:
    """The share of `context` that `other` lacks. Each class has the same weight."""
    counts, names = Counter(context.classes), set(other.names)
    pairs = zip(context.classes, context.names, strict=True)
    return sum(1 / counts[index] for index, name in pairs if name not in names) / len(counts)


def _still_fit(
    graphs: Graphs, context: Context, gammas: Floats, strength: float, progress: Progress
) -> bool:
    chosen = [context.photos[at] for at in choose(context.classes)]
    sample = [(index, load_pixels(photo, graphs.image_size)) for index, photo in chosen]
    for done, fresh in enumerate(running_gammas(graphs, sample, strength), start=1):  # noqa: B007
        progress("Checking", done, len(sample))
    allowed = tolerance(len(context.labels)) * np.abs(fresh - 1).mean()
    return bool(np.abs(fresh - gammas).mean() <= allowed)


def _extended(
    graphs: Graphs,
    context: Context,
    earlier: Earlier,
    drift: float,
    progress: Progress,
    *,
    embed: Embed,
) -> tuple[Embedded, Notes]:
    """Embed only the photos that are new, or have a new box."""
    known = {key: row for row, key in enumerate(earlier.context.keys)}
    rows = np.array([known.get(key, -1) for key in context.keys])
    embeddings, blank = earlier.embeddings[rows], earlier.notes.blank[rows]
    places = np.flatnonzero(rows < 0).tolist()
    new = [context.photos[at][1] for at in places]
    made = embed_all(
        graphs, new, earlier.gammas, lambda done: progress("Adapting", done, len(new)), embed
    )
    for at, (row, shows_nothing) in zip(places, made, strict=True):
        embeddings[at], blank[at] = row, shows_nothing
    examples = Examples.of(embeddings, np.array(context.classes, np.int32))
    sources = _sources(earlier)
    sampled = np.array([name in sources for name in context.names])
    return Embedded(earlier.gammas, examples, blank), Notes(blank, sampled, drift)
