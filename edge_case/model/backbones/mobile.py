"""Sites for timm's EfficientNets and MobileNets, which are made of the same blocks.

As in the CaSE paper, there is a site after the stem, one after the last convolution, and one in
each block: at its depthwise convolution or, where it has none, at its widest.

The maps are the last linear projection's output. MobileNets follow it with a block that only widens
it, and that block is left to `last_maps`.
"""

from itertools import islice
from typing import Any

from timm.models import MobileNetV3
from torch import Tensor, nn

from edge_case.model.backbones import timm_private as timm_blocks
from edge_case.model.backbones.base import Modulation, Site, TimmBackbone, folded
from edge_case.model.channels import spatial_mean


def _variants(prefix: str, suffixes: str) -> list[str]:
    return [f"{prefix}_{suffix}" for suffix in suffixes.split()]


class MobileBackbone(TimmBackbone):
    """An EfficientNet, a MobileNetV3 or a convolutional MobileNetV4."""

    architectures = (
        *_variants("efficientnet", "b0 b1 b2 b3 b4 b5 es em el lite0"),
        *_variants("efficientnetv2_rw", "t s m"),
        *_variants("tf_efficientnet", "b0 b1 b2 b3 b4 b5 b6 b7 lite0 lite1 lite2 lite3 lite4"),
        *_variants("tf_efficientnetv2", "b0 b1 b2 b3 s m l"),
        *_variants("mobilenetv3", "small_050 small_075 small_100 large_100 large_150d rw"),
        *_variants("tf_mobilenetv3_small", "075 100 minimal_100"),
        *_variants("tf_mobilenetv3_large", "075 100 minimal_100"),
        *_variants("mobilenetv4_conv", "small_050 small medium large"),
    )

    def __init__(self, network: Any) -> None:
        super().__init__(network)
        blocks = [Block("stem", [_layer(network.conv_stem, network.bn1)])]
        for stage, members in enumerate(network.blocks):
            blocks += [_wrap(f"blocks.{stage}.{n}", block) for n, block in enumerate(members)]
        self.blocks = nn.ModuleList(blocks)
        projecting = [n for n, block in enumerate(blocks) if block.projection() is not None]
        last = max(projecting, default=len(blocks) - 1)
        self.map_depth, self.map_channels = last + 1, blocks[last].out_channels
        self.pools_before_head = isinstance(network, MobileNetV3)
        norm = network.norm_head if self.pools_before_head else network.bn2
        self.head = (
            nn.Sequential(network.conv_head, network.act2)
            if isinstance(norm, nn.Identity)
            else _layer(network.conv_head, norm)
        )
        self.embedding_size = network.conv_head.out_channels
        self.sites = [*(block.site for block in blocks), Site("head", self.embedding_size)]

    def maps(self, images: Tensor, modulation: Modulation) -> Tensor:
        x = images
        for block in islice(self.blocks, self.map_depth):
            x = block(x, modulation)
        return x

    def last_maps(self, images: Tensor, modulation: Modulation) -> Tensor:
        x = images
        for block in self.blocks:
            x = block(x, modulation)
        return x if self.pools_before_head else self._head(x, modulation)

    def pool(self, last_maps: Tensor, modulation: Modulation) -> Tensor:
        x = spatial_mean(last_maps)
        # A gamma commutes with the pool, so the last site scales one value a channel.
        return modulation.gate("head", self._head(x, modulation) if self.pools_before_head else x)

    def _head(self, x: Tensor, modulation: Modulation) -> Tensor:
        conv, activation = self.head
        features: Tensor = activation(modulation.film("head", conv(x)))
        return features


class Block(nn.Module):
    """Convolutions up to a site, the site, then any squeeze-and-excitation and projection."""

    def __init__(
        self,
        name: str,
        before: list[nn.Sequential],
        se: nn.Module | None = None,
        after: nn.Module | None = None,
        residual: bool = False,
    ) -> None:
        super().__init__()
        *earlier, (conv, self.activation) = before
        self.before = nn.Sequential(*earlier, conv)
        self.site = Site(name, len(conv.get_parameter("weight")))
        self.excite = (
            nn.Sequential(se.conv_reduce, se.act1, se.conv_expand, _gate(se))
            if isinstance(se, timm_blocks.SqueezeExcite)
            else None
        )
        self.after = after or nn.Identity()
        self.residual = residual

    @property
    def out_channels(self) -> int:
        projection = self.projection()
        return self.site.channels if projection is None else len(projection.weight)

    def up_to_site(self) -> list[tuple[Any, nn.Module]]:
        """Each convolution before the site, with its activation."""
        *earlier, last = self.before
        pairs = [(conv, activation) for conv, activation in map(nn.Module.children, earlier)]
        return [*pairs, (last, self.activation)]

    def projection(self) -> Any:
        """The convolution after the site, or None."""
        return next(self.after.children(), None)

    def forward(self, x: Tensor, modulation: Modulation) -> Tensor:
        site = self.site.name
        y = self.activation(modulation.film(site, self.before(x)))
        if self.excite is None:
            y = modulation.gate(site, y)
        elif site in modulation.gates:
            # se(gamma * y) is y * gamma * excite(gamma * mean): one pool, one full-size multiply.
            mean = spatial_mean(y)
            gamma = modulation.gates[site](mean)
            y = y * (gamma * self.excite(mean * gamma))
        else:
            y = y * self.excite(spatial_mean(y))
        output: Tensor = self.after(y)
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


def _wrap(name: str, block: Any) -> Block:
    match block:
        case timm_blocks.ConvBnAct():
            return Block(name, [_layer(block.conv, block.bn1)], residual=block.has_skip)
        case timm_blocks.DepthwiseSeparableConv():
            pairs = [(block.conv_dw, block.bn1), (block.conv_pw, block.bn2)]
        case timm_blocks.EdgeResidual():
            pairs = [(block.conv_exp, block.bn1), (block.conv_pwl, block.bn2)]
        case timm_blocks.UniversalInvertedResidual():
            parts = (block.dw_start, block.pw_exp, block.dw_mid, block.pw_proj)
            pairs = [(part.conv, part.bn) for part in parts if not isinstance(part, nn.Identity)]
        case _:
            convs = (block.conv_pw, block.conv_dw, block.conv_pwl)
            pairs = list(zip(convs, (block.bn1, block.bn2, block.bn3), strict=True))
    *before, after = (_layer(*pair) for pair in pairs)
    return Block(name, before, block.se, after, block.has_skip)


def _layer(conv: nn.Conv2d, norm_and_activation: Any) -> nn.Sequential:
    return nn.Sequential(folded(conv, norm_and_activation), norm_and_activation.act)
