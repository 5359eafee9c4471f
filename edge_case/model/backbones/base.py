"""What an adapter needs from a backbone: sites whose channels it can modulate."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import timm
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from edge_case.model.channels import central_max, spatial_mean
from edge_case.runtime.errors import InvalidInput

Gate = Callable[[Tensor], Tensor]
"""From the spatial mean of a site's input (B, C, 1, 1) to its gamma (1 or B, C, 1, 1)."""

Normalization = tuple[tuple[float, ...], tuple[float, ...]]
"""The mean and standard deviation of RGB in 0..1 that a backbone was trained with."""


class Site(NamedTuple):
    """A place in the backbone where `channels` channels are modulated."""

    name: str
    channels: int


@dataclass(frozen=True)
class Modulation:
    """What an adapter does at each site, by name. A site that it does not name is left alone."""

    films: Mapping[str, tuple[Tensor, Tensor]] = field(default_factory=dict)
    """A scale and a shift, each (1, C, 1, 1), for before the site's activation."""
    gates: Mapping[str, Gate] = field(default_factory=dict)
    """For after it."""

    def film(self, site: str, x: Tensor) -> Tensor:
        """`x`, scaled and shifted."""
        if site not in self.films:
            return x
        scale, shift = self.films[site]
        return x * scale + shift

    def gate(self, site: str, x: Tensor) -> Tensor:
        """`x`, times the gamma that its mean gives."""
        return x * self.gates[site](spatial_mean(x)) if site in self.gates else x

    def around(self, site: str, activation: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
        """A whole site."""
        return self.gate(site, activation(self.film(site, x)))


class Backbone(nn.Module, ABC):
    """A frozen network that passes through each of its sites once, in order."""

    sites: list[Site]
    embedding_size: int
    map_channels: int | None = None
    """Those of `maps`, or None for a network that gives no maps."""
    normalization: Normalization

    def maps(self, images: Tensor, modulation: Modulation) -> Tensor:
        """From normalised images (B, 3, H, W) to the last block's output (B, C, h, w)."""
        raise InvalidInput("This network gives one embedding for a photo, and no feature maps.")

    @abstractmethod
    def pooled(self, images: Tensor, modulation: Modulation) -> Tensor:
        """From normalised images (B, 3, H, W) to features (B, D, 1, 1)."""

    def add_pooled_site(self) -> None:
        """One more site, on the embedding itself."""
        self.sites.append(Site("pool", self.embedding_size))

    def forward(self, images: Tensor, modulation: Modulation) -> Tensor:
        """Embeddings (B, D)."""
        return modulation.around("pool", lambda x: x, self.pooled(images, modulation)).flatten(1)


class MapBackbone(Backbone):
    """One that pools maps for its features. Finding needs such a backbone."""

    map_channels: int

    @abstractmethod
    def maps(self, images: Tensor, modulation: Modulation) -> Tensor: ...

    def last_maps(self, images: Tensor, modulation: Modulation) -> Tensor:
        """Those that are pooled, for a network that has more layers after its `maps`."""
        return self.maps(images, modulation)

    def pool(self, last_maps: Tensor, modulation: Modulation) -> Tensor:
        """The rest of the network: from maps (B, M, h, w) to features (B, D, 1, 1)."""
        return spatial_mean(last_maps)

    def pooled(self, images: Tensor, modulation: Modulation) -> Tensor:
        return self.pool(self.last_maps(images, modulation), modulation)


class Watched(Backbone):
    """Stands in for `inner` during one run, and keeps the `maxima` (B, M) of its last maps."""

    maxima: Tensor

    def __init__(self, inner: MapBackbone) -> None:
        super().__init__()
        self.inner, self.sites = inner, inner.sites

    def pooled(self, images: Tensor, modulation: Modulation) -> Tensor:
        last_maps = self.inner.last_maps(images, modulation)
        self.maxima = central_max(last_maps).flatten(1)
        return self.inner.pool(last_maps, modulation)


class TimmBackbone(MapBackbone):
    """A family of timm's networks. It runs timm's own layers, with sites between them."""

    architectures: ClassVar[tuple[str, ...]]

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.normalization = network.pretrained_cfg["mean"], network.pretrained_cfg["std"]

    @staticmethod
    def timm_name(name: str) -> str:
        """What timm calls the network that `name` is made from."""
        return name

    @classmethod
    def create(cls, name: str, **options: object) -> Any:
        """The network as timm has it, without its classifier."""
        return timm.create_model(cls.timm_name(name), num_classes=0, **options)


def folded(conv: nn.Conv2d, norm: Any) -> nn.Conv2d:
    """One convolution that does the work of `conv` and the BatchNorm after it."""
    return fuse_conv_bn_eval(conv, norm)
