"""Where the scripts keep bundles and results."""

from pathlib import Path

from edge_case.export import ExportRecipe, export
from edge_case.model import Model, load_model
from edge_case.runtime.bundles.format import EngineName
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.storage.schema import Record

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "benchmarks/results"
BUILD = ROOT / "build/benchmarks"
ENGINES: tuple[EngineName, ...] = ("executorch", "onnx")


def bundle_of(name: str) -> Path:
    """A bundle of the built-in model `name`: that of `benchmarks.precisions`, or one in fp32."""
    return exported(load_model(name), BUILD / name, ExportRecipe(to=ENGINES))


def exported(model: Model, path: Path, recipe: ExportRecipe) -> Path:
    """`path`, exported again only if the model has changed."""
    if path.exists():
        kept = read_manifest(path)
        if (kept.model.identity, kept.defaults) == (model.identity(), model.config.defaults):
            return path
    export(model, path, recipe)
    return path


def save(path: Path, result: Record, indent: int | None = None) -> None:
    """Write a raw result."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(result.model_dump_json(indent=indent) + "\n")
