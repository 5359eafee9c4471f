"""Squeeze-and-excitation (Hu et al., CVPR 2018): CaSE's blocks, fed with each photo's own mean."""

from collections.abc import Sequence
from functools import partial

from torch import Tensor, nn

from edge_case.model.adapters.case import GammaGenerator
from edge_case.model.adapters.none import NoAdapter
from edge_case.model.backbones import Backbone, Modulation, Site
from edge_case.model.config import AdapterConfig


class SqueezeExcite(NoAdapter):
    """It ignores the context too, so its blocks run in the inference graph."""

    options = ("skip", "reduction", "min_units", "output")

    def __init__(self, sites: Sequence[Site], config: AdapterConfig) -> None:
        super().__init__(sites, config)
        plain = config.changed(standardize=False)
        self.generators = nn.ModuleList(GammaGenerator(site.channels, plain) for site in sites)

    def embed(self, backbone: Backbone, images: Tensor, gammas: Tensor) -> Tensor:
        strength, unchanged = gammas, 1.0 - gammas

        def gate(generator: nn.Module, mean: Tensor) -> Tensor:
            gamma: Tensor = unchanged + strength * generator(mean.flatten(1))
            return gamma.view(mean.shape)

        gates = {
            site.name: partial(gate, generator)
            for site, generator in zip(self.sites, self.generators, strict=True)
        }
        embeddings: Tensor = backbone(images, Modulation(gates=gates))
        return embeddings
