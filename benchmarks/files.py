"""Where the scripts keep bundles and results."""

from pathlib import Path

from edge_case.export import ExportRecipe, export
from edge_case.model import load_model
from edge_case.runtime.manifest import read_manifest

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "benchmarks/results"
BUILD = ROOT / "build/benchmarks"


def bundle_of(name: str) -> Path:
    """A bundle of the built-in model `name`, exported again only if the model has changed."""
    path, model = BUILD / name, load_model(name)
    if path.exists():
        manifest = read_manifest(path)
        if (manifest.model.identity, manifest.defaults) == (
            model.identity(),
            model.config.defaults,
        ):
            return path
    export(model, path, ExportRecipe(to=("executorch", "onnx")))
    return path
