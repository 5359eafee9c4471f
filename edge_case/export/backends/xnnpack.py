"""fp16 and int8, in the patterns that ExecuTorch hands to XNNPACK whole."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from executorch.backends.xnnpack.operators.node_visitor import _node_visitor_dict as serializers
from executorch.backends.xnnpack.partition.config import ALL_PARTITIONER_CONFIGS
from executorch.backends.xnnpack.partition.config.generic_node_configs import SigmoidConfig
from executorch.backends.xnnpack.partition.config.xnnpack_config import ConfigPrecisionType
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir.pass_base import ExportedProgramPassBase, ExportedProgramPassResult
from executorch.exir.passes.constant_prop_pass import constant_prop_pass
from torch import Tensor, nn
from torch.export import ExportedProgram

from edge_case.export import int8
from edge_case.export.int8_tensors import HIGHEST, LOWEST, OPS, Grid, Weight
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


class CastConstants(ExportedProgramPassBase):  # type: ignore[misc]
    """Each Python number in an fp16 graph is an fp32 constant, to be cast at every call."""

    def call(self, program: ExportedProgram) -> ExportedProgramPassResult:
        return ExportedProgramPassResult(constant_prop_pass(program, _skip_dim_order=False), True)


@contextmanager
def convolutions_stored_as_given() -> Iterator[None]:
    """ExecuTorch 1.5 widens an fp16 convolution's weights, which XNNPACK would narrow again."""
    target = "aten.convolution.default"
    stock = serializers[target]

    class AsGiven(stock):  # type: ignore[misc, valid-type]
        def define_tensor(self, *arguments: object, **options: object) -> None:
            super().define_tensor(*arguments, **options | {"force_fp32": False})

    serializers[target] = AsGiven
    try:
        yield
    finally:
        serializers[target] = stock


def use_int8_layers(model: nn.Module) -> None:
    """Replace each layer whose weight is on the int8 grid."""
    for name, layer in int8.layers_of(model).items():
        if weight := int8.encode(layer.weight.detach()):
            model.set_submodule(name, _Int8Layer(layer, weight))


class _Int8Layer(nn.Module):
    """One int8 kernel, which finds its input's range itself."""

    def __init__(self, layer: int8.Layer, weight: int8.Encoded) -> None:
        super().__init__()
        self.layer = layer
        del layer.weight
        self.weight = Weight(weight)

    def forward(self, x: Tensor) -> Tensor:
        grid = OPS.choose_qparams.tensor(x, LOWEST, HIGHEST, torch.finfo().eps, torch.int8)
        x = OPS.quantize_per_tensor.tensor(x, *grid, LOWEST, HIGHEST, torch.int8)
        x = OPS.dequantize_per_tensor.tensor(x, *grid, LOWEST, HIGHEST, torch.int8)
        return int8.apply(self.layer, x, self.weight())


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
