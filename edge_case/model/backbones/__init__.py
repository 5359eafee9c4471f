"""The supported timm architectures, and how each family gets its sites."""

from collections.abc import Mapping
from typing import Any

import timm
import torch
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError
from torch import Tensor

from edge_case.model.backbones import state_dicts
from edge_case.model.backbones.base import (
    Backbone,
    Gate,
    MapBackbone,
    Modulation,
    Site,
    TimmBackbone,
)
from edge_case.model.backbones.bit import BitBackbone
from edge_case.model.backbones.mobile import MobileBackbone
from edge_case.model.backbones.resnet import ResNetBackbone, SmallStemResNet
from edge_case.runtime.errors import EdgeCaseError, InvalidInput

__all__ = [
    "SUPPORTED",
    "Backbone",
    "Gate",
    "MapBackbone",
    "Modulation",
    "Site",
    "Weights",
    "build",
    "checked",
    "full_name",
    "pretrained",
    "untrained",
]

Weights = Mapping[str, Tensor]
"""A timm state dict, without the classifier."""

_FAMILIES: tuple[type[TimmBackbone], ...] = (
    MobileBackbone,
    ResNetBackbone,
    SmallStemResNet,
    BitBackbone,
)
SUPPORTED = {name: family for family in _FAMILIES for name in family.architectures}


def build(name: str, weights: Weights, *, pooled_site: bool) -> Backbone:
    """The frozen backbone called `name`, with these weights."""
    network = _create(name)
    network.load_state_dict(weights)
    backbone = _family(name)(network.eval()).requires_grad_(False)
    if pooled_site:
        backbone.add_pooled_site()
    return backbone


def checked(name: str, state_dict: object) -> Weights:
    """The weights in a state dict of `name`, which may have been fine-tuned with a classifier."""
    with torch.device("meta"):
        network = _create(name)
    return state_dicts.fitted(name, network, state_dict)


def pretrained(name: str) -> Weights:
    """timm's weights for `name`. They are downloaded once, into the Hugging Face cache."""
    # timm would ask the hub even for a cached file, and offline that retries for half a minute.
    cached = try_to_load_from_cache(_timm_config(name).hf_hub_id or name, "model.safetensors")
    source = {"file": cached} if isinstance(cached, str) else None
    try:
        weights: Weights = _create(
            name, pretrained=True, pretrained_cfg_overlay=source
        ).state_dict()
    except (OSError, RuntimeError, SafetensorError) as error:
        raise EdgeCaseError(
            f"Cannot get the weights of {name}: {error} The first use needs a connection. "
            "If the copy in the Hugging Face cache is damaged, remove it."
        ) from error
    return weights


def untrained(name: str) -> Weights:
    """Random weights for `name`, which show its tensors' names, order and shapes."""
    weights: Weights = _create(name).state_dict()
    return weights


def full_name(name: str) -> str:
    """`name` with its tag, since timm may change which weights a bare name stands for."""
    return f"{_architecture(name)}.{_timm_config(name).tag}"


def _create(name: str, **options: object) -> Any:
    _timm_config(name)
    with torch.random.fork_rng(devices=[]):
        return _family(name).create(name, **options)


def _timm_config(name: str) -> Any:
    source = _family(name).timm_name(name)
    try:
        return timm.get_pretrained_cfg(source)
    except RuntimeError as error:
        tags = ", ".join(timm.list_pretrained(f"{_architecture(source)}.*"))
        raise InvalidInput(f"timm has no weights called '{source}'. It has: {tags}.") from error


def _family(name: str) -> type[TimmBackbone]:
    if _architecture(name) not in SUPPORTED:
        raise InvalidInput(
            f"The backbone '{name}' is not supported. Choose from: {', '.join(SUPPORTED)}."
        )
    return SUPPORTED[_architecture(name)]


def _architecture(name: str) -> str:
    return name.partition(".")[0]
