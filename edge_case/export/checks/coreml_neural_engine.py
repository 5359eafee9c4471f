"""The fp16 operations that the Neural Engine is reported to compute less exactly than a CPU.

It reads an activation from a table of 33 knots, with straight lines between them
(github.com/sbryngelson/ane-guide, chapter 3). The tables' ranges are our estimate. We also assume
the worse of a mean: that its sum must fit fp16.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

_KNOTS = 33


def _from_table(function: Callable[[Tensor], Tensor], reach: float) -> Callable[..., Tensor]:
    """`function` from a table on ±`reach`. Further out it is all but straight, and left exact."""
    knots = torch.linspace(-reach, reach, _KNOTS)
    # Its result for every fp16 value, by that value's bits.
    every = torch.arange(2**16).to(torch.int16).view(torch.float16).float()
    between = torch.tensor(np.interp(every.numpy(), knots.numpy(), function(knots).numpy()))
    results = torch.where(every.abs() <= reach, between.float(), function(every))
    return lambda x: results.take(x.half().view(torch.int16).long())


def _mean(x: Tensor, axes: list[int], keep_dims: bool) -> Tensor:
    sums = x.sum(axes, keep_dims)
    return torch.where(sums.half().isinf(), sums.half(), x.mean(axes, keep_dims))


OPERATIONS: dict[str, Callable[..., Tensor]] = {
    "reduce_mean": _mean,
    "sigmoid": _from_table(torch.sigmoid, 8),
    "silu": _from_table(functional.silu, 8),
    "tanh": _from_table(torch.tanh, 4),
}
