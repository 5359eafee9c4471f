"""Time a built-in model against its bare backbone: python -m benchmarks.speed MODEL

Everything that is compared runs in turn within each round, so that drift affects all alike.
"""

import json
import multiprocessing
import statistics
import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch
import typer
from PIL import Image

import edge_case
from benchmarks.bare import bare_forward
from benchmarks.files import RESULTS, bundle_of
from edge_case.benchmark import host, machine, workload
from edge_case.model import load_model
from edge_case.model.model import as_batch
from edge_case.runtime import heads, pictures
from edge_case.runtime.images import load_pixels
from edge_case.runtime.manifest import EngineName

PHOTOS = 50
ENGINES: tuple[EngineName, ...] = ("executorch", "onnx")


def interleaved(works: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each work's median time in milliseconds."""
    times = [[workload.milliseconds(work) for work in works.values()] for _ in range(rounds)]
    return dict(zip(works, map(statistics.median, zip(*times, strict=True)), strict=True))


def against_bare(folder: Path, engine: EngineName, threads: int) -> dict[str, dict[str, float]]:
    """Prediction against one bare forward, and adaptation against one for each photo."""
    bundle = edge_case.load(folder, engine, threads)
    size = bundle.graphs.image_size
    bare = bare_forward(bundle.manifest.model.backbone, size, engine, threads)
    context = workload.context(PHOTOS, size)
    profile = bundle.adapt(context, passes=1)
    prediction = {"bare": bare, "predict": lambda: profile.predict(context["0"][0])}
    adaptation = {
        "bare": lambda: [bare() for _ in range(PHOTOS)],
        "default": lambda: bundle.adapt(context),
        "one_pass": lambda: bundle.adapt(context, passes=1),
    }
    return {"prediction": interleaved(prediction, 51), "adaptation": interleaved(adaptation, 3)}


@torch.no_grad()
def published_way(name: str, threads: int) -> dict[str, float]:
    """Whole-batch CaSE in eager PyTorch with the linear head. It needs a process of its own."""
    torch.set_num_threads(threads)
    before, model = machine.peak_memory_mb(), load_model(name)
    context = workload.context(PHOTOS, model.config.size)

    def adapt() -> None:
        batch = as_batch([photo for photos in context.values() for photo in photos])
        embeddings = model(batch).embeddings.view(len(context), -1, model.backbone.embedding_size)
        classes = torch.arange(len(context)).repeat_interleave(embeddings.shape[1]).int()
        tensors = (embeddings.flatten(0, 1), classes, embeddings.mean(1))
        heads.FIT["linear"](heads.Examples(*(tensor.numpy() for tensor in tensors)))

    return {"ms": workload.milliseconds(adapt), "memory_mb": machine.peak_memory_mb() - before}


def jpeg_decoding(size: int) -> dict[str, float]:
    """From a 12-megapixel file to a graph's input, against a full decode and resize."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "photo.jpg")
        [picture] = pictures.generate(1, 4032)["red ball"]  # With grain, as from a sensor.
        Image.fromarray(picture[:3024]).save(path, quality=92)
        works = {
            "full": lambda: load_pixels(Image.open(path), size),
            "ours": lambda: load_pixels(path, size),
        }
        return interleaved(works, 7)


def main(model: str, threads: int = 1, photos: list[int] | None = None) -> None:
    """Write this model's results, and the report of `edge-case bench` that the ratios also use."""
    folder = bundle_of(model)
    report = host.run(folder, threads=threads, photos=photos or workload.HOST_PHOTOS)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        published = process.submit(published_way, model, threads).result()
    result = {
        "engines": {engine: against_bare(folder, engine, threads) for engine in ENGINES},
        "published_way": published,
        "jpeg": jpeg_decoding(report.model.size),
    }
    name = f"{model}.{threads}-thread.json"
    (RESULTS / "speed" / name).write_text(json.dumps(result, indent=2) + "\n")
    (RESULTS / f"devices/host.{name}").write_text(report.model_dump_json(indent=2) + "\n")


if __name__ == "__main__":
    typer.run(main)
