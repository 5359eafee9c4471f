"""The gate on few-shot accuracy that a lower precision must pass, on the user's own photos."""

import math
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from edge_case.evaluation.domains import draw_classes, load_domains
from edge_case.evaluation.precision import AccuracyChange, Pair
from edge_case.evaluation.trials import Protocol
from edge_case.model.model import Model, as_batch
from edge_case.runtime import adaptation
from edge_case.runtime.context import Context
from edge_case.runtime.engines import Floats
from edge_case.runtime.errors import EdgeCaseError
from edge_case.runtime.graphs import Graphs
from edge_case.runtime.images import Pixels, load_pixels

LARGEST_LOSS = 1.0
"""In points."""
_PROTOCOL = Protocol(way=10, shot=5, queries=3)
_CALIBRATION_TASKS, _CALIBRATION_PHOTOS = 16, 4


class AccuracyLoss(EdgeCaseError):
    """A precision that costs too much accuracy."""


class _Episode(NamedTuple):
    photos: list[Path]
    """Round-robin over the classes, with the context first."""
    way: int
    shot: int


class Gate:
    """Seeded episodes from `data`, spread evenly over its domains."""

    def __init__(self, model: Model, data: Path, episodes: int) -> None:
        self._model = model
        self._domains = load_domains(data)
        self._episodes = self._draw(episodes, seed=0)

    def calibration(self) -> Iterator[Tensor]:
        """Small contexts, drawn apart from the gate's episodes."""
        for episode in self._draw(_CALIBRATION_TASKS, seed=1):
            yield as_batch(self._pixels(episode.photos[:_CALIBRATION_PHOTOS]))

    def check(self, name: str, graphs: Graphs) -> AccuracyChange:
        """Measure the format called `name`, and refuse it if it loses too much."""
        pairs = (
            Pair(full, self._streamed(episode, graphs).reshape(full.shape), episode.shot)
            for episode, full in zip(self._episodes, self._whole_batches, strict=True)
        )
        change = AccuracyChange.of(pairs, self._model.config.defaults.head)
        if change.worst.mean < -LARGEST_LOSS:
            raise AccuracyLoss(
                f"The {name} model changes few-shot accuracy by {change.worst:+} points over "
                f"{change.episodes} episodes, so no bundle was written. It may lose "
                f"{LARGEST_LOSS:g}. Use a higher precision or, if that interval is wide, more "
                "photos and episodes."
            )
        return change

    @cached_property
    @torch.no_grad()
    def _whole_batches(self) -> list[Floats]:
        def embed(photos: list[Path], way: int, shot: int) -> Floats:
            strength = self._model.config.defaults.strength
            adapted = self._model(as_batch(self._pixels(photos)), way * shot, strength)
            embeddings: Floats = adapted.embeddings.unflatten(0, (-1, way)).numpy()
            return embeddings

        return [embed(*episode) for episode in self._episodes]

    def _streamed(self, episode: _Episode, graphs: Graphs) -> Floats:
        pixels, count = self._pixels(episode.photos), episode.way * episode.shot
        labels, defaults = tuple(map(str, range(episode.way))), self._model.config.defaults
        context = Context(labels, [(n % episode.way, pixels[n]) for n in range(count)])
        gammas, examples = adaptation.adapt(
            graphs, context, passes=defaults.passes, strength=defaults.strength
        )
        queries = [graphs.inference(photo, gammas) for photo in pixels[count:]]
        return np.concatenate([examples.embeddings, queries])

    def _draw(self, count: int, seed: int) -> list[_Episode]:
        rng, episodes = np.random.default_rng(seed), []
        for domain in self._domains * math.ceil(count / len(self._domains)):
            size = _PROTOCOL.within([domain])
            classes = [photos for _, photos in draw_classes([domain], size.way, rng)]
            photos = [one[turn] for turn in range(size.shot + size.queries) for one in classes]
            episodes.append(_Episode(photos, size.way, size.shot))
        return episodes

    def _pixels(self, photos: list[Path]) -> list[Pixels]:
        return [load_pixels(photo, self._model.config.size) for photo in photos]
