"""One convolution between int8 tensors.

An engine gives a tensor one step for all its channels, whose ranges can differ a hundredfold. So
each channel is held in a unit of its own, which the weights on either side absorb.
"""

from dataclasses import dataclass
from functools import partial
from typing import Self, TypeAlias

import torch
from torch import Tensor, nn

from edge_case.export.int8.static.calibration import Range
from edge_case.export.int8.tensors import HIGHEST, LOWEST, Codes, Grid, Weight
from edge_case.export.int8.weights import LEVELS, Encoded

Levels: TypeAlias = int | Tensor
"""The largest code of a weight: for all filters, or (groups, 1, 1)."""

_EQUALISATION = 0.6
"""At 1, every channel would fill the grid, and leave no room for photos unlike those seen."""
_SMALLEST_SHARE = 0.02
_DAMPING = 0.01
_TINY = 1e-6


def units_for(*reaches: Tensor) -> Tensor:
    """A unit for each channel, of at most 1, for tensors whose channels reach this far."""
    reach = torch.stack(reaches).amax(0).clamp_min(_TINY)
    return (reach / reach.max()).clamp_min(_SMALLEST_SHARE) ** _EQUALISATION


@dataclass(frozen=True)
class Encoding:
    """How a tensor is held: each channel's values, divided by its unit, on one grid."""

    grid: Grid
    units: Tensor

    @classmethod
    def covering(cls, seen: Range, units: Tensor) -> Self:
        """The finest with these units. A ReLU's starts at 0, and so does the ReLU's work."""
        low, high = float((seen.low / units).min()), float((seen.high / units).max())
        step = max(high - low, _TINY) / (HIGHEST - LOWEST)
        return cls(Grid(step, LOWEST - round(low / step)), units)


class Int8Conv(nn.Module):
    """`conv`, from codes of `source` to codes of `target`, with weights of up to `levels` steps."""

    def __init__(
        self, conv: nn.Conv2d, source: Encoding, target: Encoding, moments: Tensor, levels: Levels
    ) -> None:
        super().__init__()
        assert conv.bias is not None
        self.source, self.target = source, target
        self.convolve = partial(
            nn.functional.conv2d,
            stride=conv.stride,
            padding=conv.padding,
            dilation=conv.dilation,
            groups=conv.groups,
        )
        # A filter is a row of weights and then its bias, in the units of what it reads and writes.
        units = source.units.repeat_interleave(conv.weight[0, 0].numel()).view(conv.groups, 1, -1)
        units = nn.functional.pad(units, (0, 1), value=1).double()
        filters = torch.cat([conv.weight.flatten(1), conv.bias[:, None]], 1) / target.units[:, None]
        filters = filters.unflatten(0, (conv.groups, -1)) * units
        scales = _scales(filters, source.grid, target.grid, levels)
        steps = _rounded(filters / scales, moments / units / units.mT, levels).flatten(0, 1)
        scales = scales.flatten().float()
        values = steps[:, :-1].reshape(conv.weight.shape).to(torch.int8)
        self.weight = Weight(Encoded(values, scales))
        self.bias = nn.Buffer(steps[:, -1].float() * scales)

    @classmethod
    def converting(cls, source: Encoding, target: Encoding) -> Self:
        """One that only changes the encoding.

        XNNPACK's cache knows a layer by its codes, but packs its scales with them, so two of these
        with the same codes would get the same scales. Any code is exact here, so each channel takes
        its own from the last bits of its factor.
        """
        channels = len(source.units)
        same = nn.Conv2d(channels, channels, 1, groups=channels, device="meta")
        same.weight = nn.Parameter(torch.ones(channels, 1, 1, 1), requires_grad=False)
        same.bias = nn.Parameter(torch.zeros(channels), requires_grad=False)
        factors = source.units * source.grid.step / (target.units * target.grid.step)
        levels = LEVELS - factors.float().view(torch.int32) % (LEVELS // 2)
        return cls(same, source, target, torch.eye(2), levels.view(-1, 1, 1))

    def forward(self, x: Codes) -> Codes:
        """`x` has the source's units. Without a gate before it, its grid is up to twice as fine."""
        return self.target.grid.encode(self.convolve(x.decode(), self.weight(), self.bias))


def _scales(filters: Tensor, source: Grid, target: Grid, levels: Levels) -> Tensor:
    """A filter that is nearly all bias must leave its kernel's int32 sum and multiplier room."""
    finest = filters[..., -1:].abs().clamp_min(2**10 * target.step) / source.step / 2**29
    return torch.maximum(filters[..., :-1].abs().amax(-1, keepdim=True) / levels, finest)


def _rounded(filters: Tensor, moments: Tensor, levels: Levels) -> Tensor:
    """Round each weight in turn, and let the later ones and the bias make up for its error.

    This is GPTQ (Frantar et al., arXiv 2210.17323). It keeps each filter's output close, where
    rounding to the nearest would keep only its weights close.
    """
    filters, moments = filters.clone(), moments.clone()
    squares = moments.diagonal(dim1=1, dim2=2)[:, :-1]
    squares += _DAMPING * squares.mean(1, keepdim=True) + _TINY
    spread = torch.linalg.cholesky(torch.linalg.inv(moments), upper=True)
    bound = torch.as_tensor(levels)
    for k in range(filters.shape[2] - 1):
        column = filters[:, :, k, None]
        whole = column.round().clamp(-bound, bound)
        shares = spread[:, None, k, k + 1 :] / spread[:, None, k, k, None]
        filters[:, :, k + 1 :] -= (column - whole) * shares
        column.copy_(whole)
    return filters
