"""The gate on few-shot accuracy that a lower precision must pass, on the user's own photos."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from edge_case.evaluation.domains import load_domains
from edge_case.evaluation.estimates import Estimate
from edge_case.evaluation.precision import AccuracyChange, Pair
from edge_case.evaluation.trials import Grid
from edge_case.export.checks import cell_matches
from edge_case.export.episodes import draw, embed
from edge_case.model.model import Model, as_batch
from edge_case.runtime.adaptation.context import Context
from edge_case.runtime.adaptation.passes import adapt_in_passes
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.errors import EdgeCaseError
from edge_case.runtime.photos.photo import Pixels, load_frame
from edge_case.runtime.photos.resize import resize

LARGEST_LOSS = 1.0
"""In points."""
_CALIBRATION_TASKS = 16


class AccuracyLoss(EdgeCaseError):
    """A precision that costs too much accuracy."""


class Gate:
    """Seeded episodes from `data`, spread evenly over its domains."""

    def __init__(self, model: Model, data: Path, episodes: int) -> None:
        self._model = model
        self._domains = load_domains(data)
        self._episodes = draw(self._domains, episodes, seed=0)

    def calibration(self, photos: int) -> Iterator[Tensor]:
        """Contexts of so many photos, drawn apart from the gate's episodes."""
        for episode in draw(self._domains, _CALIBRATION_TASKS, seed=1):
            yield as_batch(episode.pixels(self._model.config.size, photos))

    def check(self, name: str, graphs: Graphs) -> AccuracyChange:
        """Measure the format called `name`, and refuse it if it loses too much."""
        pairs = (
            Pair(full, self._streamed(episode, graphs).reshape(full.shape), episode.shot)
            for episode, full in zip(self._episodes, self._whole_batches, strict=True)
        )
        change = AccuracyChange.of(pairs, self._model.config.defaults.head)
        self._enforce(name, "few-shot accuracy", change.worst)
        if graphs.frame_size is None:
            return change
        cells = cell_matches.change(
            (full, np.stack([*map(graphs.cells, self._frames(episode))]).reshape(full.shape))
            for episode, full in zip(self._episodes, self._cells, strict=True)
        )
        self._enforce(name, "its cells' accuracy", cells, " --no-find leaves the cells out.")
        return change.changed(cells=cells)

    def _enforce(self, name: str, measure: str, change: Estimate, advice: str = "") -> None:
        if change.mean < -LARGEST_LOSS:
            raise AccuracyLoss(
                f"The {name} model changes {measure} by {change:+} points over "
                f"{len(self._episodes)} episodes, so no bundle was written. It may lose "
                f"{LARGEST_LOSS:g}. Use a higher precision or, if that interval is wide, more "
                f"photos and episodes.{advice}"
            )

    @cached_property
    @torch.no_grad()
    def _cells(self) -> list[Floats]:
        def describe(episode: Grid) -> Floats:
            maps = torch.cat([self._model.cells(as_batch([one])) for one in self._frames(episode)])
            cells: Floats = maps.flatten(2).mT.unflatten(0, (-1, episode.way)).numpy()
            return cells

        return list(map(describe, self._episodes))

    def _frames(self, episode: Grid) -> list[Pixels]:
        side = self._model.config.frame_size
        photos = episode.photos[: cell_matches.PHOTOS * episode.way]
        return [np.asarray(resize(load_frame(photo, side), side)) for photo in photos]

    @cached_property
    def _whole_batches(self) -> list[Floats]:
        return [embed(self._model, episode).embeddings for episode in self._episodes]

    def _streamed(self, episode: Grid, graphs: Graphs) -> Floats:
        pixels, count = episode.pixels(graphs.image_size), episode.way * episode.shot
        labels, defaults = tuple(map(str, range(episode.way))), self._model.config.defaults
        context = Context(labels, [(n % episode.way, pixels[n]) for n in range(count)])
        gammas, examples, _ = adapt_in_passes(
            graphs, context, passes=defaults.passes, strength=defaults.strength
        )
        queries = [graphs.inference(photo, gammas) for photo in pixels[count:]]
        return np.concatenate([examples.embeddings, queries])
