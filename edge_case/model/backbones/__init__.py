"""The supported timm architectures, and how each family gets its sites."""

from collections.abc import Mapping
from typing import Any

import timm
import torch
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError
from torch import Tensor

from edge_case.model.backbones.base import Backbone, Gate, Site
from edge_case.model.backbones.mobile import MobileBackbone
from edge_case.runtime.errors import EdgeCaseError, InvalidInput

__all__ = [
    "Backbone",
    "Gate",
    "Site",
    "Weights",
    "build",
    "full_name",
    "normalization",
    "pretrained",
    "untrained",
]

Weights = Mapping[str, Tensor]
"""A timm state dict, without the classifier."""

_FAMILIES = {
    "efficientnet_b0": MobileBackbone,
    "mobilenetv3_small_050": MobileBackbone,
    "mobilenetv3_small_075": MobileBackbone,
    "mobilenetv3_small_100": MobileBackbone,
    "mobilenetv3_large_100": MobileBackbone,
}


def build(name: str, weights: Weights, *, pooled_site: bool) -> Backbone:
    """The frozen backbone called `name`, with these weights."""
    network = _create(name)
    network.load_state_dict(weights)
    family = _FAMILIES[_architecture(name)]
    return family(network.eval(), pooled_site=pooled_site).requires_grad_(False)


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


def normalization(name: str) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The mean and standard deviation of RGB in 0..1 that the backbone was trained with."""
    config = _timm_config(name)
    return config.mean, config.std


def _create(name: str, **options: object) -> Any:
    _timm_config(name)
    with torch.random.fork_rng(devices=[]):
        return timm.create_model(name, num_classes=0, **options)


def _timm_config(name: str) -> Any:
    if _architecture(name) not in _FAMILIES:
        raise InvalidInput(
            f"The backbone '{name}' is not supported. Choose from: {', '.join(_FAMILIES)}."
        )
    try:
        return timm.get_pretrained_cfg(name)
    except RuntimeError as error:
        tags = ", ".join(timm.list_pretrained(f"{_architecture(name)}.*"))
        raise InvalidInput(f"timm has no weights called '{name}'. It has: {tags}.") from error


def _architecture(name: str) -> str:
    return name.partition(".")[0]
