"""Take a state dict as a user has it, or say why it is not one of the backbone."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from timm.models import clean_state_dict
from torch import Tensor

from edge_case.runtime.errors import InvalidInput


def fitted(name: str, network: Any, given: object) -> dict[str, Tensor]:
    """The tensors of `network`, which is timm's `name` with no classifier, taken from `given`.

    A classifier is left out, as are the prefixes that `DataParallel` and `torch.compile` add.
    """
    state, classifier = network.state_dict(), f"{network.pretrained_cfg['classifier']}."
    # BatchNorm's counts of batches have no part in what it computes.
    counts = {key: torch.tensor(0) for key, value in state.items() if not value.is_floating_point()}
    expected = {key: value for key, value in state.items() if key not in counts}
    weights = {
        key: value
        for key, value in clean_state_dict(_tensors(given)).items()
        if not key.startswith(classifier) and key not in counts
    }
    problems = {
        "lacks": [key for key in expected if key not in weights],
        "has the unknown": [key for key in weights if key not in expected],
        "has another shape for": [
            key for key in weights if key in expected and weights[key].shape != expected[key].shape
        ],
        "has values that are not finite in": [
            key for key, value in weights.items() if not value.isfinite().all()
        ],
    }
    if found := [f"{problem} {_some(keys)}" for problem, keys in problems.items() if keys]:
        raise InvalidInput(
            f"The state dict is not one of timm's {name}: it {', and '.join(found)}. "
            "For another architecture, use `export_network`."
        )
    return {key: value.detach().cpu().float() for key, value in weights.items()} | counts


def _tensors(given: object) -> dict[str, Tensor]:
    if not isinstance(given, Mapping):
        raise InvalidInput(
            f"The backbone's weights must be a state dict, not {type(given).__name__}."
        )
    if others := [str(key) for key, value in given.items() if not torch.is_tensor(value)]:
        raise InvalidInput(
            f"The backbone's weights must be a state dict, but {_some(others)} is no tensor. "
            "If this is a checkpoint of training, give the state dict that is inside it."
        )
    return {str(key): value for key, value in given.items()}


def _some(keys: Sequence[str]) -> str:
    return f"'{keys[0]}'" + (f" (and {len(keys) - 1} more)" if len(keys) > 1 else "")
