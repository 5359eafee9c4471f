"""Round a model's weights to int8, except where that would harm it.

Rounding every layer, or fixing each activation's range ahead of time, wrecks EfficientNet and
MobileNetV3, and a task's gammas move those ranges too. So no range is fixed here: an engine that
computes in int8 finds each one as it runs. Calibration decides which layers stay in floating point.
The fragile ones are early and small, so a little room for them removes nearly all of the error.

The result is an ordinary model.
"""

import copy
from collections.abc import Iterable
from functools import partial

import torch
from torch import Tensor

from edge_case.export.int8.weights import Layer, layers_of, on_grid
from edge_case.export.torch_private import with_weight
from edge_case.model.model import Model

_FLOAT_SHARE = 0.012
"""Of the model's parameters: the room for fragile layers."""


def rounded(model: Model, contexts: Iterable[Tensor]) -> Model:
    """A copy of `model` on the grid. Each of `contexts` is a task's photos, for its own gammas."""
    model = copy.deepcopy(model)
    layers, harm = layers_of(model), _harm(model, contexts)
    room = _FLOAT_SHARE * sum(parameter.numel() for parameter in model.parameters())
    for name in sorted(layers, key=lambda name: -harm[name] / layers[name].weight.numel()):
        weight = layers[name].weight
        if weight.numel() <= room:
            room -= weight.numel()
        else:
            weight.data = on_grid(weight.data)
    return model


def _harm(model: Model, contexts: Iterable[Tensor]) -> dict[str, float]:
    """For each layer, the squared error that int8 there alone would put on the embeddings.

    To first order, that is its output's error times the gradient of a random projection of the
    embedding. One backward pass thus measures every layer.
    """
    layers = layers_of(model)
    harm = dict.fromkeys(layers, 0.0)

    def watch(name: str, layer: Layer, inputs: tuple[Tensor], output: Tensor) -> None:
        with torch.no_grad():
            error = with_weight(layer, _rounded_input(inputs[0]), on_grid(layer.weight)) - output

        def add(gradient: Tensor) -> None:
            harm[name] += float((error * gradient).flatten(1).sum(1).square().sum())

        if output.requires_grad:
            output.register_hook(add)

    hooks = [layer.register_forward_hook(partial(watch, name)) for name, layer in layers.items()]
    random = torch.Generator().manual_seed(0)
    with torch.enable_grad():
        for images in contexts:
            images = images.detach().requires_grad_()
            embeddings = model(images, strength=model.config.defaults.strength).embeddings
            torch.autograd.grad(embeddings, images, torch.randn(embeddings.shape, generator=random))
    for hook in hooks:
        hook.remove()
    return harm


def _rounded_input(x: Tensor) -> Tensor:
    """Each photo's values, on 256 levels over their own range."""
    axes = tuple(range(1, x.ndim))
    span = x.amax(axes, keepdim=True).clamp_min(0) - x.amin(axes, keepdim=True).clamp_max(0)
    step = span.clamp_min(1e-12) / 255
    return (x / step).round() * step
