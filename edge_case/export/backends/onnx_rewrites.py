"""Forms that ONNX Runtime runs faster or in less memory, for the same values."""

from functools import partial
from typing import Any

import numpy as np
from onnxscript import ir, rewriter
from onnxscript.rewriter.rules.common import fuse_hardswish_rules

_FEWEST_SHARED = 50_000
"""Fewer weights are not worth the time of two more nodes."""


def apply(model: ir.Model, *, shares_weights: bool = True) -> None:
    """Rewrite `model` in place. It `shares_weights` with other sessions at a small cost in time."""
    ours = [_pool(), _layer_norm(), _gate_in_weights()]
    ours += [_vector_product()] if shares_weights else []
    # A hard sigmoid is spelt out for the other formats' sake, but here it fuses with its Conv.
    rewriter.rewrite(model, [*fuse_hardswish_rules().rules, *ours])


def _pool() -> rewriter.RewriteRule:
    """A pool reads the blocked layout that x86's convolutions write, and a mean does not."""

    def pattern(op: Any, x: Any, axes: Any) -> Any:
        return op.ReduceMean(x, axes, keepdims=1, _outputs=["mean"])

    def applies(_: Any, x: ir.Value, mean: ir.Value, **__: Any) -> bool:
        return len(_shape(x)) == 4 and _shape(mean) == (*_shape(x)[:2], 1, 1)

    return rewriter.RewriteRule(pattern, lambda op, x, **_: op.GlobalAveragePool(x), applies)


def _layer_norm() -> rewriter.RewriteRule:
    """One node for the seven in which each site's `Rescale` is spelt out for ExecuTorch."""

    def pattern(op: Any, x: Any, average: Any, epsilon: Any) -> Any:
        linear = partial(op.Gemm, alpha=1.0, beta=1.0, transA=0, transB=1)
        centred = op.Sub(x, linear(x, average))
        variance = linear(op.Mul(centred, centred), average, epsilon)
        return op.Mul(centred, op.Reciprocal(op.Sqrt(variance)))

    def applies(_: Any, average: Any, epsilon: Any, **__: Any) -> bool:
        if not (average.is_initializer() and epsilon.is_initializer()):
            return False
        weights = average.const_value.numpy()
        is_mean = len(weights) == 1 and np.allclose(weights * weights.size, 1)
        return is_mean and _shape(epsilon) == (1,)

    def replacement(op: Any, x: Any, average: Any, epsilon: Any) -> Any:
        ones = op.Constant(value_floats=[1.0] * _shape(average)[1])
        return op.LayerNormalization(x, ones, epsilon=epsilon.const_value.numpy().item())

    return rewriter.RewriteRule(pattern, replacement, applies)


def _gate_in_weights() -> rewriter.RewriteRule:
    """Scale a convolution's weights and not its input, where they are the smaller.

    Only a pointwise one stays fast with weights that change, so any other needs a constant gate.
    """

    def pattern(op: Any, x: Any, gate: Any, weight: Any, bias: Any) -> Any:
        return op.Conv(op.Mul(x, gate), weight, bias, _outputs=["y"])

    def applies(_: Any, x: ir.Value, gate: ir.Value, weight: ir.Value, **__: Any) -> bool:
        match _shape(x), _shape(gate), _shape(weight):
            case (_, channels, height, width), (1, gated, 1, 1), (filters, read, rows, columns):
                is_smaller = filters * rows * columns < height * width
                is_fast = rows == columns == 1 or gate.is_initializer()
                return bool(channels == gated == read and is_smaller and is_fast)
        return False

    def replacement(op: Any, x: Any, gate: Any, weight: Any, bias: Any, y: Any) -> Any:
        return op.Conv(x, op.Mul(weight, gate), bias, **y.producer().attributes)

    return rewriter.RewriteRule(pattern, replacement, applies)


def _vector_product() -> rewriter.RewriteRule:
    """A convolution of a single pixel is a product of a matrix and a vector.

    On x86, each session has a reordered copy of a convolution's weights. A product's first factor
    is read where it lies, so the sessions share it. Over half of a MobileNetV3 are such weights.
    """

    def pattern(op: Any, x: Any, weight: Any, bias: Any) -> Any:
        return op.Conv(x, weight, bias, _outputs=["y"])

    def applies(_: Any, x: ir.Value, weight: ir.Value, y: Any, **__: Any) -> bool:
        match _shape(x), _shape(weight):
            case (1, channels, 1, 1), (filters, read, 1, 1) if channels == read:
                return (
                    filters * channels >= _FEWEST_SHARED
                    and not any(y.producer().attributes.get_ints("pads", ()))
                    and weight.is_initializer()
                )
        return False

    def replacement(op: Any, x: Any, weight: Any, bias: Any, y: Any) -> Any:
        rows = weight.const_value.numpy()[..., 0, 0]
        matrix = op.initializer(ir.tensor(rows, name=f"{y.name}.weight"))
        product = op.Gemm(matrix, op.Flatten(x, axis=4), op.Flatten(bias, axis=1))
        return op.Reshape(product, op.Constant(value_ints=[1, -1, 1, 1]))

    return rewriter.RewriteRule(pattern, replacement, applies)


def _shape(value: ir.Value) -> tuple[Any, ...]:
    return tuple(value.shape or ())
