"""Backbones that stay in int8 from pixels to embedding, on ranges that are fixed at export.

That is what makes int8 fast, and it suits networks of convolutions and ReLUs alone.
"""

from collections.abc import Iterable
from itertools import chain

from torch import Tensor, nn

from edge_case import pictures
from edge_case.export.int8.static.backbone import Int8Backbone
from edge_case.export.int8.static.calibration import Seen, observe
from edge_case.export.int8.weights import LEVELS
from edge_case.model.backbones import Backbone
from edge_case.model.backbones.mobile import Block, MobileBackbone
from edge_case.model.model import Model, as_batch
from edge_case.runtime.bundles.format import EngineName

_PARTS = (MobileBackbone, Block, nn.ModuleList, nn.Sequential)
_LAYERS = (nn.Conv2d, nn.ReLU, nn.ReLU6, nn.Identity)
_GENERATED = 6
_ONNX_LEVELS = 64
"""On x86 without VNNI, ONNX Runtime adds two products of a byte and a weight in 16 bits."""


def suits(model: Model) -> bool:
    """Whether `model` has only such layers, under gammas from 0 to 2."""
    adapter, backbone = model.config.adapter, model.backbone
    return (
        (adapter.name, adapter.output) in {("case", "sigmoid"), ("none", "sigmoid")}
        and all(type(module) in _PARTS + _LAYERS for module in backbone.modules())
        and all(_is_plain(module) for module in backbone.modules() if type(module) is Block)
    )


def _is_plain(block: Block) -> bool:
    return block.excite is None and not (block.residual and block.projection() is None)


def calibrate(model: Model, contexts: Iterable[Tensor]) -> Seen:
    """Each of `contexts` is a task's photos, for its own gammas."""
    # They add colours and edges, in case the photos are all of one kind.
    generated = map(as_batch, pictures.generate(_GENERATED, model.config.size).values())
    return observe(model, chain(contexts, generated))


def backbone_for(engine: EngineName, model: Model, seen: Seen) -> Backbone:
    """An int8 stand-in for `model`'s."""
    assert isinstance(model.backbone, MobileBackbone)
    return Int8Backbone(model.backbone, seen, _ONNX_LEVELS if engine == "onnx" else LEVELS)
