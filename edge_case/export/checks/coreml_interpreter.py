"""Run a saved Core ML package where Core ML does not exist, so that parity can still be checked.

It reads the operations and weights back from disk, computes each operation in float32 and rounds
its result to the type that the package declares. That shows a wrong conversion and an fp16
overflow. It can imitate what is reported of the Neural Engine, but not show what Apple's compiler
or hardware does.
"""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from edge_case.export.checks import coreml_neural_engine
from edge_case.export.checks.coreml_operations import OPERATIONS
from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.quiet import quiet
from edge_case.runtime.errors import EdgeCaseError

with quiet():
    import coremltools
    from coremltools.converters.mil.frontend.milproto.load import load
    from coremltools.converters.mil.mil import types


class CoreMLInterpreter:
    """An `Engine` for the operations that our graphs convert to."""

    def __init__(
        self,
        folder: Path,
        entries: Mapping[GraphName, Entry],
        signatures: Mapping[GraphName, Signature],
        *,
        neural_engine: bool = True,
    ) -> None:
        """With `neural_engine`, fp16 operations run as they would there: the harder test."""
        self._in_fp16 = {**OPERATIONS, **(coreml_neural_engine.OPERATIONS if neural_engine else {})}
        self._signatures = signatures
        programs = {
            path: read_program(folder / path) for path in {e.path for e in entries.values()}
        }
        self._functions = {
            graph: programs[entry.path].functions[entry.function or "main"]
            for graph, entry in entries.items()
        }
        self._constants: dict[GraphName, dict[str, Any]] = {graph: {} for graph in entries}

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        signature, constants = self._signatures[graph], self._constants[graph]
        given = zip(signature.inputs, inputs, strict=True)
        values = ChainMap({tensor.name: torch.tensor(array) for tensor, array in given}, constants)
        for op in self._functions[graph].operations:
            output = op.outputs[0]
            if output.name in constants:
                continue
            if op.op_type == "const":
                constants[output.name] = _constant(output.val)
            elif op.op_type.startswith("constexpr_"):  # A compressed weight.
                constants[output.name] = _constant(op.materialized_val_inference())
            elif op.op_type in OPERATIONS:
                arguments = {name: _value(variable, values) for name, variable in op.inputs.items()}
                operations = self._in_fp16 if output.dtype == types.fp16 else OPERATIONS
                result = operations[op.op_type](**arguments)
                results = [result] if isinstance(result, torch.Tensor) else result
                for output, one in zip(op.outputs, results, strict=True):
                    values[output.name] = one.half().float() if output.dtype == types.fp16 else one
            else:
                raise EdgeCaseError(
                    f"The Core ML operation '{op.op_type}' can be checked only on macOS. "
                    "Export there, or leave coreml out."
                )
        return [values[tensor.name].numpy() for tensor in signature.outputs]


def _value(variable: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(variable, Sequence):
        return [values[member.name] for member in variable]
    return values[variable.name]


def read_program(path: Path) -> Any:
    """A saved package, in Core ML's intermediate language."""
    with quiet():
        model = coremltools.models.MLModel(str(path), skip_model_load=True)
        specification = model.get_spec()
        return load(specification, specification.specificationVersion, model.weights_dir)


def _constant(stored: Any) -> Any:
    """Numbers as tensors, and attributes such as axes as plain Python."""
    array = np.asarray(stored)
    if array.dtype.kind == "f":
        return torch.tensor(array.astype(np.float32))
    return array.tolist()
