"""Core ML programs with float32 inputs and outputs: a package a graph, or from iOS 18 just one.

int8 is how the weights are stored. The program still computes in fp16.
"""

import tempfile
from pathlib import Path
from typing import Any

import coremltools as ct
import numpy as np
import torch
from coremltools.converters.mil.frontend.milproto.load import load
from coremltools.optimize import coreml as optimize

from edge_case.export.backends.base import Job, Written
from edge_case.export.backends.coreml_rewrites import for_neural_engine
from edge_case.export.int8.weights import encode
from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import GraphName

_SHARED = "model.mlpackage"
_CLASS_INPUTS = ("class_mean", "class_weight")
_UNSUPPORTED = {torch.ops.aten.alias.default: torch.clone}  # As a slice of everything gives.


def write(job: Job) -> Written:
    """Convert the graphs."""
    graphs = job.graphs
    if job.ios < 18:
        entries = {
            graph: Entry(path=_save(job, graph, job.folder).name) for graph in graphs.signatures
        }
    else:
        with tempfile.TemporaryDirectory() as scratch:
            functions = ct.utils.MultiFunctionDescriptor()
            for graph in graphs.signatures:
                functions.add_function(str(_save(job, graph, Path(scratch))), "main", graph)
            functions.default_function_name = "inference"
            ct.utils.save_multifunction(functions, str(job.folder / _SHARED))
        entries = {graph: Entry(path=_SHARED, function=graph) for graph in graphs.signatures}
    return Written(entries, ("torch", "coremltools"), minimum_ios=job.ios)


def _save(job: Job, graph: GraphName, folder: Path) -> Path:
    signature = job.graphs.signatures[graph]
    half = ct.transform.FP16ComputePrecision(lambda op: not _updates_class_mean(op))
    model = ct.convert(
        for_neural_engine(job.graphs.trace(graph).run_decompositions(_UNSUPPORTED)),
        inputs=[
            ct.TensorType(tensor.name, tensor.shape, np.float32) for tensor in signature.inputs
        ],
        outputs=[ct.TensorType(tensor.name, dtype=np.float32) for tensor in signature.outputs],
        minimum_deployment_target=getattr(ct.target, f"iOS{job.ios}"),
        compute_precision=ct.precision.FLOAT32 if job.precision == "fp32" else half,
        skip_model_load=True,
    )
    if job.precision == "int8":
        model = _with_int8_weights(model)
    model.short_description = f"The {graph} graph of an edge-case bundle"
    for tensor in signature.inputs:
        model.input_description[tensor.name] = tensor.description
    for tensor in signature.outputs:
        model.output_description[tensor.name] = tensor.description
    path = folder / f"{graph}.mlpackage"
    model.save(str(path))
    # coremltools 9 adds stack traces, with the exporting machine's paths in them.
    (path / "executorch_debug_handle_mapping.json").unlink(missing_ok=True)
    return path


def _with_int8_weights(model: Any) -> Any:
    per_channel = optimize.OpLinearQuantizerConfig(mode="linear_symmetric", weight_threshold=0)
    # In coremltools 9, `get_weights_metadata` fails on a constant that is concatenated.
    specification = model.get_spec()
    program = load(specification, specification.specificationVersion, model.weights_dir)
    constants = {op.name: np.asarray(op.outputs[0].val) for op in program.find_ops(op_type="const")}
    on_grid = {
        name: per_channel
        for name, value in constants.items()
        if value.dtype.kind == "f" and encode(torch.tensor(value))
    }
    return optimize.linear_quantize_weights(
        model, optimize.OptimizationConfig(op_name_configs=on_grid)
    )


def _updates_class_mean(op: Any) -> bool:
    """A running mean in fp16 stops moving after a few hundred photos, so it stays in fp32."""
    return any(
        value.name in _CLASS_INPUTS
        or (
            value.op is not None and value.op.op_type == "cast" and value.op.x.name in _CLASS_INPUTS
        )
        for value in op.get_flattened_inputs()
    )
