"""int8 tensors, in the operators that the exporters turn into ExecuTorch's and ONNX's kernels."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from edge_case.export.int8.weights import LEVELS, Encoded
from edge_case.export.torch_private import QUANTIZED_OPS as OPS

LOWEST, HIGHEST = -128, 127


@dataclass(frozen=True)
class Grid:
    """256 values, `step` apart. The code `zero` stands for 0."""

    step: float
    zero: int = LOWEST

    def encode(self, x: Tensor) -> "Codes":
        """The nearest codes. What lies beyond the grid goes to its ends."""
        return Codes(OPS.quantize_per_tensor.default(x, *self.arguments), self)

    def round(self, x: Tensor, dtype: torch.dtype | None = None) -> Tensor:
        """The nearest values."""
        return self.encode(x).decode(dtype)

    @property
    def arguments(self) -> tuple[float, int, int, int, torch.dtype]:
        """As the operators take it."""
        return self.step, self.zero, LOWEST, HIGHEST, torch.int8


class Codes(NamedTuple):
    """An int8 tensor, and the grid that it is on."""

    codes: Tensor
    grid: Grid

    def decode(self, dtype: torch.dtype | None = None) -> Tensor:
        """The values. Each use needs a call of its own, which an engine fuses with that use."""
        arguments = self.grid.arguments
        x: Tensor = OPS.dequantize_per_tensor.default(self.codes, *arguments, out_dtype=dtype)
        return x


class Weight(nn.Module):
    """A layer's weight, which stays int8 in the file and in memory."""

    def __init__(self, weight: Encoded) -> None:
        super().__init__()
        self.values = nn.Buffer(weight.values)
        self.scales = nn.Buffer(weight.scales.flatten())
        self.zeros = nn.Buffer(torch.zeros(len(weight.scales), dtype=torch.int8))

    def forward(self) -> Tensor:
        weight: Tensor = OPS.dequantize_per_channel(
            self.values, self.scales, self.zeros, 0, -LEVELS, LEVELS, torch.int8
        )
        return weight
