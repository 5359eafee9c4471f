"""Sum up photos of empty rooms in a few vectors, which travel with the model."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from edge_case.model.model import Model, as_batch
from edge_case.runtime.adaptation.sample import SAMPLE_SIZE
from edge_case.runtime.heads.examples import spaced
from edge_case.runtime.photos.frame import squashed
from edge_case.runtime.photos.photo import Photo, load_frame, load_pixels

_MOST_ROOMS = 200
_EMBEDDINGS = 24
_CELLS = 64
_ROUNDS = 30


@torch.no_grad()
def fit_background(model: Model, rooms: Sequence[Photo]) -> dict[str, Tensor]:
    """The tensors of `edge_case.runtime.bundles.background`."""
    rooms = spaced(rooms, _MOST_ROOMS)
    pixels = [load_pixels(room, model.config.size) for room in rooms]
    device, strength = model.pixel_mean.device, model.config.defaults.strength
    gammas = model(as_batch(spaced(pixels, SAMPLE_SIZE)).to(device), strength=strength).gammas
    embeddings = torch.cat([model.embed(as_batch([one]).to(device), gammas) for one in pixels])
    background = {"embeddings": _cluster_means(embeddings.cpu(), _EMBEDDINGS)}
    if model.backbone.map_channels is not None:
        size = model.config.frame_size
        frames = (as_batch([squashed(load_frame(room, size), size)]).to(device) for room in rooms)
        cells = torch.cat([model.cells(frame)[0].flatten(1).T for frame in frames])
        background["cells"] = nn.functional.normalize(_cluster_means(cells.cpu(), _CELLS), dim=1)
    return background


def _cluster_means(vectors: Tensor, most: int) -> Tensor:
    """k-means of `vectors` at length 1, started from some at even steps."""
    units = nn.functional.normalize(vectors, dim=1)
    means = units[spaced(range(len(units)), most)]
    for _ in range(_ROUNDS):
        nearest = torch.cdist(units, means).argmin(1)
        means = torch.stack([units[nearest == cluster].mean(0) for cluster in nearest.unique()])
    return means
