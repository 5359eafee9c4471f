"""Core ML's operations in PyTorch, by their names and arguments in its intermediate language.

Floating-point constants arrive as tensors, and other constants as plain Python.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


def _padded(
    x: Tensor, pad_type: str, pad: list[int], spans: list[int], strides: list[int], value: float = 0
) -> Tensor:
    """`spans` is how many pixels the kernel covers along each axis."""
    if pad_type != "custom":
        axes = zip(x.shape[2:], spans, strides, strict=True)
        totals = [max(0, span - 1 - (size - 1) % stride) for size, span, stride in axes]
        pad = [side * (pad_type == "same") for n in totals for side in (n // 2, n - n // 2)]
    return _pad(x, pad, "constant", torch.tensor(value))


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
    spans = [(side - 1) * step + 1 for side, step in zip(weight.shape[2:], dilations, strict=True)]
    padded = _padded(x, pad_type, pad, spans, strides)
    return functional.conv2d(padded, weight, bias, strides, 0, dilations, groups)


def _max_pool(
    x: Tensor,
    *,
    kernel_sizes: list[int],
    strides: list[int],
    pad_type: str,
    pad: list[int],
    ceil_mode: bool,
) -> Tensor:
    padded = _padded(x, pad_type, pad, kernel_sizes, strides, -math.inf)
    return functional.max_pool2d(padded, kernel_sizes, strides, ceil_mode=ceil_mode)


def _avg_pool(
    x: Tensor,
    *,
    kernel_sizes: list[int],
    strides: list[int],
    pad_type: str,
    pad: list[int],
    ceil_mode: bool,
    exclude_padding_from_average: bool,
) -> Tensor:
    def pooled(x: Tensor) -> Tensor:
        padded = _padded(x, pad_type, pad, kernel_sizes, strides)
        return functional.avg_pool2d(padded, kernel_sizes, strides, 0, ceil_mode)

    return pooled(x) / pooled(torch.ones_like(x)) if exclude_padding_from_average else pooled(x)


def _pad(x: Tensor, pad: list[int], mode: str, constant_val: Tensor) -> Tensor:
    last_axis_first = [side for n in range(len(pad), 0, -2) for side in pad[n - 2 : n]]
    if mode != "constant":
        last_axis_first = last_axis_first[:4]  # Core ML too reflects only the last two axes.
    return functional.pad(x, last_axis_first, mode, float(constant_val) or None)


def _layer_norm(
    x: Tensor, axes: list[int], epsilon: Tensor, gamma: Tensor | int = 1, beta: Tensor | int = 0
) -> Tensor:
    variance, mean = torch.var_mean(x, axes, correction=0, keepdim=True)
    return (x - mean) * (variance + epsilon).rsqrt() * gamma + beta


def _matmul(x: Tensor, y: Tensor, transpose_x: bool, transpose_y: bool) -> Tensor:
    return (x.mT if transpose_x else x) @ (y.mT if transpose_y else y)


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


def _split(
    x: Tensor, axis: int, num_splits: int = 1, split_sizes: Sequence[int] = ()
) -> Sequence[Tensor]:
    return torch.split(x, list(split_sizes), axis) if split_sizes else x.chunk(num_splits, axis)


OPERATIONS: dict[str, Callable[..., Tensor | Sequence[Tensor]]] = {
    "abs": lambda x: x.abs(),
    "add": lambda x, y: x + y,
    "avg_pool": _avg_pool,
    "batch_norm": lambda x, mean, variance, epsilon, gamma=None, beta=None: functional.batch_norm(
        x, mean, variance, gamma, beta, eps=float(epsilon)
    ),
    "cast": lambda x, dtype: x,  # The rounding follows from the output's type.
    "clip": lambda x, alpha, beta: x.clamp(alpha, beta),
    "concat": _concat,
    "conv": _conv,
    "equal": lambda x, y: (torch.as_tensor(x) == torch.as_tensor(y)).float(),
    "expand_dims": lambda x, axes: x.reshape(np.expand_dims(x.numpy(), tuple(axes)).shape),
    "gelu": lambda x, mode: functional.gelu(x, approximate="none" if mode == "EXACT" else "tanh"),
    "identity": lambda x: x,
    "layer_norm": _layer_norm,
    "leaky_relu": lambda x, alpha: functional.leaky_relu(x, float(alpha)),
    "linear": lambda x, weight, bias=None: functional.linear(x, weight, bias),
    "matmul": _matmul,
    "max_pool": _max_pool,
    "maximum": lambda x, y: x.maximum(y),
    "minimum": lambda x, y: x.minimum(y),
    "mul": lambda x, y: x * y,
    "pad": _pad,
    "pow": lambda x, y: x**y,
    "real_div": lambda x, y: x / y,
    "reduce_argmax": lambda x, axis, keep_dims, output_dtype=None: x.argmax(axis, keep_dims),
    "reduce_l2_norm": lambda x, axes, keep_dims: x.square().sum(axes, keep_dims).sqrt(),
    "reduce_max": lambda x, axes, keep_dims: x.amax(axes, keep_dims),
    "reduce_mean": lambda x, axes, keep_dims: x.mean(axes, keep_dims),
    "reduce_sum": lambda x, axes, keep_dims: x.sum(axes, keep_dims),
    "relu": lambda x: x.relu(),
    "relu6": lambda x: x.clamp(0, 6),
    "reshape": lambda x, shape: x.reshape(shape),
    "rsqrt": lambda x, epsilon: (x + epsilon).rsqrt(),
    "scaled_dot_product_attention": lambda query, key, value, attn_mask=None: (
        functional.scaled_dot_product_attention(query, key, value, attn_mask)
    ),
    "sigmoid": lambda x: x.sigmoid(),
    "sigmoid_hard": lambda x, alpha, beta: (alpha * x + beta).clamp(0, 1),
    "silu": lambda x: functional.silu(x),
    "slice_by_index": _slice,
    "softmax": lambda x, axis: x.softmax(axis),
    "split": _split,
    "sqrt": lambda x: x.sqrt(),
    "square": lambda x: x.square(),
    "squeeze": lambda x, axes: x.squeeze(axes),
    "sub": lambda x, y: x - y,
    "tanh": lambda x: x.tanh(),
    "thresholded_relu": lambda x, alpha: x * (x >= alpha),
    "tile": lambda x, reps: x.tile(reps),
    "transpose": lambda x, perm: x.permute(perm),
}
