"""Trace a graph once for all the back ends. Going over its operators is most of an export."""

import copy
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor, nn
from torch.export import ExportedProgram
from torch.fx import GraphModule
from torch.fx.traceback import NodeSource

from edge_case.model.own_network import Unsplittable
from edge_case.runtime.errors import gist


def trace(module: nn.Module, inputs: tuple[Tensor, ...]) -> ExportedProgram:
    """A program of `module` with no in-place operations."""
    module = copy.deepcopy(module)
    _make_buffers_parameters(module)
    try:
        with torch.no_grad():
            program = torch.export.export(module, inputs)
        return _Functional.of(program.run_decompositions({}))
    except Exception as error:  # What is raised depends on the code that is traced.
        raise Unsplittable(
            f"torch.export cannot trace it, as when it branches on a value ({gist(error)})"
        ) from error


@contextmanager
def less_bookkeeping() -> Iterator[None]:
    """Spare the exporters two costs that change nothing in what they write."""
    # Tracing makes millions of small objects, which the garbage collector would keep scanning.
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, *thresholds[1:])
    # In PyTorch 2.14, each pass copies every node's whole history, which nothing then changes.
    try:
        with patch.object(NodeSource, "__deepcopy__", lambda self, _: self, create=True):
            yield
    finally:
        gc.set_threshold(*thresholds)


class _Functional(ExportedProgram):
    """A program that is traced again only if it has an operator to decompose.

    PyTorch 2.14 always traces again, to take out in-place operations. The three exporters ask for
    that five times between them.
    """

    @classmethod
    def of(cls, program: ExportedProgram) -> ExportedProgram:
        program.__class__ = cls
        return program

    def run_decompositions(
        self, decomp_table: dict[Any, Callable[..., Any]] | None = None, **options: Any
    ) -> ExportedProgram:
        graphs = (one.graph for one in self.graph_module.modules() if isinstance(one, GraphModule))
        operators = {node.target for graph in graphs for node in graph.nodes}
        if decomp_table is not None and operators.isdisjoint(decomp_table.keys()):
            return self
        return self.of(super().run_decompositions(decomp_table, **options))


def _make_buffers_parameters(module: nn.Module) -> None:
    """ExecuTorch 1.5 drops a parameter that a graph does not use, but stores such a buffer."""
    for part in module.modules():
        for name, buffer in list(part.named_buffers(recurse=False)):
            setattr(part, name, nn.Parameter(buffer, requires_grad=False))
