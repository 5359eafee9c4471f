"""An adapter turns statistics of the context into one vector that modulates the backbone."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from edge_case.model.backbones import Backbone, Site
from edge_case.model.config import AdapterConfig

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
    """Each context image's own statistics, S of them."""
    embeddings: Tensor
    """(B, D), under `gammas`."""


class Adapter(nn.Module, ABC):
    """The trained part of a model. It holds no state of any task."""

    options: ClassVar[tuple[str, ...]] = ()
    """The keys of `AdapterConfig` that it reads."""
    uses_context: ClassVar[bool] = True
    """If not, a second pass over the photos would change nothing."""

    statistics_size: int
    neutral: Tensor
    """(1, G): the gammas that training is drawn toward."""

    def __init__(self, sites: Sequence[Site], config: AdapterConfig) -> None:
        super().__init__()
        self.sites = list(sites)
        """Those that it modulates."""
        self.layout = self.spans_for(self.sites)
        ends = list(accumulate((span.channels for span in self.layout), initial=0))
        self.spans = [slice(start, stop) for start, stop in pairwise(ends)]
        self.gamma_size = ends[-1]
        self.register_buffer("neutral", torch.ones(1, self.gamma_size), persistent=False)

    @staticmethod
    def spans_for(sites: list[Site]) -> list[Site]:
        """What the gammas consist of, in order."""
        return sites

    @abstractmethod
    def adapt(self, backbone: Backbone, images: Tensor, pool: Pool, strength: Tensor) -> Adapted:
        """Generate the gammas from pooled statistics, and embed `images` under them."""

    @abstractmethod
    def embed(self, backbone: Backbone, images: Tensor, gammas: Tensor) -> Tensor:
        """Embed `images` under gammas that were generated earlier."""

    def pace(self, name: str) -> float:
        """The share of the learning rate that the parameter `name` takes."""
        return 1.0

    def penalty(self) -> Tensor | float:
        """The adapter's own term of the training loss."""
        return 0.0

    def domain_logits(self, statistics: Tensor) -> Tensor | None:
        """From a context's statistics (1, S), the training domain that it is of, if it guesses."""
        return None

    def fold(self) -> None:
        """Compute once whatever no task changes. The adapter can then only be run."""
