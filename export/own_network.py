"""Export a network of your own, with CaSE blocks in it: python export/own_network.py BUNDLE"""

import sys

import torch
from torch import Tensor, nn

from edge_case.export import ExportRecipe, export_network
from edge_case.model import CaSE


class Network(nn.Module):
    """Any module from images (B, 3, H, W) to embeddings (B, D) that calls each block once."""

    def __init__(self) -> None:
        super().__init__()
        self.early = nn.Sequential(nn.Conv2d(3, 32, 5, stride=4), nn.ReLU(), CaSE(32))
        # The CaSE authors' own block would do here as well.
        self.late = nn.Sequential(nn.Conv2d(32, 64, 3, stride=2), nn.ReLU(), CaSE(64))

    def forward(self, images: Tensor) -> Tensor:
        features: Tensor = self.late(self.early(images))
        return features.mean((2, 3), keepdim=True).flatten(1)


network = Network()
with torch.no_grad():  # Random weights stand in for your trained ones.
    for parameter in network.parameters():
        parameter.normal_(std=0.1)

manifest = export_network(network, sys.argv[1], ExportRecipe(to=("onnx",), size=96))
print(f"Exported the sites {', '.join(site.name for site in manifest.model.sites)}")
