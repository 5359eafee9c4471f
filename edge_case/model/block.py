"""A CaSE block to put into a network of one's own. `export_network` exports such a network."""

import torch
from torch import Tensor, nn

from edge_case.model.adapters.case import GammaGenerator
from edge_case.model.config import AdapterConfig


class CaSE(nn.Module):
    """Scales the channels of (B, C, H, W). A new block changes nothing.

    As with the authors' block, the batch is the context in training mode, and in eval mode the
    gamma of the last context is used again.
    """

    def __init__(
        self,
        channels: int,
        *,
        reduction: int = 64,
        min_units: int = 16,
        standardize: bool = True,
        output: str = "sigmoid",
    ) -> None:
        super().__init__()
        config = AdapterConfig().changed(
            reduction=reduction, min_units=min_units, standardize=standardize, output=output
        )
        self.gamma_generator = GammaGenerator(channels, config)
        self.gamma = torch.tensor(1.0)

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            self.gamma = self.gamma_generator(x.mean((0, 2, 3))[None]).view(1, -1, 1, 1)
        return x * self.gamma
