"""The other ways to learn a few classes from a few photos."""

import copy
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import timm
import torch
from torch import Tensor, nn

from benchmarks.bare import SIZE, bare_forward, pretrained
from edge_case.model import load_model
from edge_case.model.model import as_batch
from edge_case.runtime import heads
from edge_case.runtime.bundles.settings import HeadName
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import as_planes
from edge_case.runtime.photos.photo import Photo, load_pixels

Classes = Mapping[str, Sequence[Photo]]
"""Each label's photos, the same number for each."""
Predict = Callable[[Photo], str]
Learn = Callable[[Classes], Predict]

_STEPS, _LOGIT_SCALE = 8, 10


def embedder(name: str, threads: int) -> Callable[[Photo], Floats]:
    """A frozen backbone on ONNX Runtime. Its embeddings are scaled as the built-in models' are."""
    forward, (mean, std) = bare_forward(name, "onnx", threads), _normalization(name)

    def embed(photo: Photo) -> Floats:
        [features] = forward((as_planes(load_pixels(photo, SIZE)) - mean) / std)
        scaled: Floats = heads.unit(features) * np.float32(len(features) ** 0.5)
        return scaled

    return embed


def frozen(embed: Callable[[Photo], Floats], head: HeadName, classes: Classes) -> Predict:
    """A head on a frozen embedder."""
    labels = list(classes)
    fitted = _fit(np.array([list(map(embed, photos)) for photos in classes.values()]), head)
    return lambda photo: labels[fitted.scores(embed(photo)).argmax()]


def fine_tuned(name: str, rate: float, classes: Classes) -> Predict:
    """Adam on the whole backbone and on a cosine head that starts at the class means."""
    network = copy.deepcopy(_network(name)).to(memory_format=torch.channels_last)
    labels, images = list(classes), _batch(name, _photos(classes))
    targets = torch.arange(len(labels)).repeat_interleave(len(images) // len(labels))
    features = network(images)
    head = nn.Parameter(features.detach().unflatten(0, (len(labels), -1)).mean(1))
    optimizer = torch.optim.Adam([head, *network.parameters()], rate)

    def logits(features: Tensor) -> Tensor:
        return _LOGIT_SCALE * torch.cosine_similarity(features[:, None], head, 2)

    for step in range(_STEPS):
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(logits(network(images) if step else features), targets)
        loss.backward()
        optimizer.step()

    @torch.no_grad()
    def predict(photo: Photo) -> str:
        return labels[int(logits(network(_batch(name, [photo]))).argmax())]

    return predict


class PublishedWay:
    """Whole-batch CaSE in eager PyTorch, on timm's network as it is, with the linear head."""

    def __init__(self, model: str) -> None:
        ours = load_model(model)
        self._name, self._network = ours.config.backbone, pretrained(ours.config.backbone)
        generators = ours.adapter.get_submodule("generators").children()
        modules = dict(zip(ours.backbone.sites, _site_modules(self._network), strict=True))
        for site, generator in zip(ours.adapter.sites, generators, strict=True):
            modules[site].register_forward_hook(functools.partial(_excite, generator))

    @torch.no_grad()
    def adapt(self, classes: Classes) -> heads.Head:
        """The fitted head."""
        embeddings = self._network(_batch(self._name, _photos(classes)).contiguous())
        return _fit(embeddings.unflatten(0, (len(classes), -1)).numpy(), "linear")


def _site_modules(network: Any) -> list[nn.Module]:
    blocks = [block for stage in network.blocks for block in stage]
    inner = [block.bn2 if hasattr(block, "conv_pwl") else block.bn1 for block in blocks]
    return [network.bn1, *inner, network.act2 if hasattr(network, "act2") else network.bn2]


def _excite(generator: nn.Module, module: nn.Module, inputs: object, x: Tensor) -> Tensor:
    gamma: Tensor = generator(x.mean((0, 2, 3))[None])
    return x * gamma[..., None, None]


def _fit(embeddings: Floats, head: HeadName) -> heads.Head:
    return heads.FIT[head](heads.Examples.balanced(embeddings))


def _photos(classes: Classes) -> list[Photo]:
    return [photo for photos in classes.values() for photo in photos]


def _batch(name: str, photos: Sequence[Photo]) -> Tensor:
    mean, std = map(torch.tensor, _normalization(name))
    return (as_batch([load_pixels(photo, SIZE) for photo in photos]) - mean) / std


def _normalization(name: str) -> tuple[Floats, Floats]:
    config = timm.get_pretrained_cfg(name)
    mean, std = 255 * np.array([config.mean, config.std], np.float32).reshape(2, 1, 3, 1, 1)
    return mean, std


_network = functools.cache(pretrained)
