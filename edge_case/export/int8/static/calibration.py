"""What passes through a backbone, over many tasks' photos and gammas."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn

from edge_case.model.model import Model


class Range(NamedTuple):
    """The extremes of each of a tensor's channels. They take in 0, which padding needs."""

    low: Tensor
    high: Tensor

    @property
    def reach(self) -> Tensor:
        """Each channel's largest magnitude."""
        return torch.maximum(-self.low, self.high)


class Seen(NamedTuple):
    """By module of the backbone."""

    inputs: Mapping[nn.Module, Range]
    outputs: Mapping[nn.Module, Range]
    moments: Mapping[nn.Module, Tensor]
    """For each group of a convolution, the sum of x xᵀ. x is what a filter reads, and then a 1."""


@torch.no_grad()
def observe(model: Model, contexts: Iterable[Tensor]) -> Seen:
    """Run each of `contexts` under its own gammas."""
    inputs: dict[nn.Module, Range] = {}
    outputs: dict[nn.Module, Range] = {}
    moments: dict[nn.Module, Tensor] = defaultdict(lambda: torch.zeros((), dtype=torch.float64))

    def watch(module: nn.Module, arguments: tuple[Tensor, ...], output: Tensor) -> None:
        inputs[module] = _widened(inputs.get(module), arguments[0])
        outputs[module] = _widened(outputs.get(module), output)
        if isinstance(module, nn.Conv2d):
            moments[module] = moments[module] + _moments(module, arguments[0])

    parts = (part for child in model.backbone.children() for part in child.modules())
    hooks = [part.register_forward_hook(watch) for part in parts]
    for images in contexts:
        model(images, strength=model.config.defaults.strength)
    for hook in hooks:
        hook.remove()
    return Seen(inputs, outputs, dict(moments))


def _widened(earlier: Range | None, x: Tensor) -> Range:
    low, high = earlier or (0, 0)
    return Range(x.amin((0, 2, 3)).clamp_max(low), x.amax((0, 2, 3)).clamp_min(high))


def _moments(conv: nn.Conv2d, x: Tensor) -> Tensor:
    assert not isinstance(conv.padding, str)
    patches = nn.functional.unfold(x, conv.kernel_size, conv.dilation, conv.padding, conv.stride)
    by_group = patches.transpose(0, 1).flatten(1).unflatten(0, (conv.groups, -1))
    read = nn.functional.pad(by_group, (0, 0, 0, 1), value=1)
    return (read @ read.mT).double()
