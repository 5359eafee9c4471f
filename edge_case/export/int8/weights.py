"""Weights on the int8 grid. A back end stores as int8 whichever weights are on it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

LEVELS = 127
_FEWEST_WEIGHTS = 256
_OFF_GRID = 0.15
"""In steps. It allows for a weight's passage through fp16."""

Layer = nn.Conv2d | nn.Linear


class Encoded(NamedTuple):
    """A weight as `values * scales`, with a scale for each output channel."""

    values: Tensor
    scales: Tensor


def encode(weight: Tensor) -> Encoded | None:
    """`weight` as int8, if that loses nothing."""
    if weight.ndim < 2 or weight.numel() < _FEWEST_WEIGHTS or not weight.is_floating_point():
        return None
    scales = _scales(weight.float())
    steps = weight / scales
    # A pretrained network has filters so faint that fp16 keeps a few bits of them, or none.
    smallest = torch.finfo(weight.dtype).smallest_normal * torch.finfo(weight.dtype).eps
    if ((steps - steps.round()).abs() > _OFF_GRID + smallest / scales).any():
        return None
    return Encoded(steps.round().to(torch.int8), scales)


def layers_of(model: nn.Module) -> dict[str, Layer]:
    """The layers that can be int8. XNNPACK cannot find the ranges of a depthwise convolution."""
    return {
        name: layer
        for name, layer in model.named_modules()
        if isinstance(layer, Layer)
        and type(layer) in (nn.Conv2d, nn.Linear)
        and getattr(layer, "groups", 1) == 1
        and layer.weight.numel() >= _FEWEST_WEIGHTS
    }


def on_grid(weight: Tensor) -> Tensor:
    """The nearest weight that int8 holds."""
    scales = _scales(weight)
    return (weight / scales).round() * scales


def _scales(weight: Tensor) -> Tensor:
    return weight.abs().amax(tuple(range(1, weight.ndim)), keepdim=True).clamp_min(1e-12) / LEVELS
