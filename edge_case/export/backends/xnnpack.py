"""fp16 and int8, in the patterns that ExecuTorch hands to XNNPACK whole."""

import copy
from typing import Any

import torch
from executorch.backends.xnnpack.partition.config import ALL_PARTITIONER_CONFIGS
from executorch.backends.xnnpack.partition.config.generic_node_configs import SigmoidConfig
from executorch.backends.xnnpack.partition.config.xnnpack_config import ConfigPrecisionType
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from torch import Tensor, nn
from torch.export import ExportedProgram

from edge_case.export.int8.tensors import HIGHEST, LOWEST, Grid, Weight
from edge_case.export.int8.weights import Encoded, Layer, encode, layers_of
from edge_case.export.torch_private import QUANTIZED_OPS as OPS
from edge_case.export.torch_private import with_weight
from edge_case.runtime.bundles.format import Precision

_PIXELS = Grid(1.0)
_PROBABILITIES = Grid(1 / 255)
_LOGITS = Grid(6.25 / HIGHEST, 0)
"""Beyond its ends, a sigmoid on 256 levels is 0 or 1."""


def partitioner() -> Any:
    """The stock partitioner, but for the sigmoid."""
    return XnnpackPartitioner(
        [_AnySigmoid if config is SigmoidConfig else config for config in ALL_PARTITIONER_CONFIGS]
    )


class _AnySigmoid(SigmoidConfig):  # type: ignore[misc]
    """XNNPACK runs an int8 sigmoid as a table, though ExecuTorch 1.5 never asks it to."""

    def supported_precision_types(self) -> list[Any]:
        return [ConfigPrecisionType.FP32, ConfigPrecisionType.STATIC_QUANT]


class InHalf(nn.Module):
    """Computes in fp16, between float32 inputs and outputs."""

    def __init__(self, inner: nn.Module) -> None:
        super().__init__()
        self.inner = copy.deepcopy(inner).half()

    def forward(self, image: Tensor, *vectors: Tensor) -> tuple[Tensor, ...]:
        # A cast runs outside XNNPACK, one value at a time. Pixels lose nothing by way of int8.
        image = _PIXELS.round(image, torch.half)
        return tuple(output.float() for output in self.inner(image, *(x.half() for x in vectors)))


def use_int8_layers(model: nn.Module) -> None:
    """Replace each layer whose weight is on the int8 grid."""
    for name, layer in layers_of(model).items():
        if weight := encode(layer.weight.detach()):
            model.set_submodule(name, _Int8Layer(layer, weight))


class _Int8Layer(nn.Module):
    """One int8 kernel, which finds its input's range itself."""

    def __init__(self, layer: Layer, weight: Encoded) -> None:
        super().__init__()
        self.layer = layer
        del layer.weight
        self.weight = Weight(weight)

    def forward(self, x: Tensor) -> Tensor:
        grid = OPS.choose_qparams.tensor(x, LOWEST, HIGHEST, torch.finfo().eps, torch.int8)
        x = OPS.quantize_per_tensor.tensor(x, *grid, LOWEST, HIGHEST, torch.int8)
        x = OPS.dequantize_per_tensor.tensor(x, *grid, LOWEST, HIGHEST, torch.int8)
        return with_weight(self.layer, x, self.weight())


def decomposed(program: ExportedProgram, precision: Precision) -> ExportedProgram:
    """`program`, with each SiLU spelt out as suits `precision`."""
    if precision != "fp32":
        # In fp16, PyTorch's own spelling would cast to fp32 and back.
        gate = _tabled_sigmoid if precision == "int8" else torch.sigmoid
        program = program.run_decompositions({torch.ops.aten.silu.default: lambda x: x * gate(x)})
    return program


def _tabled_sigmoid(x: Tensor) -> Tensor:
    """On Arm, exact sigmoids would be a third of EfficientNet's instructions in int8.

    The table needs no calibration, since it spans all of the sigmoid that is not flat.
    """
    if x.shape[2:].numel() == 1:
        return x.sigmoid()  # A vector costs little, and its errors do not average out.
    return _PROBABILITIES.round(_LOGITS.round(x).sigmoid())
