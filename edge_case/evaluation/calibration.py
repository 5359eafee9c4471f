"""Fit the two constants that depend on a model: that for unknown objects, and for probabilities."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from edge_case.runtime import heads
from edge_case.runtime.bundles.settings import Defaults
from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.vectors import Reals

_SPLITS = 20
# With one photo a class the prior decides alone, so it errs toward calling a taught object known.
_SPREAD_QUANTILE = 0.7
_SCALES = np.geomspace(1e-3, 1, 61)
"""For embeddings with a root mean square of 1."""


class EmbeddedEpisode(NamedTuple):
    """One episode."""

    embeddings: Floats
    """(photos a class, way, D)"""
    shot: int

    def splits(self) -> Iterator[tuple[heads.Examples, Floats]]:
        """Contexts and their queries (photos a class, way, D). One shape always splits alike.

        Embedding is nearly all of the cost, so a head is fitted on many splits of the photos.
        """
        depth, way, _ = self.embeddings.shape
        for order in np.random.default_rng(0).random((_SPLITS, depth, way)).argsort(1):
            context, queries = np.split(self.embeddings[order, np.arange(way)], [self.shot])
            yield heads.Examples.balanced(context.swapaxes(0, 1)), queries


def is_calibrated(defaults: Defaults) -> bool:
    """Whether anyone has set either constant."""
    constants = defaults.model_dump(include={"mahalanobis_scale", "unknown"}, exclude_defaults=True)
    return bool(constants)


def calibrated(defaults: Defaults, episodes: Sequence[EmbeddedEpisode]) -> Defaults:
    """`defaults`, with the constants that fit `episodes`."""
    spread = np.quantile(list(map(_spread, episodes)), _SPREAD_QUANTILE).clip(0.01, 0.99)
    unknown = defaults.unknown.changed(prior_spread=round(float(spread), 3))
    return defaults.changed(mahalanobis_scale=_scale(episodes), unknown=unknown)


def _spread(episode: EmbeddedEpisode) -> float:
    """The mean cosine distance between two photos of one class."""
    units = heads.unit(episode.embeddings)
    return float(units.var(0, ddof=1).sum(1).mean())


def _scale(episodes: Sequence[EmbeddedEpisode]) -> float:
    """That under which the queries' true classes are likeliest."""
    margins = list(map(_margins, episodes))

    def loss(scale: float) -> float:
        return fmean(np.logaddexp.reduce(scale * one, axis=-1).mean() for one in margins)

    power = fmean(np.square(episode.embeddings, dtype=float).mean() for episode in episodes)
    return float(f"{min(_SCALES / (power or 1), key=loss):.4g}")


def _margins(episode: EmbeddedEpisode) -> Reals:
    """(queries a class, way, way): each query's scores, less that of its own class."""
    rows = []
    for context, queries in episode.splits():
        head = heads.FIT["mahalanobis-shared"](context)
        rows += [[head.scores(query) for query in row] for row in queries]
    scores = np.array(rows, np.float64)
    margins: Reals = scores - scores.diagonal(axis1=1, axis2=2)[..., None]
    return margins
