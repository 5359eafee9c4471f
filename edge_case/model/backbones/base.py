"""What an adapter needs from a backbone: sites whose channels it can scale."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor, nn

Gate = Callable[[int, Tensor], Tensor]
"""From a site's index and its input's spatial mean (B, C, 1, 1) to its gamma (1 or B, C, 1, 1)."""


class Site(NamedTuple):
    """A place in the backbone where `channels` channels are modulated."""

    name: str
    channels: int


class Backbone(nn.Module, ABC):
    """A frozen network that asks a `Gate` for the gamma of each site, once and in order."""

    sites: list[Site]
    embedding_size: int

    @abstractmethod
    def forward(self, images: Tensor, gate: Gate) -> Tensor:
        """From normalised images (B, 3, H, W) to embeddings (B, D)."""


def spatial_mean(x: Tensor) -> Tensor:
    """(B, C, H, W) to (B, C, 1, 1). XNNPACK takes a mean only with `keepdim`."""
    return x.mean((2, 3), keepdim=True)
