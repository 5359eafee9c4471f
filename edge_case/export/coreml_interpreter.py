"""Run a saved Core ML package where Core ML does not exist, so that parity can still be checked.

It reads the operations and weights back from disk, computes each operation in float32 and rounds
its result to the type that the package declares. That shows a wrong conversion and an fp16
overflow. It cannot show what Apple's compiler or hardware does.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from edge_case.runtime.engines import Floats
from edge_case.runtime.errors import EdgeCaseError
from edge_case.runtime.manifest import Entry, GraphName, Signature
from edge_case.runtime.quiet import quiet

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
    ) -> None:
        self._signatures = signatures
        programs = {path: _read(folder / path) for path in {e.path for e in entries.values()}}
        self._functions = {
            graph: programs[entry.path].functions[entry.function or "main"]
            for graph, entry in entries.items()
        }
        self._constants: dict[GraphName, dict[str, Any]] = {graph: {} for graph in entries}

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        signature, constants = self._signatures[graph], self._constants[graph]
        values = {
            tensor.name: torch.tensor(array)
            for tensor, array in zip(signature.inputs, inputs, strict=True)
        }

        def value(variable: Any) -> Any:
            if isinstance(variable, Sequence):
                return [value(member) for member in variable]
            return values[variable.name] if variable.name in values else constants[variable.name]

        for op in self._functions[graph].operations:
            [output] = op.outputs
            if op.op_type == "const":
                if output.name not in constants:
                    constants[output.name] = _constant(output.val)
            elif op.op_type in _OPERATIONS:
                arguments = {name: value(variable) for name, variable in op.inputs.items()}
                result = _OPERATIONS[op.op_type](**arguments)
                values[output.name] = (
                    result.half().float() if output.dtype == types.fp16 else result
                )
            else:
                raise EdgeCaseError(
                    f"The Core ML operation '{op.op_type}' can be checked only on macOS. "
                    "Export there, or leave coreml out."
                )
        return [values[tensor.name].numpy() for tensor in signature.outputs]


def _read(path: Path) -> Any:
    with quiet():
        model = coremltools.models.MLModel(str(path), skip_model_load=True)
        specification = model.get_spec()
        return load(specification, specification.specificationVersion, model.weights_dir)


def _constant(stored: Any) -> Any:
    """Numbers as tensors, and attributes such as axes as plain Python."""
    array = np.asarray(stored)
    return torch.tensor(array.astype(np.float32)) if array.dtype.kind == "f" else array.tolist()


def _conv(
    x: Tensor,
    weight: Tensor,
    *,
    strides: list[int],
    pad_type: str,
    pad: list[int],
    dilations: list[int],
    groups: int,
    bias: Tensor | None = None,
) -> Tensor:
    top, bottom, left, right = {"valid": [0] * 4, "custom": pad}[pad_type]
    padded = functional.pad(x, (left, right, top, bottom))
    return functional.conv2d(padded, weight, bias, strides, 0, dilations, groups)


def _slice(
    x: Tensor,
    begin: list[int],
    end: list[int],
    *,
    stride: Sequence[int] = (),
    begin_mask: Sequence[bool] = (),
    end_mask: Sequence[bool] = (),
    squeeze_mask: Sequence[bool] = (),
) -> Tensor:
    def span(axis: int) -> int | slice:
        if squeeze_mask and squeeze_mask[axis]:
            return begin[axis]
        return slice(
            None if begin_mask and begin_mask[axis] else begin[axis],
            None if end_mask and end_mask[axis] else end[axis],
            stride[axis] if stride else None,
        )

    return x[tuple(map(span, range(x.ndim)))]


def _concat(values: list[Tensor], axis: int, interleave: bool) -> Tensor:
    return (
        torch.stack(values, axis + 1).flatten(axis, axis + 1)
        if interleave
        else torch.cat(values, axis)
    )


_OPERATIONS: dict[str, Callable[..., Tensor]] = {
    "add": lambda x, y: x + y,
    "cast": lambda x, dtype: x,  # The rounding follows from the output's type.
    "clip": lambda x, alpha, beta: x.clamp(alpha, beta),
    "concat": _concat,
    "conv": _conv,
    "identity": lambda x: x,
    "linear": lambda x, weight, bias=None: functional.linear(x, weight, bias),
    "mul": lambda x, y: x * y,
    "real_div": lambda x, y: x / y,
    "reduce_mean": lambda x, axes, keep_dims: x.mean(axes, keep_dims),
    "relu": lambda x: x.relu(),
    "reshape": lambda x, shape: x.reshape(shape),
    "rsqrt": lambda x, epsilon: (x + epsilon).rsqrt(),
    "sigmoid": lambda x: x.sigmoid(),
    "sigmoid_hard": lambda x, alpha, beta: (alpha * x + beta).clamp(0, 1),
    "silu": lambda x: functional.silu(x),
    "slice_by_index": _slice,
    "sub": lambda x, y: x - y,
    "thresholded_relu": lambda x, alpha: x * (x >= alpha),
}
