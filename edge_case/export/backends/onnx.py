"""An `.onnx` file for each graph, and one file of weights that both point into."""

from pathlib import Path

import onnx
import torch
from onnx.external_data_helper import set_external_data

from edge_case.export.backends.base import Job, Written
from edge_case.runtime.manifest import Entry, GraphName

_WEIGHTS = "weights.onnx_data"
_OPSET = 18
_LARGEST_INLINE = 256  # Shape inference needs the small tensors, such as axes, in the graph.
_ALIGNMENT = 64


def write(job: Job) -> Written:
    """Export both graphs, and store each distinct weight once."""
    models = {f"{graph}.onnx": _convert(job, graph) for graph in job.split.signatures}
    _share_weights(list(models.values()), job.folder / _WEIGHTS)
    for name, model in models.items():
        (job.folder / name).write_bytes(model.SerializeToString())
    entries = {graph: Entry(path=f"{graph}.onnx") for graph in job.split.signatures}
    return Written(entries, ("torch", "onnx", "onnxscript"))


def _convert(job: Job, graph: GraphName) -> onnx.ModelProto:
    signature = job.split.signatures[graph]
    program = torch.onnx.export(
        job.split.trace(graph),
        input_names=[tensor.name for tensor in signature.inputs],
        output_names=[tensor.name for tensor in signature.outputs],
        opset_version=_OPSET,
        verbose=False,
    )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # Stack traces, with the exporting machine's paths in them.
    values = (*model.graph.input, *model.graph.output)
    for value, tensor in zip(values, (*signature.inputs, *signature.outputs), strict=True):
        value.doc_string = tensor.description
    return model


def _share_weights(models: list[onnx.ModelProto], path: Path) -> None:
    offsets: dict[bytes, int] = {}
    with path.open("wb") as file:
        for tensor in (tensor for model in models for tensor in model.graph.initializer):
            data = tensor.raw_data
            if len(data) <= _LARGEST_INLINE:
                continue
            if data not in offsets:
                offsets[data] = file.tell()
                file.write(data + bytes(-len(data) % _ALIGNMENT))
            set_external_data(tensor, path.name, offsets[data], len(data))
            tensor.ClearField("raw_data")
