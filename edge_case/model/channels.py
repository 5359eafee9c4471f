"""Normalisation across channels, written in the few operators that every delegate takes."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear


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
