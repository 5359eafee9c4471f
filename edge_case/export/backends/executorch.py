"""One `.pte` with a method for each graph, delegated to XNNPACK. Equal weights are stored once."""

import operator
from collections import Counter

from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir import to_edge_transform_and_lower
from executorch.exir.delegate import executorch_call_delegate
from torch.export import ExportedProgram

from edge_case.export.backends.base import Job, Written
from edge_case.runtime.manifest import Delegation, Entry

_FILE = "model.pte"


def write(job: Job) -> Written:
    """Lower both graphs into one program."""
    graphs = job.split.signatures
    lowered = to_edge_transform_and_lower(
        {graph: job.split.trace(graph) for graph in graphs}, partitioner=[XnnpackPartitioner()]
    )
    delegation = {graph: _delegation(lowered.exported_program(graph)) for graph in graphs}
    with (job.folder / _FILE).open("wb") as file:
        lowered.to_executorch().write_to_file(file)
    entries = {graph: Entry(path=_FILE, function=graph) for graph in graphs}
    return Written(entries, ("torch", "executorch"), delegation=delegation)


def _delegation(program: ExportedProgram) -> Delegation:
    calls = Counter(node.target for node in program.graph.nodes if node.op == "call_function")
    delegated = calls.pop(executorch_call_delegate, 0)
    calls.pop(operator.getitem, None)
    left_out = {getattr(target, "__name__", str(target)): count for target, count in calls.items()}
    return Delegation(calls=delegated, left_out=left_out)
