"""Contextual squeeze-and-excitation (Patacchiola et al., NeurIPS 2022, arXiv 2206.09843)."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn

from edge_case.model.adapters.base import Adapted, Adapter, Pool
from edge_case.model.backbones import Backbone, Site
from edge_case.model.channels import Rescale
from edge_case.model.config import AdapterConfig


class GammaGenerator(nn.Module):
    """From a site's mean over the context (1, C) to its gamma (1, C), between 0 and 2."""

    def __init__(self, channels: int, config: AdapterConfig) -> None:
        super().__init__()
        hidden = max(config.min_units, channels // config.reduction)
        self.standardize = Rescale(channels, centre=True)
        self.first = nn.Linear(channels, hidden)
        self.second = nn.Linear(hidden, hidden)
        self.last = nn.Linear(hidden, channels)
        # Gamma starts at 1, so training starts from the pretrained network.
        nn.init.zeros_(self.last.weight)
        nn.init.zeros_(self.last.bias)

    def forward(self, mean: Tensor) -> Tensor:
        hidden = nn.functional.silu(self.first(self.standardize(mean)))
        hidden = nn.functional.silu(self.second(hidden))
        # An integer here would put a cast outside ExecuTorch 1.5's delegate.
        return 2.0 * torch.sigmoid(self.last(hidden))


class Case(Adapter):
    """A `GammaGenerator` at every site."""

    def __init__(self, sites: Sequence[Site], config: AdapterConfig) -> None:
        super().__init__()
        self.generators = nn.ModuleList(GammaGenerator(site.channels, config) for site in sites)
        ends = list(accumulate((site.channels for site in sites), initial=0))
        self.spans = [slice(start, stop) for start, stop in pairwise(ends)]
        self.gamma_size = self.statistics_size = ends[-1]

    def adapt(self, backbone: Backbone, images: Tensor, pool: Pool, strength: Tensor) -> Adapted:
        gammas: list[Tensor] = []
        means: list[Tensor] = []
        unchanged = 1.0 - strength

        def gate(site: int, mean: Tensor) -> Tensor:
            means.append(mean.flatten(1))
            gamma = self.generators[site](pool(self.spans[site], means[-1]))
            gammas.append(unchanged + strength * gamma)
            return gammas[-1].view(1, -1, 1, 1)

        embeddings = backbone(images, gate)
        return Adapted(torch.cat(gammas, 1), torch.cat(means, 1), embeddings)

    def embed(self, backbone: Backbone, images: Tensor, gammas: Tensor) -> Tensor:
        embeddings: Tensor = backbone(
            images, lambda site, _: gammas[:, self.spans[site]].view(1, -1, 1, 1)
        )
        return embeddings
