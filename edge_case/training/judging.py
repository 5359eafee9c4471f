"""Measure a trained model beside its frozen backbone and its start, for the verdict."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
import torch

from edge_case.evaluation.domains import Domain
from edge_case.evaluation.estimates import LEAST_CHANGE, Estimate, Marks, gains
from edge_case.evaluation.trials import Grid
from edge_case.model import Model
from edge_case.model.frozen import frozen_backbone
from edge_case.model.model import as_batch
from edge_case.runtime import heads
from edge_case.runtime.progress import Progress
from edge_case.training.recipe import TrainingRecipe
from edge_case.training.verdict import Standing, Verdict

_FEWEST_EPISODES = 8
_STREAM = 1
"""Sets these episodes apart from those that chose the checkpoint, which would flatter it."""


def judge(
    model: Model,
    start: Model | None,
    domains: Sequence[Domain],
    recipe: TrainingRecipe,
    progress: Progress,
) -> Verdict:
    """Each model runs with its own defaults. A `start` of None is the frozen backbone."""
    device = model.pixel_mean.device
    rivals = [frozen_backbone(model)] if start is None else [frozen_backbone(model), start]
    models = [model, *(rival.to(device) for rival in rivals)]
    standings = {}
    for position, domain in enumerate(domains):
        marks: list[list[Marks]] = [[] for _ in models]
        result, frozen, began = marks[0], marks[1], marks[-1]
        for number in range(recipe.verdict_episodes):
            progress(f"Judging on {domain.name}, episode {number + 1}", position, len(domains))
            rng = np.random.default_rng([recipe.seed, position, number, _STREAM])
            grid = Grid.draw(domain, rng)
            images = as_batch(grid.pixels(model.config.size)).to(device)
            for own, one in zip(marks, models, strict=True):
                own.append(_marks(one, grid, images))
            if all(_can_tell(gains(result, rival)) for rival in (frozen, began)):
                break
        standings[domain.name] = Standing(
            episodes=len(result),
            result=Estimate.of_marks(result),
            frozen=Estimate.of_marks(frozen),
            start=Estimate.of_marks(began),
            over_frozen=Estimate.of_marks(gains(result, frozen)),
            over_start=Estimate.of_marks(gains(result, began)),
        )
    return Verdict.of(recipe.start, standings)


def _can_tell(episodes: Sequence[Marks]) -> bool:
    """Whether more episodes would not matter: the gain is known to a point, or is far from 0."""
    gain = Estimate.of([fmean(marks.values()) for marks in episodes])
    enough = max(LEAST_CHANGE, abs(gain.mean) / 2)
    return len(episodes) >= _FEWEST_EPISODES and gain.ci95 is not None and gain.ci95 <= enough


@torch.no_grad()
def _marks(model: Model, grid: Grid, images: torch.Tensor) -> Marks:
    """Embedding is nearly all of the cost, so the photos take turns at teaching the head."""
    defaults = model.config.defaults
    embeddings = model(images, grid.way * grid.shot, defaults.strength).embeddings.cpu().numpy()
    rows = embeddings.reshape(-1, grid.way, embeddings.shape[1])
    right = np.zeros(rows.shape[:2])
    for turn in range(len(rows)):
        taught, asked = np.split(np.roll(np.arange(len(rows)), turn), [grid.shot])
        head = heads.FIT[defaults.head](heads.Examples.balanced(rows[taught].swapaxes(0, 1)))
        for row in asked:
            right[row] += [head.scores(one).argmax() == k for k, one in enumerate(rows[row])]
    shares = right.ravel() / (len(rows) - grid.shot)
    return dict(zip(grid.photos, shares.tolist(), strict=True))
