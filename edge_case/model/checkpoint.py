"""Our checkpoint format: safetensors, with the configuration in the header."""

import os
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor

from edge_case.model import backbones
from edge_case.model.config import ModelConfig
from edge_case.model.model import Model, fingerprint
from edge_case.runtime.errors import DamagedFile, InvalidInput
from edge_case.runtime.storage import atomic, tensor_file
from edge_case.runtime.storage.schema import Sealed, Sha256

FORMAT_VERSION = 2
_LARGEST = 2 << 30


class _Header(Sealed):
    format: Literal["edge-case-checkpoint"] = "edge-case-checkpoint"
    format_version: Literal[1, 2] = 2
    """Version 2 added keys to `config.adapter`. Their defaults are what version 1 meant."""
    config: ModelConfig
    backbone_sha256: Sha256


def save_checkpoint(
    model: Model, path: str | os.PathLike[str], *, with_backbone: bool = True
) -> None:
    """Write `model`. Without its backbone, loading takes that from timm and checks its hash."""
    tensors = {f"adapter.{name}": tensor for name, tensor in model.adapter.state_dict().items()}
    tensors |= {f"background.{name}": tensor for name, tensor in model.background.items()}
    if with_backbone:
        tensors |= {f"backbone.{name}": tensor for name, tensor in model.backbone_weights.items()}
    header = _Header(config=model.config, backbone_sha256=fingerprint(model.backbone_weights))
    arrays = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
    check_replaceable(Path(path))
    atomic.write_file(Path(path), tensor_file.encode(header, arrays))


def load_checkpoint(path: Path) -> Model:
    """Read a file that `save_checkpoint` wrote."""
    header, arrays = tensor_file.read(
        path, _Header, kind="checkpoint", version=FORMAT_VERSION, limit=_LARGEST
    )

    def part(prefix: str) -> dict[str, Tensor]:
        return {
            name.removeprefix(prefix): torch.tensor(array)
            for name, array in arrays.items()
            if name.startswith(prefix)
        }

    weights = part("backbone.") or backbones.pretrained(header.config.backbone)
    if fingerprint(weights) != header.backbone_sha256:
        raise DamagedFile(
            f"The weights of {header.config.backbone} are not those that {path} was trained with. "
            "If they come from the Hugging Face cache, remove them there and try again."
        )
    try:
        model = Model(header.config, weights)
        model.adapter.load_state_dict(part("adapter."))
    except (RuntimeError, InvalidInput) as error:
        raise DamagedFile(f"{path} does not fit its own configuration: {error}") from error
    model.background = part("background.")
    return model


def is_checkpoint(path: Path) -> bool:
    """Whether `path` is in our format."""
    return tensor_file.holds(path, "checkpoint")


def check_replaceable(path: Path) -> None:
    """Refuse a path where something other than an earlier checkpoint stands."""
    atomic.check_replaceable(path, "checkpoint", is_checkpoint)
