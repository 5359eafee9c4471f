"""All that the exporter needs of PyTorch's private names, as they are in 2.14."""

import torch
import torch.ao.quantization.fx._decomposed  # Registers the operators.
from torch import Tensor, nn

QUANTIZED_OPS = torch.ops.quantized_decomposed
"""What the ExecuTorch and ONNX exporters take for quantising and dequantising."""


def with_weight(layer: nn.Conv2d | nn.Linear, x: Tensor, weight: Tensor) -> Tensor:
    """What `layer` would give with another weight. None of its hooks runs."""
    if isinstance(layer, nn.Conv2d):
        output: Tensor = layer._conv_forward(x, weight, layer.bias)
        return output
    return nn.functional.linear(x, weight, layer.bias)
