"""All that the backbones need of timm's private names. 1.0 has these blocks under no other."""

from timm.models._efficientnet_blocks import (
    ConvBnAct,
    DepthwiseSeparableConv,
    EdgeResidual,
    SqueezeExcite,
    UniversalInvertedResidual,
)

__all__ = [
    "ConvBnAct",
    "DepthwiseSeparableConv",
    "EdgeResidual",
    "SqueezeExcite",
    "UniversalInvertedResidual",
]
