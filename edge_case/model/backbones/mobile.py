"""Sites for timm's EfficientNet and MobileNetV3, which are made of the same blocks.

As in the CaSE paper, there is a site after the stem, one in each block, and one after the last
convolution. The layers are timm's own, with each BatchNorm folded into its convolution.
"""

from typing import Any

from timm.models import MobileNetV3
from timm.models._efficientnet_blocks import ConvBnAct, InvertedResidual, SqueezeExcite
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from edge_case.model.backbones.base import Backbone, Gate, Site, spatial_mean


class MobileBackbone(Backbone):
    """An EfficientNet or a MobileNetV3."""

    def __init__(self, network: Any, *, pooled_site: bool) -> None:
        super().__init__()
        blocks = {"stem": _Block([_fold(network.conv_stem, network.bn1)])}
        for stage, members in enumerate(network.blocks):
            for position, block in enumerate(members):
                blocks[f"blocks.{stage}.{position}"] = _wrap(block)
        self.blocks = nn.ModuleList(blocks.values())
        self.pools_before_head = isinstance(network, MobileNetV3)
        self.head = (
            nn.Sequential(network.conv_head, network.act2)
            if self.pools_before_head
            else _fold(network.conv_head, network.bn2)
        )
        self.embedding_size = network.conv_head.out_channels
        self.sites = [Site(name, block.channels) for name, block in blocks.items()]
        self.sites.append(Site("head", self.embedding_size))
        if pooled_site:
            self.sites.append(Site("pool", self.embedding_size))

    def forward(self, images: Tensor, gate: Gate) -> Tensor:
        x = images
        for site, block in enumerate(self.blocks):
            x = block(x, gate, site)
        # A gamma commutes with the pool, so the last sites scale one value a channel.
        x = self.head(spatial_mean(x)) if self.pools_before_head else spatial_mean(self.head(x))
        for site in range(len(self.blocks), len(self.sites)):
            x = x * gate(site, x)
        return x.flatten(1)


class _Block(nn.Module):
    """Convolutions up to a site, the site, then any squeeze-and-excitation and projection."""

    def __init__(
        self,
        before: list[nn.Sequential],
        se: nn.Module | None = None,
        after: nn.Module | None = None,
        residual: bool = False,
    ) -> None:
        super().__init__()
        self.before = nn.Sequential(*before)
        self.channels = before[-1].get_parameter("0.weight").shape[0]
        self.excite = (
            nn.Sequential(se.conv_reduce, se.act1, se.conv_expand, _gate(se))
            if isinstance(se, SqueezeExcite)
            else None
        )
        self.after = after or nn.Identity()
        self.residual = residual

    def forward(self, x: Tensor, gate: Gate, site: int) -> Tensor:
        y = self.before(x)
        mean = spatial_mean(y)
        scale = gate(site, mean)
        if self.excite is not None:
            # se(gamma * y) is y * gamma * excite(gamma * mean): one pool, one full-size multiply.
            scale = scale * self.excite(scale * mean)
        output: Tensor = self.after(y * scale)
        return x + output if self.residual else output


class _HardSigmoid(nn.Module):
    """`nn.Hardsigmoid`, spelt out.

    Core ML's own is x / 6 + 1 / 2, which in fp16 does not reach 0 at -3. Closed gates then leak,
    and move the embedding by a tenth. ExecuTorch 1.5's has integers, whose casts XNNPACK omits.
    """

    def forward(self, x: Tensor) -> Tensor:
        return (x + 3.0).clamp(0.0, 6.0) / 6.0


def _gate(se: Any) -> nn.Module:
    return _HardSigmoid() if isinstance(se.gate, nn.Hardsigmoid) else se.gate


def _wrap(block: Any) -> _Block:
    if isinstance(block, ConvBnAct):
        return _Block([_fold(block.conv, block.bn1)], residual=block.has_skip)
    if isinstance(block, InvertedResidual):
        before = [_fold(block.conv_pw, block.bn1), _fold(block.conv_dw, block.bn2)]
        return _Block(before, block.se, _fold(block.conv_pwl, block.bn3), block.has_skip)
    before = [_fold(block.conv_dw, block.bn1)]
    return _Block(before, block.se, _fold(block.conv_pw, block.bn2), block.has_skip)


def _fold(conv: nn.Conv2d, norm_and_activation: Any) -> nn.Sequential:
    return nn.Sequential(fuse_conv_bn_eval(conv, norm_and_activation), norm_and_activation.act)
