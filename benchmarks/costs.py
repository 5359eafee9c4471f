"""Time what the accuracy tables compare: python -m benchmarks.costs rivals|adapters

All of it runs on ONNX Runtime, except fine-tuning, which needs PyTorch.
"""

from collections.abc import Callable, Mapping
from functools import partial

import torch
import typer

import edge_case
from benchmarks import learners, speed
from benchmarks.adapters import STUDIES, checkpoint_path
from benchmarks.bare import SIZE
from benchmarks.files import bundle_of, exported, save
from benchmarks.memory import PHOTOS, peak
from benchmarks.rivals import EMBEDDERS, FINE_TUNED, best_rate
from edge_case.benchmark import workload
from edge_case.export import ExportRecipe
from edge_case.model import load_model
from edge_case.model.loading import BUILT_IN
from edge_case.runtime.photos.photo import Photo

Learn = Callable[[learners.Classes], Callable[[Photo], object]]

app = typer.Typer()


@app.command()
def rivals(threads: int = 1) -> None:
    """The built-in models, the frozen embedders and fine-tuning."""
    torch.set_num_threads(threads)
    ways: dict[str, Learn] = {
        model: _adapting(edge_case.load(bundle_of(model), "onnx", threads)) for model in BUILT_IN
    }
    for backbone, name in EMBEDDERS.items():
        ways[backbone] = partial(learners.frozen, learners.embedder(name, threads), "cosine")
    for backbone in FINE_TUNED:
        tune = partial(learners.fine_tuned, EMBEDDERS[backbone], best_rate(backbone))
        ways[f"{backbone} fine-tuned"] = tune
    save(speed.result_path("rivals", threads), _timed(ways, SIZE, rounds=1), indent=2)


@app.command()
def adapters() -> None:
    """The models that `benchmarks.adapters comparison` trained."""
    folders = {}
    for row in STUDIES["comparison"].rows:
        path = checkpoint_path("comparison", row)
        folders[row] = exported(load_model(path), path.with_suffix(""), ExportRecipe(to=("onnx",)))
    bundles = {row: edge_case.load(folder, threads=1) for row, folder in folders.items()}
    ways = {row: _adapting(bundle) for row, bundle in bundles.items()}
    memory = {row: peak("adapt", "onnx", folder) for row, folder in folders.items()}
    result = _timed(ways, bundles["none"].graphs.image_size, rounds=3).changed(memory=memory)
    save(speed.result_path("adapters", 1), result, indent=2)


def _adapting(bundle: edge_case.Bundle) -> Learn:
    return lambda classes: bundle.adapt(classes).predict


def _timed(ways: Mapping[str, Learn], size: int, rounds: int) -> speed.Result:
    context = workload.context(PHOTOS, size)
    # Learning from one photo a class first also loads what is loaded on first use.
    few = {label: photos[:1] for label, photos in context.items()}
    predictions = {name: partial(learn(few), context["0"][0]) for name, learn in ways.items()}
    adaptations = {name: partial(learn, context) for name, learn in ways.items()}
    return speed.Result(
        prediction=speed.interleaved(predictions, 11, warm=True),
        adaptation=speed.interleaved(adaptations, rounds),
    )


if __name__ == "__main__":
    app()
