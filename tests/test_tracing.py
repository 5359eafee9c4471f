"""The shortcuts of an export change nothing in what it writes."""

import contextlib

import pytest
import torch
from torch import nn
from torch.export import ExportedProgram

from edge_case.export import tracing
from edge_case.export.split import split
from tests import models

pytestmark = pytest.mark.slow

aten = torch.ops.aten


def operators(program):
    return [node.target for node in program.graph.nodes if node.op == "call_function"]


def test_graph_is_traced_once_and_each_caller_may_change_its_copy(monkeypatch):
    graphs = split(models.plain("ds_r1_k3_s2_c16"))
    first = graphs.trace("inference")
    expected = operators(first)
    for node in first.graph.find_nodes(op="call_function", target=aten.relu.default):
        node.target = aten.tanh.default
    monkeypatch.setattr(torch.export, "export", None)

    assert operators(graphs.trace("inference")) == expected != operators(first)


def test_program_is_traced_again_only_to_decompose():
    program = tracing.trace(nn.Sequential(nn.Linear(2, 2), nn.SiLU(True)), (torch.ones(1, 2),))
    assert operators(program) == [aten.linear.default, aten.silu.default]
    assert program.run_decompositions({aten.gelu.default: torch.relu}) is program
    assert aten.relu.default in operators(
        program.run_decompositions({aten.silu.default: torch.relu})
    )


class EveryPass(nn.Module):
    """It has work for most of XNNPACK's passes."""

    def __init__(self):
        super().__init__()
        self.maps = nn.Sequential(
            *(nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.BatchNorm2d(4), nn.PReLU(4), nn.ZeroPad2d(1)),
        )
        self.rows = nn.Sequential(nn.Conv1d(4, 4, 3), nn.Flatten(), nn.Linear(92, 5))

    def forward(self, x):
        return torch.cat([self.rows(self.maps(x).flatten(2)).clone()] * 7, 1)


@pytest.mark.parametrize(
    "network",
    [
        EveryPass,
        lambda: nn.Sequential(nn.Conv2d(3, 4, 3), nn.Hardswish()),
        lambda: nn.Sequential(nn.Conv2d(3, 4, 3), nn.ReLU6(), nn.UpsamplingBilinear2d(9)),
    ],
)
def test_executorch_writes_the_same_bytes_without_them(network):
    from executorch.exir import to_edge_transform_and_lower

    from edge_case.export.backends import xnnpack
    from edge_case.export.backends.executorch_private import only_needed_passes

    module, inputs = models.disturbed(network()).eval(), (torch.ones(1, 3, 8, 8),)

    def written(program, *shortcuts):
        with contextlib.ExitStack() as stack:
            for shortcut in shortcuts:
                stack.enter_context(shortcut())
            lowered = to_edge_transform_and_lower(program, partitioner=[xnnpack.partitioner()])
            return lowered.to_executorch().buffer

    stock = tracing.trace(module, inputs)
    stock.__class__ = ExportedProgram
    quick = written(tracing.trace(module, inputs), only_needed_passes, tracing.less_bookkeeping)
    assert quick == written(stock)
