"""Sum up photos of empty rooms in a few vectors, which travel with the model."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from edge_case.model.model import Model, as_batch
from edge_case.runtime.adaptation.sample import SAMPLE_SIZE
from edge_case.runtime.heads.examples import spaced
from edge_case.runtime.photos.photo import Photo, load_pixels

_MOST_ROOMS = 200
_EMBEDDINGS = 8
_ROUNDS = 30


@torch.no_grad()
def fit_background(model: Model, rooms: Sequence[Photo]) -> dict[str, Tensor]:
    """The tensors of `edge_case.runtime.bundles.background`."""
    pixels = [load_pixels(room, model.config.size) for room in spaced(rooms, _MOST_ROOMS)]
    device, strength = model.pixel_mean.device, model.config.defaults.strength
    gammas = model(as_batch(spaced(pixels, SAMPLE_SIZE)).to(device), strength=strength).gammas
    embeddings = torch.cat([model.embed(as_batch([one]).to(device), gammas) for one in pixels])
    return {"embeddings": _cluster_means(embeddings.cpu(), _EMBEDDINGS)}


def _cluster_means(vectors: Tensor, most: int) -> Tensor:
    """k-means of `vectors` at length 1, started from some at even steps."""
    units = nn.functional.normalize(vectors, dim=1)
    means = units[spaced(range(len(units)), most)]
    for _ in range(_ROUNDS):
        nearest = torch.cdist(units, means).argmin(1)
        means = torch.stack([units[nearest == cluster].mean(0) for cluster in nearest.unique()])
    return means
