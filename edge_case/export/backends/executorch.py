"""One `.pte` with a method for each graph, delegated to XNNPACK. Equal weights are stored once."""

import copy
import operator
from collections import Counter

import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir import to_edge_transform_and_lower
from executorch.exir.delegate import executorch_call_delegate
from executorch.exir.pass_base import ExportedProgramPassBase, ExportedProgramPassResult
from executorch.exir.passes.constant_prop_pass import constant_prop_pass
from torch import Tensor, nn
from torch.export import ExportedProgram

from edge_case.export import int8
from edge_case.export.backends.base import Job, Written
from edge_case.export.split import split
from edge_case.model.model import Model
from edge_case.runtime.manifest import Delegation, Entry

_FILE = "model.pte"
# XNNPACK runs no cast, and PyTorch's own decomposition would go through fp32.
_IN_HALF = {torch.ops.aten.silu.default: lambda x: x * x.sigmoid()}


def write(job: Job) -> Written:
    """Lower both graphs into one program."""
    model = copy.deepcopy(job.model)
    if job.precision == "int8":
        _use_int8_layers(model)
    _make_buffers_parameters(model)
    half = job.precision == "fp16"
    graphs = split(model, half=half)
    programs = {graph: graphs.trace(graph) for graph in graphs.signatures}
    lowered = to_edge_transform_and_lower(
        {
            graph: one.run_decompositions(_IN_HALF) if half else one
            for graph, one in programs.items()
        },
        transform_passes=[_CastConstants()] if half else None,
        partitioner=[XnnpackPartitioner()],
    )
    delegation = {graph: _delegation(lowered.exported_program(graph)) for graph in graphs.modules}
    with (job.folder / _FILE).open("wb") as file:
        lowered.to_executorch().write_to_file(file)
    entries = {graph: Entry(path=_FILE, function=graph) for graph in graphs.modules}
    return Written(entries, ("torch", "executorch"), delegation=delegation)


class _CastConstants(ExportedProgramPassBase):  # type: ignore[misc]
    """Each Python number in a graph is an fp32 constant, which would be cast at every call."""

    def call(self, program: ExportedProgram) -> ExportedProgramPassResult:
        return ExportedProgramPassResult(constant_prop_pass(program, _skip_dim_order=False), True)


class _Int8Layer(nn.Module):
    """The pattern that XNNPACK runs as one int8 kernel, which finds its input's range itself."""

    def __init__(self, layer: int8.Layer, weight: int8.Encoded) -> None:
        super().__init__()
        self.layer = layer
        del layer.weight
        self.values = nn.Buffer(weight.values)
        self.scales = nn.Buffer(weight.scales.flatten())
        self.zeros = nn.Buffer(torch.zeros(len(weight.scales), dtype=torch.int64))

    def forward(self, x: Tensor) -> Tensor:
        ops, levels = torch.ops.quantized_decomposed, (-128, 127)
        grid = ops.choose_qparams.tensor(x, *levels, torch.finfo().eps, torch.int8)
        x = ops.quantize_per_tensor.tensor(x, *grid, *levels, torch.int8)
        x = ops.dequantize_per_tensor.tensor(x, *grid, *levels, torch.int8)
        weight = ops.dequantize_per_channel(
            self.values, self.scales, self.zeros, 0, -int8.LEVELS, int8.LEVELS, torch.int8
        )
        return int8.apply(self.layer, x, weight)


def _use_int8_layers(model: Model) -> None:
    for name, layer in int8.layers_of(model).items():
        if weight := int8.encode(layer.weight.detach()):
            model.set_submodule(name, _Int8Layer(layer, weight))


def _make_buffers_parameters(model: Model) -> None:
    """ExecuTorch 1.5 drops a parameter that a graph does not use, but stores such a buffer."""
    for module in model.modules():
        for name, buffer in list(module.named_buffers(recurse=False)):
            setattr(module, name, nn.Parameter(buffer, requires_grad=False))


def _delegation(program: ExportedProgram) -> Delegation:
    calls = Counter(node.target for node in program.graph.nodes if node.op == "call_function")
    delegated = calls.pop(executorch_call_delegate, 0)
    calls.pop(operator.getitem, None)
    left_out = {getattr(target, "__name__", str(target)): count for target, count in calls.items()}
    return Delegation(calls=delegated, left_out=left_out)
