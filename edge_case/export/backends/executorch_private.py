"""All that the exporter needs of ExecuTorch's private names, as they are in 1.5.1."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from executorch.backends.xnnpack import _passes, xnnpack_preprocess
from executorch.backends.xnnpack.operators.node_visitor import _node_visitor_dict as serializers
from executorch.exir.pass_base import ExportedProgramPassBase, ExportedProgramPassResult
from executorch.exir.passes.constant_prop_pass import constant_prop_pass
from torch.export import ExportedProgram
from torch.fx import Node

_NEEDED_ONLY_FOR = {
    _passes.XNNPACKRemoveCloneOpsTransform: "clone",
    _passes.DimOrderOpsRevertPass: "dim_order",
    _passes.ConvertToUpsampleBilinear2d: "upsample|index",
    _passes.ConvertToLinearPass: "mm",
    _passes.PropagateCustomMetaPass: "quantize",
    _passes.ConvertToSDPAPass: "softmax",
    _passes.FuseBatchNormPass: "batch_norm",
    _passes.DecomposeBatchNorm: "batch_norm",
    _passes.FuseActivationPass: "relu|hardtanh",
    _passes.DecomposeConcatenate: "cat",
    _passes.RemoveGetItemPass: r"\bmax",
    _passes.InsertPadQDQPass: "pad",
    _passes.Conv1dUnsqueezePass: "convolution.default/3",
    _passes.PReLUReshapePass: "prelu",
}
"""What some node's `operator/rank` must contain, or the pass has nothing to match."""


class CastConstants(ExportedProgramPassBase):  # type: ignore[misc]
    """Each Python number in an fp16 graph is an fp32 constant, to be cast at every call."""

    def call(self, program: ExportedProgram) -> ExportedProgramPassResult:
        return ExportedProgramPassResult(constant_prop_pass(program, _skip_dim_order=False), True)


@contextmanager
def convolutions_stored_as_given() -> Iterator[None]:
    """ExecuTorch 1.5 widens an fp16 convolution's weights, which XNNPACK would narrow again."""
    target = "aten.convolution.default"
    stock = serializers[target]

    class AsGiven(stock):  # type: ignore[misc, valid-type]
        def define_tensor(self, *arguments: object, **options: object) -> None:
            super().define_tensor(*arguments, **options | {"force_fp32": False})

    serializers[target] = AsGiven
    try:
        yield
    finally:
        serializers[target] = stock


@contextmanager
def only_needed_passes() -> Iterator[None]:
    """ExecuTorch 1.5 traces the graph again in each pass, even one that has nothing to match."""
    stock = xnnpack_preprocess.XNNPACKPassManager

    def manager(program: ExportedProgram, passes: list[type] | None) -> object:
        calls = (node for node in program.graph.nodes if node.op == "call_function")
        names = " ".join(map(_name, calls))
        idle = [one for one, parts in _NEEDED_ONLY_FOR.items() if not re.search(parts, names)]
        return stock(program, [one for one in stock(program, passes).passes if one not in idle])

    xnnpack_preprocess.XNNPACKPassManager = manager
    try:
        yield
    finally:
        xnnpack_preprocess.XNNPACKPassManager = stock


def _name(node: Node) -> str:
    return f"{getattr(node.target, '__name__', '')}/{getattr(node.meta.get('val'), 'ndim', '')}"
