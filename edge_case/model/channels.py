"""Means and normalisations, written in the few operators that every delegate takes."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, group_norm, linear, max_pool2d

_FALLOFF = 2.5


def spatial_mean(x: Tensor) -> Tensor:
    """(B, C, H, W) to (B, C, 1, 1). XNNPACK takes a mean only with `keepdim`."""
    return x if x.shape[2:] == (1, 1) else x.mean((2, 3), keepdim=True)


def central_max(x: Tensor) -> Tensor:
    """(B, C, H, W) to each channel's largest value (B, C, 1, 1), fading toward the edges.

    A crop's edges show the surroundings, which would otherwise count as much as the object.
    """
    if (sides := tuple(x.shape[2:])) == (1, 1):
        return x
    rows, columns = (np.linspace(-1, 1, side) ** 2 for side in sides)
    window = np.exp(-_FALLOFF * (rows[:, None] + columns))
    return max_pool2d(x * x.new_tensor([[window.tolist()]]), sides, sides)


class Rescale(nn.Module):
    """Scale each row of (B, C) to a root mean square of 1, after centring it if `centre`.

    A mean over the last axis, or `layer_norm`, would split an ExecuTorch 1.5 graph at every site.
    A Linear with constant weights computes the same and stays inside XNNPACK.
    """

    average: Tensor
    epsilon: Tensor

    def __init__(self, channels: int, *, centre: bool) -> None:
        super().__init__()
        self.centre = centre
        self.register_buffer("average", torch.full((1, channels), 1 / channels), persistent=False)
        self.register_buffer("epsilon", torch.tensor([1e-5]), persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        if self.centre:
            x = x - linear(x, self.average)
        return x * torch.rsqrt(linear(x * x, self.average, self.epsilon))


class GroupNorm(nn.Module):
    """`nn.GroupNorm`, which XNNPACK lacks. Exporters are given it in means and convolutions."""

    average: Tensor

    def __init__(self, groups: int, channels: int, epsilon: float = 1e-5) -> None:
        super().__init__()
        self.groups, self.epsilon = groups, epsilon
        self.weight = nn.Parameter(torch.ones(1, channels, 1, 1))
        self.bias = nn.Parameter(torch.zeros(1, channels, 1, 1))
        average = torch.full((channels, channels // groups, 1, 1), groups / channels)
        self.register_buffer("average", average, persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        if not torch.compiler.is_exporting():
            weight, bias = self.weight.flatten(), self.bias.flatten()
            return group_norm(x, self.groups, weight, bias, self.epsilon)
        x = x - self._group_mean(x)
        return x * (torch.rsqrt(self._group_mean(x * x) + self.epsilon) * self.weight) + self.bias

    def _group_mean(self, x: Tensor) -> Tensor:
        return conv2d(spatial_mean(x), self.average, groups=self.groups)
