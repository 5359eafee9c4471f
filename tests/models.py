"""The model that most tests use. `python -m tests.models BUNDLE` exports it."""

import sys

import torch

from edge_case.export import export
from edge_case.model import Model, ModelConfig, backbones
from tests.support import SIZE, SMALL


def tiny_model(seed=0, **config):
    """A pretrained MobileNetV3 at a small size, with random CaSE blocks that do change it."""
    torch.manual_seed(seed)
    model = Model(ModelConfig(backbone=SMALL, size=SIZE, **config), backbones.pretrained(SMALL))
    for generator in model.adapter.generators:
        torch.nn.init.normal_(generator.last.weight, std=0.05)
    return model


if __name__ == "__main__":
    export(tiny_model(), sys.argv[1])
