"""Every choice that training makes: the best checkpoint, its strength and its constants."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch

from edge_case.evaluation.calibration import EmbeddedEpisode, calibrated
from edge_case.evaluation.domains import Domain
from edge_case.model import Model
from edge_case.runtime.bundles.settings import Defaults
from edge_case.training.episodes import validation_episode
from edge_case.training.objective import held_out_distances
from edge_case.training.recipe import TrainingRecipe

_SPLITS = 20


class Result(NamedTuple):
    """The model at one strength, on the validation episodes."""

    accuracy: dict[str, float]
    """For each domain."""
    episodes: list[EmbeddedEpisode]


class Validator:
    """Runs the same seeded episodes every time, so that all comparisons are paired."""

    def __init__(self, model: Model, domains: Sequence[Domain], recipe: TrainingRecipe) -> None:
        self._model = model
        self._domains = domains
        self._recipe = recipe

    @cached_property
    def frozen(self) -> dict[str, float]:
        """The frozen backbone's accuracy in each domain."""
        return self.run(strength=0).accuracy

    def merit(self, result: Result) -> float:
        """The mean gain over the frozen backbone, less any loss in the worst domain."""
        gains = [result.accuracy[name] - frozen for name, frozen in self.frozen.items()]
        return fmean(gains) + min(0, *gains)

    def calibrate(self, result: Result, strength: float) -> Defaults:
        """The model's defaults, with the constants that fit `result`."""
        defaults = self._model.config.defaults.changed(strength=strength)
        return calibrated(defaults, result.episodes)

    @torch.no_grad()
    def run(self, strength: float) -> Result:
        """Whole-batch adaptation and the default head, on every episode."""
        result = Result({}, [])
        for position, domain in enumerate(self._domains):
            accuracies = []
            for number in range(self._recipe.validation_episodes):
                rng = np.random.default_rng([self._recipe.seed, position, number])
                episode = validation_episode(domain, self._model.config.size, rng)
                images = episode.images.to(self._model.pixel_mean.device)
                embeddings = self._model(images, episode.way * episode.shot, strength).embeddings
                distances, labels = held_out_distances(embeddings, episode, _SPLITS)
                accuracies.append((distances.argmin(1) == labels).float().mean().item())
                by_class = embeddings.unflatten(0, (-1, episode.way)).cpu().numpy()
                result.episodes.append(EmbeddedEpisode(by_class, episode.shot))
            result.accuracy[domain.name] = fmean(accuracies)
        return result
