"""One `.pte` with a method for each graph, delegated to XNNPACK. Equal weights are stored once."""

import copy
import operator
from collections import Counter

from executorch.exir import to_edge_transform_and_lower
from executorch.exir.delegate import executorch_call_delegate
from torch.export import ExportedProgram

from edge_case.export.backends import xnnpack
from edge_case.export.backends.base import Job, Written
from edge_case.export.backends.executorch_private import (
    CastConstants,
    convolutions_stored_as_given,
    only_needed_passes,
)
from edge_case.export.split import Split, split
from edge_case.runtime.bundles.format import Delegation, Entry
from edge_case.runtime.bundles.signature import CellSizes

_FILE = "model.pte"


def write(job: Job) -> Written:
    """Lower the graphs into one program."""
    graphs, half = _graphs(job), job.precision == "fp16"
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


def _graphs(job: Job) -> Split:
    """The job's graphs, in the form in which XNNPACK computes at its precision."""
    if job.precision == "fp32":
        return job.graphs
    cells = CellSizes.of(job.graphs.signatures)
    if job.precision == "fp16":
        return split(job.model, xnnpack.InHalf, cells=cells)
    model = copy.deepcopy(job.model)
    xnnpack.use_int8_layers(model)
    return split(model, cells=cells)


def _delegation(program: ExportedProgram) -> Delegation:
    calls = Counter(node.target for node in program.graph.nodes if node.op == "call_function")
    delegated = calls.pop(executorch_call_delegate, 0)
    calls.pop(operator.getitem, None)
    left_out = {getattr(target, "__name__", str(target)): count for target, count in calls.items()}
    return Delegation(calls=delegated, left_out=left_out)
