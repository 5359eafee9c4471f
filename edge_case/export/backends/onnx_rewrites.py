"""Forms that ONNX Runtime runs faster, for the same values."""

from typing import Any

from onnxscript import ir, rewriter
from onnxscript.rewriter.rules.common import fuse_hardswish_rules


def apply(model: ir.Model) -> None:
    """Rewrite `model` in place."""
    # A hard sigmoid is spelt out for the other formats' sake, but here it fuses with its Conv.
    rewriter.rewrite(model, [*fuse_hardswish_rules().rules, _pool(), _gate_in_weights()])


def _pool() -> rewriter.RewriteRule:
    """A pool reads the blocked layout that x86's convolutions write, and a mean does not."""

    def pattern(op: Any, x: Any, axes: Any) -> Any:
        return op.ReduceMean(x, axes, keepdims=1, _outputs=["mean"])

    def applies(_: Any, x: ir.Value, mean: ir.Value, **__: Any) -> bool:
        return len(_shape(x)) == 4 and _shape(mean) == (*_shape(x)[:2], 1, 1)

    return rewriter.RewriteRule(pattern, lambda op, x, **_: op.GlobalAveragePool(x), applies)


def _gate_in_weights() -> rewriter.RewriteRule:
    """Scale a pointwise convolution's weights and not its input, where they are the smaller."""

    def pattern(op: Any, x: Any, gate: Any, weight: Any, bias: Any) -> Any:
        return op.Conv(op.Mul(x, gate), weight, bias, _outputs=["y"])

    def applies(_: Any, x: ir.Value, gate: ir.Value, weight: ir.Value, **__: Any) -> bool:
        match _shape(x), _shape(gate), _shape(weight):
            case (_, channels, height, width), (1, gated, 1, 1), (filters, read, 1, 1):
                return bool(channels == gated == read and filters < height * width)
        return False

    def replacement(op: Any, x: Any, gate: Any, weight: Any, bias: Any, y: Any) -> Any:
        return op.Conv(x, op.Mul(weight, gate), bias, **y.producer().attributes)

    return rewriter.RewriteRule(pattern, replacement, applies)


def _shape(value: ir.Value) -> tuple[Any, ...]:
    return tuple(value.shape or ())
