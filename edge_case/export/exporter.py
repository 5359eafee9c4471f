"""From a model to a bundle."""

import copy
import os
from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch
from torch import nn

from edge_case.evaluation.calibration import is_calibrated
from edge_case.export import episodes
from edge_case.export.checks import accuracy, reference
from edge_case.export.formats import Formats
from edge_case.export.recipe import ExportRecipe
from edge_case.export.split import cell_sizes, split
from edge_case.model import own_network
from edge_case.model.config import ModelConfig
from edge_case.model.model import Model
from edge_case.packaging.staging import staged_bundle
from edge_case.runtime.bundles import background, manifest
from edge_case.runtime.bundles.bundle_file import BundleFile
from edge_case.runtime.bundles.manifest import Manifest
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.progress import Progress, silent
from edge_case.runtime.storage import schema


def export(
    model: Model,
    out: str | os.PathLike[str],
    recipe: ExportRecipe | None = None,
    *,
    side_by_side: bool = False,
    progress: Progress = silent,
) -> Manifest:
    """Write `model` as a bundle in the folder `out`, and return its manifest.

    Every file is loaded again and compared with the model. On any failure, `out` stays as it was.
    With `side_by_side`, a second process writes the other formats while this one writes
    ExecuTorch's. It is sent the model by pickle, so it must be able to import the model's classes.
    """
    recipe = recipe or ExportRecipe()
    if "int8" in recipe.precision and recipe.data is None:
        raise InvalidInput(
            "int8 is calibrated, and its accuracy checked, on photos like your users'. "
            "Give folders of them as --data."
        )
    model, gate = _prepared(model, recipe), None
    if recipe.data is not None and set(recipe.precision) - {"fp32"}:
        gate = accuracy.Gate(model, recipe.data, recipe.episodes)
    steps = 1 + len(recipe.targets())
    with staged_bundle(Path(out)) as root:
        if recipe.data is not None and not is_calibrated(model.config.defaults):
            progress("Calibrating", 0, steps)
            defaults = episodes.fitted_defaults(model, recipe.data, recipe.episodes)
            model.config = model.config.changed(defaults=defaults)
        progress("Running the PyTorch model", 0, steps)
        cells = cell_sizes(model) if recipe.find else None
        graphs = split(model, cells=cells)
        expected = reference.compute(
            model, graphs, reference.load_task(recipe.data, model.config.size)
        )
        formats = Formats(root, recipe, expected, gate).write(
            model, side_by_side, lambda stage, done, _: progress(stage, 1 + done, steps)
        )
        vectors = root / "reference.safetensors"
        vectors.write_bytes(expected.to_bytes())
        result = Manifest(
            model=describe(model),
            preprocessing=manifest.Preprocessing(size=model.config.size),
            graphs=graphs.signatures,
            defaults=model.config.defaults,
            formats=formats,
            reference=BundleFile.of(vectors, root),
            background=_write_background(model, root),
        )
        (root / manifest.FILE_NAME).write_bytes(schema.encode_json(result))
    progress("Exported", steps, steps)
    return result


def export_network(
    network: nn.Module,
    out: str | os.PathLike[str],
    recipe: ExportRecipe | None = None,
    *,
    mean: Sequence[float] = (0.485, 0.456, 0.406),
    std: Sequence[float] = (0.229, 0.224, 0.225),
    normalize: bool = False,
    progress: Progress = silent,
) -> Manifest:
    """Export a network of your own: a plain embedder, or one with our or the authors' CaSE blocks.

    It must map images (B, 3, H, W) to embeddings (B, D). The images are RGB from 0 to 1, less
    `mean` and divided by `std`, which default to ImageNet's. `normalize` scales the embeddings to a
    root mean square of 1. The size is the recipe's, or 224. `network` is left as it is.
    With the recipe's `data`, the constants for unknown objects are fitted to the network.
    """
    if (len(mean), len(std)) != (3, 3) or min(std) <= 0:
        raise InvalidInput("mean and std each need a value for R, G and B, and std's are positive.")
    config = ModelConfig(backbone=type(network).__name__, normalize=normalize)
    if recipe is not None and recipe.size is not None:
        config = config.changed(size=recipe.size)
    normalization = tuple(map(float, mean)), tuple(map(float, std))
    model = own_network.model_of(network, config, normalization)
    return export(model, out, recipe, progress=progress)


def _write_background(model: Model, root: Path) -> BundleFile | None:
    if not model.background:
        return None
    path = root / background.FILE_NAME
    path.write_bytes(safetensors.torch.save(model.background))
    return BundleFile.of(path, root)


def _prepared(model: Model, recipe: ExportRecipe) -> Model:
    """A copy at the recipe's size. Exporters would keep the channels-last layout of training."""
    model = copy.deepcopy(model).cpu().eval()
    for parameter in model.parameters():
        parameter.data = parameter.data.clone(memory_format=torch.contiguous_format)
    model.config = model.config.changed(size=recipe.size or model.config.size)
    return model


def describe(model: Model) -> manifest.ModelInfo:
    """What a manifest says of `model`."""
    return manifest.ModelInfo(
        identity=model.identity(),
        backbone=model.config.backbone,
        adapter=model.config.adapter.name,
        sites=tuple(manifest.SiteInfo(**span._asdict()) for span in model.adapter.layout),
    )
