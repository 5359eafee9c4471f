"""Import a checkpoint of github.com/mpatacchiola/contextual-squeeze-and-excitation.

The CaSE authors' files record no architecture, so it is read off the tensors' names and shapes.
"""

import pickle
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor

from edge_case.model import backbones
from edge_case.model.config import AdapterConfig, ModelConfig
from edge_case.model.model import Model
from edge_case.runtime.engines.quiet import quiet
from edge_case.runtime.errors import DamagedFile, InvalidInput, storage_errors

_GENERATOR_KEY = re.compile(r"(.+)\.gamma_generator\.(\w+)\.(weight|bias)")
# The repository names a generator's layers, and the paper's listing numbers them.
_LAYERS = {
    "gamma_lin1": "first",
    "gamma_lin2": "second",
    "gamma_lin3": "last",
    "0": "first",
    "2": "second",
    "4": "last",
}
_BACKBONES = {
    "features": "efficientnet_b0",
    "conv1": "resnet18",
    "root": "resnetv2_50x1_bit",
}
"""By the first part of a file's first key."""


def import_checkpoint(path: Path) -> Model:
    """The model in `path`, with its authors' gammas and embeddings. No pickled code is run."""
    generators: dict[str, dict[str, Tensor]] = {}
    others: dict[str, Tensor] = {}
    for key, tensor in _read(path).items():
        if (match := _GENERATOR_KEY.fullmatch(key)) and match[2] in _LAYERS:
            generators.setdefault(match[1], {})[f"{_LAYERS[match[2]]}.{match[3]}"] = tensor
        elif not key.endswith("num_batches_tracked"):
            others[key] = tensor
    if not generators:
        raise InvalidInput(f"{path} has no CaSE blocks: no key has 'gamma_generator' in it.")

    backbone, weights = _backbone(others, path)
    config = ModelConfig(
        backbone=backbone,
        adapter=_adapter_config(generators, path),
        pooled_site=any(site.startswith(("avgpool", "adapter_last")) for site in generators),
        normalize=False,
    )
    model = Model(config, weights)
    try:
        model.adapter.load_state_dict(
            {
                f"generators.{site}.{name}": tensor
                for site, generator in enumerate(generators.values())
                for name, tensor in generator.items()
            }
        )
    except RuntimeError as error:
        raise InvalidInput(
            f"The {len(generators)} CaSE blocks in {path} do not fit the "
            f"{len(model.backbone.sites)} sites of {backbone}."
        ) from error
    return model


def _read(path: Path) -> Mapping[str, Tensor]:
    with storage_errors("read", path), path.open("rb") as file:
        try:
            if zipfile.is_zipfile(file):
                # torch does not check the archive's checksums.
                with zipfile.ZipFile(file) as archive:
                    if (member := archive.testzip()) is not None:
                        raise DamagedFile(f"{path} is damaged: {member} fails its checksum.")
            file.seek(0)
            with quiet():
                content = torch.load(file, map_location="cpu", weights_only=True)
        except DamagedFile:
            raise
        except pickle.UnpicklingError as error:
            raise DamagedFile(
                f"{path} is not a checkpoint, or holds pickled code, which is never run."
            ) from error
        except Exception as error:  # What a damaged archive raises depends on where the damage is.
            raise DamagedFile(f"{path} is truncated or damaged, or is not a checkpoint.") from error
    weights = content.get("backbone") if isinstance(content, Mapping) else None
    if not isinstance(weights, Mapping) or not all(map(torch.is_tensor, weights.values())):
        raise InvalidInput(f"{path} is not a CaSE checkpoint: it has no 'backbone' state dict.")
    for key, tensor in weights.items():
        if not tensor.isfinite().all():
            raise DamagedFile(f"{path} is damaged: '{key}' holds values that are not finite.")
    return {str(key).removeprefix("module."): tensor for key, tensor in weights.items()}


def _backbone(tensors: Mapping[str, Tensor], path: Path) -> tuple[str, backbones.Weights]:
    """The backbone's name, and its weights under timm's names."""
    if name := _BACKBONES.get(next(iter(tensors), "").partition(".")[0]):
        template = backbones.untrained(name)
        shapes = {key: value.shape for key, value in template.items() if value.ndim}
        # torchvision and timm list their tensors alike, whatever they call them.
        keys = map(_bit_key, tensors) if name == _BACKBONES["root"] else shapes
        weights = dict(zip(keys, tensors.values(), strict=False))
        if len(weights) == len(tensors) and {k: v.shape for k, v in weights.items()} == shapes:
            return name, {**template, **weights}
    raise InvalidInput(
        f"The backbone in {path} is not supported. It must be one of: "
        f"{', '.join(_BACKBONES.values())}."
    )


def _bit_key(key: str) -> str:
    key = re.sub(
        r"body\.block(\d+)\.unit(\d+)",
        lambda match: f"stages.{int(match[1]) - 1}.blocks.{int(match[2]) - 1}",
        key,
    )
    renamed = {"root": "stem", "head.gn": "norm", "gn": "norm", "downsample": "downsample.conv"}
    for theirs, timms in renamed.items():
        key = key.replace(theirs, timms)
    return key


def _adapter_config(generators: Mapping[str, Mapping[str, Tensor]], path: Path) -> AdapterConfig:
    """A reduction and a minimum that give every hidden width in the file."""
    shapes = [layers.get("first.weight", torch.empty(0)).shape for layers in generators.values()]
    if all(len(shape) == 2 and min(shape) > 0 for shape in shapes):
        least = min(hidden for hidden, _ in shapes)
        widest = max(channels for _, channels in shapes)
        for reduction in sorted(range(1, widest + 1), key=int.bit_count):  # Powers of two first.
            if all(hidden == max(least, channels // reduction) for hidden, channels in shapes):
                return AdapterConfig(reduction=reduction, min_units=least)
    raise InvalidInput(f"The hidden widths of the CaSE blocks in {path} follow no one reduction.")
