"""Changes to a traced graph that leave its results alone, and suit it to the Neural Engine.

A rewritten node keeps its name, by which the program's signature may know it.
"""

import math
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.fx import Node

LONGEST_AXIS = 16_384
"""An operation on a tensor with a longer axis runs on the CPU."""

# fp16 ends at 65,504, so a sum of this many values has room for a mean of 255.
_LONGEST_SUM = 256

aten = torch.ops.aten


def for_neural_engine(program: ExportedProgram) -> ExportedProgram:
    """Rewrite `program`, which must have no in-place operations."""
    nodes = list(program.graph.nodes)
    for node in nodes:
        _move_off_the_backbone(node)
    for node in nodes:
        _silu_by_tanh(node)
        _mean_by_rows(node)
    program.graph.eliminate_dead_code()
    program.graph_module.recompile()
    return program


def _move_off_the_backbone(node: Node) -> None:
    """Cut a long vector up where it arises, and join a long output at the very end.

    Otherwise each site's slice would take the work from the Neural Engine to the CPU and back.
    """
    if node.target == aten.slice.Tensor and _is_long(source := node.all_input_nodes[0]):
        inputs = node.graph.find_nodes(op="placeholder")
        (inputs[-1] if source in inputs else source).append(node)
    elif node.target == aten.cat.default and _is_long(node):
        output = node.graph.output_node()
        if list(node.users) == [output]:
            output.prepend(node)


def _silu_by_tanh(node: Node) -> None:
    """SiLU is x/2 * (1 + tanh(x/2)). The Neural Engine's own is a table that is too coarse."""
    if (x := _silu_input(node)) is not None:
        half = _before(node, aten.mul.Tensor, x, 0.5)
        gate = _before(node, aten.add.Tensor, _before(node, aten.tanh.default, half), 1.0)
        node.target, node.args = aten.mul.Tensor, (half, gate)


def _silu_input(node: Node) -> Node | None:
    """coremltools 9 fuses x * sigmoid(x) into SiLU, so that counts as one too."""
    inputs = node.all_input_nodes
    if node.target == aten.silu.default:
        return inputs[0]
    if node.target == aten.mul.Tensor and len(inputs) == 2:
        for x, gate in (inputs, inputs[::-1]):
            if gate.target == aten.sigmoid.default and gate.args == (x,):
                return x
    return None


def _mean_by_rows(node: Node) -> None:
    """Average each row of a large map first, since the sum of a whole one can overflow fp16."""
    if node.target not in (aten.mean.dim, aten.adaptive_avg_pool2d.default):
        return
    x, result = node.all_input_nodes[0], _shape(node)
    shape = _shape(x)
    is_spatial = len(shape) == 4 and result in (shape[:2], (*shape[:2], 1, 1))
    if node.target == aten.mean.dim:
        axes: Any = node.args[1]
        is_spatial = is_spatial and {axis % 4 for axis in axes or ()} == {2, 3}
    if is_spatial and math.prod(shape[2:]) > _LONGEST_SUM:
        rows = _before(node, aten.mean.dim, x, [3], True)
        node.target, node.args = aten.mean.dim, (rows, [2, 3], len(result) == 4)


def _before(node: Node, operator: Any, *arguments: Any) -> Node:
    with node.graph.inserting_before(node):
        added = node.graph.call_function(operator, arguments)
    values = torch.fx.map_arg(arguments, lambda argument: argument.meta["val"])
    added.meta = {**node.meta, "val": operator(*values)}
    return added


def _shape(node: Node) -> tuple[int, ...]:
    return tuple(node.meta["val"].shape)


def _is_long(node: Node) -> bool:
    return max(_shape(node)) > LONGEST_AXIS
