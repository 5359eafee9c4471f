"""One `.pte` with a method for each graph, delegated to XNNPACK. Equal weights are stored once."""

import copy
import operator
from collections import Counter

from executorch.exir import to_edge_transform_and_lower
from executorch.exir.delegate import executorch_call_delegate
from torch import nn
from torch.export import ExportedProgram

from edge_case.export.backends import xnnpack
from edge_case.export.backends.base import Job, Written
from edge_case.export.backends.executorch_private import (
    CastConstants,
    convolutions_stored_as_given,
    only_needed_passes,
)
from edge_case.export.split import split
from edge_case.model.model import Model
from edge_case.runtime.bundles.format import Delegation, Entry

_FILE = "model.pte"


def write(job: Job) -> Written:
    """Lower the graphs into one program."""
    model = copy.deepcopy(job.model)
    if job.precision == "int8":
        xnnpack.use_int8_layers(model)
    _make_buffers_parameters(model)
    half = job.precision == "fp16"
    graphs = split(model, xnnpack.InHalf if half else lambda module: module, cells=job.cells)
    programs = {
        graph: xnnpack.decomposed(graphs.trace(graph), job.precision) for graph in graphs.modules
    }
    with convolutions_stored_as_given(), only_needed_passes():
        lowered = to_edge_transform_and_lower(
            programs,
            transform_passes=[CastConstants()] if half else None,
            partitioner=[xnnpack.partitioner()],
        )
    delegation = {graph: _delegation(lowered.exported_program(graph)) for graph in graphs.modules}
    with (job.folder / _FILE).open("wb") as file:
        lowered.to_executorch().write_to_file(file)
    entries = {graph: Entry(path=_FILE, function=graph) for graph in graphs.modules}
    return Written(entries, ("torch", "executorch"), delegation=delegation)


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
