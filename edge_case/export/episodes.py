"""Episodes of the user's photos, and what the PyTorch model makes of them."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from edge_case.evaluation import calibration
from edge_case.evaluation.calibration import EmbeddedEpisode
from edge_case.evaluation.domains import Domain
from edge_case.evaluation.trials import Grid
from edge_case.model.model import Model, as_batch
from edge_case.runtime.bundles.settings import Defaults
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.photos import folders


def draw(domains: Sequence[Domain], count: int, seed: int) -> list[Grid]:
    """At least `count` episodes, as many for each domain."""
    rng, rounds = np.random.default_rng(seed), math.ceil(count / len(domains))
    return [Grid.draw(domain, rng) for domain in list(domains) * rounds]


@torch.no_grad()
def embed(model: Model, episode: Grid) -> EmbeddedEpisode:
    """`episode`, under the gammas of its whole context."""
    images, count = as_batch(episode.pixels(model.config.size)), episode.way * episode.shot
    embeddings = model(images, count, model.config.defaults.strength).embeddings
    if not embeddings.isfinite().all():
        raise InvalidInput(
            f"The model's embeddings of photos such as {episode.photos[0]} are not all finite."
        )
    return EmbeddedEpisode(embeddings.unflatten(0, (-1, episode.way)).numpy(), episode.shot)


def fitted_defaults(model: Model, data: Path, count: int) -> Defaults:
    """`model`'s defaults, calibrated on `count` episodes if `data` has the photos for any."""
    domains = [
        Domain(name, usable)
        for name, classes in folders.read_domains(data).items()
        if len(usable := [photos for photos in classes.values() if len(photos) > 1]) > 1
    ]
    if not domains:  # Such photos are still enough to check parity on.
        return model.config.defaults
    episodes = [embed(model, episode) for episode in draw(domains, count, seed=0)]
    return calibration.calibrated(model.config.defaults, episodes)
