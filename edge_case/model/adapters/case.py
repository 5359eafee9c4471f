"""Contextual squeeze-and-excitation (Patacchiola et al., NeurIPS 2022, arXiv 2206.09843)."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from edge_case.model.adapters.base import Adapted, Adapter, Pool
from edge_case.model.backbones import Backbone, Modulation, Site
from edge_case.model.channels import Rescale
from edge_case.model.config import AdapterConfig


class GammaGenerator(nn.Module):
    """From a site's mean (B, C) to its gamma (B, C): between 0 and 2, unless it is linear."""

    def __init__(self, channels: int, config: AdapterConfig) -> None:
        super().__init__()
        hidden = max(config.min_units, channels // config.reduction)
        self.is_linear = config.output == "linear"
        self.standardize = Rescale(channels, centre=True) if config.standardize else nn.Identity()
        self.first = nn.Linear(channels, hidden)
        self.second = nn.Linear(hidden, hidden)
        self.last = nn.Linear(hidden, channels)
        # Gamma starts at 1, so training starts from the pretrained network.
        nn.init.zeros_(self.last.weight)
        nn.init.constant_(self.last.bias, 1 if self.is_linear else 0)

    def forward(self, mean: Tensor) -> Tensor:
        hidden = nn.functional.silu(self.first(self.standardize(mean)))
        output: Tensor = self.last(nn.functional.silu(self.second(hidden)))
        # An integer here would put a cast outside ExecuTorch 1.5's delegate.
        return output if self.is_linear else 2.0 * torch.sigmoid(output)


class Case(Adapter):
    """A `GammaGenerator` at every site, fed with the site's mean over the context."""

    options = ("skip", "reduction", "min_units", "standardize", "output")

    def __init__(
        self, sites: Sequence[Site], config: AdapterConfig, generators: Iterable[nn.Module] = ()
    ) -> None:
        super().__init__(sites, config)
        self.generators = nn.ModuleList(
            generators or (GammaGenerator(site.channels, config) for site in sites)
        )
        self.statistics_size = self.gamma_size

    def adapt(self, backbone: Backbone, images: Tensor, pool: Pool, strength: Tensor) -> Adapted:
        gammas: list[Tensor] = []
        means: list[Tensor] = []
        unchanged = 1.0 - strength

        def gate(index: int, mean: Tensor) -> Tensor:
            means.append(mean.flatten(1))
            gamma = self.generators[index](pool(self.spans[index], means[-1]))
            gammas.append(unchanged + strength * gamma)
            return gammas[-1].view(1, -1, 1, 1)

        embeddings = backbone(images, self._modulation(gate))
        return Adapted(torch.cat(gammas, 1), torch.cat(means, 1), embeddings)

    def embed(self, backbone: Backbone, images: Tensor, gammas: Tensor) -> Tensor:
        def gate(index: int, mean: Tensor) -> Tensor:
            return gammas[:, self.spans[index]].view(1, -1, 1, 1)

        embeddings: Tensor = backbone(images, self._modulation(gate))
        return embeddings

    def _modulation(self, gate: Callable[[int, Tensor], Tensor]) -> Modulation:
        return Modulation(gates={site.name: partial(gate, n) for n, site in enumerate(self.sites)})
