"""An adapter turns statistics of the context into one vector that modulates the backbone."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor, nn

from edge_case.model.backbones import Backbone

Pool = Callable[[slice, Tensor], Tensor]
"""From a span of the site means, and each image's values for it (B, C), to the context's (1, C).

It is all that differs between whole-batch adaptation, where it is a mean over the batch, and the
streaming context graph, where it blends one photo into the mean so far.
"""


class Adapted(NamedTuple):
    """What a batch of B images gives."""

    gammas: Tensor
    """(1, G)"""
    site_means: Tensor
    """(B, S): each image's own statistics."""
    embeddings: Tensor
    """(B, D), under `gammas`."""


class Adapter(nn.Module, ABC):
    """The trained part of a model. It holds no state of any task."""

    gamma_size: int
    statistics_size: int

    @abstractmethod
    def adapt(self, backbone: Backbone, images: Tensor, pool: Pool, strength: Tensor) -> Adapted:
        """Generate the gammas from pooled statistics, and embed `images` under them."""

    @abstractmethod
    def embed(self, backbone: Backbone, images: Tensor, gammas: Tensor) -> Tensor:
        """Embed `images` under gammas that were generated earlier."""
