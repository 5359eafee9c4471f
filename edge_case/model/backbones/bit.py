"""Sites for Big Transfer (Kolesnikov et al., ECCV 2020), as the CaSE authors placed them.

Each bottleneck has one before its second and its third convolution, and one follows the last ReLU.

BiT standardises each filter to a variance of 1, so a convolution multiplies its input's variance by
its fan-in, and the squares in the next GroupNorm would overflow fp16. Here the filters are divided
by the root of the fan-in, and that GroupNorm's epsilon by the fan-in, which changes no result.
"""

from typing import Any

import torch
from torch import Tensor, nn, relu

from edge_case.model.backbones.base import Modulation, Site, TimmBackbone
from edge_case.model.channels import GroupNorm, spatial_mean

_FILTER_EPSILON = 1e-10  # BiT's own. timm has 1e-8.


class BitBackbone(TimmBackbone):
    """The R50x1 of BiT-S and BiT-M."""

    architectures = ("resnetv2_50x1_bit",)

    def __init__(self, network: Any) -> None:
        super().__init__(network)
        self.stem = nn.Sequential(_conv(network.stem.conv), network.stem.pad, network.stem.pool)
        blocks, source = [], network.stem.conv
        for stage, members in enumerate(network.stages):
            for position, block in enumerate(members.blocks):
                blocks.append(_Block(f"stages.{stage}.{position}", block, source))
                source = block.conv3
        self.blocks = nn.ModuleList(blocks)
        self.norm = _norm(network.norm, source)
        self.embedding_size = self.map_channels = network.num_features
        self.sites = [site for block in blocks for site in block.sites]
        self.sites.append(Site("head", self.embedding_size))

    def maps(self, images: Tensor, modulation: Modulation) -> Tensor:
        x: Tensor = self.stem(images)
        for block in self.blocks:
            x = block(x, modulation)
        return x

    def last_maps(self, images: Tensor, modulation: Modulation) -> Tensor:
        return relu(modulation.film("head", self.norm(self.maps(images, modulation))))

    def pool(self, last_maps: Tensor, modulation: Modulation) -> Tensor:
        return modulation.gate("head", spatial_mean(last_maps))


class _Block(nn.Module):
    """A pre-activation bottleneck, whose input has the scale of the convolution `source`."""

    def __init__(self, name: str, block: Any, source: nn.Conv2d) -> None:
        super().__init__()
        self.norm = _norm(block.norm1, source)
        self.first = nn.Sequential(_conv(block.conv1), _norm(block.norm2, block.conv1))
        self.second = nn.Sequential(_conv(block.conv2), _norm(block.norm3, block.conv2))
        self.third = _conv(block.conv3)
        self.shortcut = _conv(block.downsample.conv, block.conv3) if block.downsample else None
        self.sites = (
            Site(f"{name}.norm2", block.conv1.out_channels),
            Site(f"{name}.norm3", block.conv2.out_channels),
        )

    def forward(self, x: Tensor, modulation: Modulation) -> Tensor:
        y = relu(self.norm(x))
        shortcut = x if self.shortcut is None else self.shortcut(y)
        for site, layer in zip(self.sites, (self.first, self.second), strict=True):
            y = modulation.around(site.name, relu, layer(y))
        output: Tensor = self.third(y) + shortcut
        return output


def _conv(conv: Any, added_to: nn.Conv2d | None = None) -> nn.Conv2d:
    """A plain convolution with the standardised filters. The terms of a sum share one scale."""
    variance, mean = torch.var_mean(conv.weight, (1, 2, 3), correction=0, keepdim=True)
    scale = torch.rsqrt((variance + _FILTER_EPSILON) * _fan_in(added_to or conv))
    geometry = (conv.in_channels, conv.out_channels, conv.kernel_size, conv.stride, conv.padding)
    plain = nn.Conv2d(*geometry, bias=False, device="meta")
    plain.weight = nn.Parameter((conv.weight - mean) * scale)
    return plain


def _norm(norm: nn.GroupNorm, source: nn.Conv2d) -> GroupNorm:
    ours = GroupNorm(norm.num_groups, norm.num_channels, norm.eps / _fan_in(source))
    ours.load_state_dict(
        {name: tensor.view(1, -1, 1, 1) for name, tensor in norm.state_dict().items()}
    )
    return ours


def _fan_in(conv: nn.Conv2d) -> int:
    return conv.weight[0].numel()
