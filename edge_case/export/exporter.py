"""From a model to a bundle."""

import copy
import os
from importlib.metadata import version
from pathlib import Path

import torch

from edge_case.export import backends, parity, reference
from edge_case.export.recipe import ExportRecipe
from edge_case.export.split import split
from edge_case.model.model import Model
from edge_case.runtime import manifest, schema
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.manifest import EngineName, File, Format, Manifest, Precision
from edge_case.runtime.progress import Progress, silent
from edge_case.runtime.staging import staged_bundle


def export(
    model: Model,
    out: str | os.PathLike[str],
    recipe: ExportRecipe | None = None,
    *,
    progress: Progress = silent,
) -> Manifest:
    """Write `model` as a bundle in the folder `out`, and return its manifest.

    Every file is loaded again and compared with the model. On any failure, `out` stays as it was.
    """
    recipe = recipe or ExportRecipe()
    targets = {engine: _precision(engine, recipe.precision) for engine in recipe.to}
    model = _prepared(model, recipe)
    steps = 1 + 2 * len(targets)
    with staged_bundle(Path(out)) as folder:
        progress("Running the PyTorch model", 0, steps)
        graphs = split(model)
        expected = reference.compute(
            model, graphs, reference.load_task(recipe.data, model.config.size)
        )
        formats: list[Format] = []
        for engine, precision in targets.items():
            progress(f"Writing {engine}", 1 + 2 * len(formats), steps)
            earlier = _files(folder)
            written = backends.write(engine, backends.Job(graphs, folder, precision, recipe.ios))
            progress(f"Checking {engine}", 2 + 2 * len(formats), steps)
            formats.append(
                Format(
                    engine=engine,
                    precision=precision,
                    entries=written.entries,
                    files=tuple(File.of(path, folder) for path in sorted(_files(folder) - earlier)),
                    exporter={name: version(name) for name in ("edge-case", *written.packages)},
                    minimum_ios=written.minimum_ios,
                    delegation=written.delegation,
                    parity=parity.check_files(engine, precision, folder, written.entries, expected),
                )
            )
        vectors = folder / "reference.safetensors"
        vectors.write_bytes(expected.to_bytes())
        result = Manifest(
            model=_describe(model),
            preprocessing=manifest.Preprocessing(size=model.config.size),
            graphs=graphs.signatures,
            defaults=model.config.defaults,
            formats=tuple(formats),
            reference=File.of(vectors, folder),
        )
        (folder / manifest.FILE_NAME).write_bytes(schema.encode_json(result))
    progress("Exported", steps, steps)
    return result


def _precision(engine: EngineName, wanted: Precision | None) -> Precision:
    available = backends.PRECISIONS[engine]
    if wanted is not None and wanted not in available:
        raise InvalidInput(
            f"{engine} has no {wanted}. Choose {' or '.join(available)}, or leave {engine} out."
        )
    return wanted or available[0]


def _prepared(model: Model, recipe: ExportRecipe) -> Model:
    """A copy at the recipe's size. Exporters would keep the channels-last layout of training."""
    model = copy.deepcopy(model).cpu().eval()
    for parameter in model.parameters():
        parameter.data = parameter.data.clone(memory_format=torch.contiguous_format)
    model.config = model.config.changed(size=recipe.size or model.config.size)
    return model


def _describe(model: Model) -> manifest.ModelInfo:
    return manifest.ModelInfo(
        identity=model.identity(),
        backbone=model.config.backbone,
        adapter=model.config.adapter.name,
        sites=tuple(manifest.SiteInfo(**site._asdict()) for site in model.backbone.sites),
    )


def _files(folder: Path) -> set[Path]:
    return {path for path in folder.rglob("*") if path.is_file()}
