"""An `.onnx` file for each graph, and one file of weights that they all point into.

A static int8 backbone is in QDQ form, which ONNX Runtime runs on int8 kernels. Anywhere else, fp16
and int8 are how the weights are stored, and ONNX Runtime turns them into fp32 as it loads.
"""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnx.external_data_helper import set_external_data

from edge_case.export.backends import onnx_rewrites
from edge_case.export.backends.base import Job, Written
from edge_case.export.int8.tensors import LOWEST
from edge_case.export.int8.weights import encode
from edge_case.runtime.bundles.format import Entry, Precision
from edge_case.runtime.bundles.signature import GraphName
from edge_case.runtime.engines.onnx import WEIGHTS

_OPSET = 18
_LARGEST_INLINE = 256  # Shape inference needs the small tensors, such as axes, in the graph.
_ALIGNMENT = 64


def write(job: Job) -> Written:
    """Export the graphs, and store each distinct weight once."""
    signatures = job.graphs.signatures
    models = {f"{graph}.onnx": _convert(job, graph) for graph in signatures}
    if job.precision != "fp32":
        for model in models.values():
            _narrow_weights(model.graph, job.precision)
            _make_activations_unsigned(model.graph)
    _share_weights(list(models.values()), job.folder / WEIGHTS)
    for name, model in models.items():
        (job.folder / name).write_bytes(model.SerializeToString())
    entries = {graph: Entry(path=f"{graph}.onnx") for graph in signatures}
    return Written(entries, ("torch", "onnx", "onnxscript"))


def _convert(job: Job, graph: GraphName) -> onnx.ModelProto:
    signature = job.graphs.signatures[graph]
    program = torch.onnx.export(
        job.graphs.trace(graph),
        input_names=[tensor.name for tensor in signature.inputs],
        output_names=[tensor.name for tensor in signature.outputs],
        opset_version=_OPSET,
        verbose=False,
    )
    assert program is not None
    # Narrower weights are widened by each session, and every photo waits for the inference graph.
    shares = job.precision == "fp32" and graph != "inference"
    onnx_rewrites.apply(program.model, shares_weights=shares)
    model: onnx.ModelProto = program.model_proto
    del model.graph.value_info[:]  # ONNX Runtime infers the shapes again.
    del model.graph.metadata_props[:]
    for part in (*model.graph.node, *model.graph.initializer):
        del part.metadata_props[:]  # Stack traces, with the exporting machine's paths in them.
    values = (*model.graph.input, *model.graph.output)
    for value, tensor in zip(values, (*signature.inputs, *signature.outputs), strict=True):
        value.doc_string = tensor.description
    return model


def _narrow_weights(graph: onnx.GraphProto, precision: Precision) -> None:
    """ONNX Runtime folds a Cast and a Mul once. A DequantizeLinear it would run on every call."""
    widening = []
    for tensor in list(graph.initializer):
        name, weight = tensor.name, torch.tensor(numpy_helper.to_array(tensor))
        stored, cast, scales = f"{name}.q", f"{name}.f", f"{name}.s"
        if precision == "int8" and (encoded := encode(weight)):
            narrow = encoded.values
            graph.initializer.append(numpy_helper.from_array(encoded.scales.numpy(), scales))
            after = [helper.make_node("Mul", [cast, scales], [name])]
        elif precision == "fp16" and weight.is_floating_point() and weight.ndim > 1:
            narrow, cast, after = weight.half(), name, []
        else:
            continue
        tensor.CopyFrom(numpy_helper.from_array(narrow.numpy(), stored))
        widening += [helper.make_node("Cast", [stored], [cast], to=onnx.TensorProto.FLOAT), *after]
    for node in reversed(widening):
        graph.node.insert(0, node)


def _make_activations_unsigned(graph: onnx.GraphProto) -> None:
    """ONNX Runtime's x86 kernels need that. It would convert only those that have one reader."""
    zeros = {node.input[2] for node in graph.node if node.op_type == "QuantizeLinear"}
    for tensor in graph.initializer:
        if tensor.name in zeros:
            unsigned = np.array(int(numpy_helper.to_array(tensor)) - LOWEST, np.uint8)
            tensor.CopyFrom(numpy_helper.from_array(unsigned, tensor.name))


def _share_weights(models: list[onnx.ModelProto], path: Path) -> None:
    offsets: dict[bytes, int] = {}
    with path.open("wb") as file:
        file.write(bytes(_ALIGNMENT))  # An empty file could not be mapped.
        for tensor in (tensor for model in models for tensor in model.graph.initializer):
            data = tensor.raw_data
            if len(data) <= _LARGEST_INLINE:
                continue
            if data not in offsets:
                offsets[data] = file.tell()
                file.write(data + bytes(-len(data) % _ALIGNMENT))
            set_external_data(tensor, path.name, offsets[data], len(data))
            tensor.ClearField("raw_data")
