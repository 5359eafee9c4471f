"""Time a built-in model against the limit and the published way: python -m benchmarks.speed MODEL

Everything that is compared runs in turn within each round, so that drift affects all alike.
"""

import multiprocessing
import statistics
import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import torch
import typer
from PIL import Image
from pydantic import Field

import edge_case
from benchmarks.bare import SIZE, bare_file, bare_forward
from benchmarks.files import ENGINES, RESULTS, bundle_of, save
from benchmarks.learners import PublishedWay
from benchmarks.memory import PHOTOS, peak
from edge_case import pictures
from edge_case.benchmark import machine, workload
from edge_case.runtime import engines
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.engines.graphs import as_planes
from edge_case.runtime.photos.photo import load_pixels
from edge_case.runtime.storage.schema import Record

YARDSTICK = "efficientnet_b0.ra_in1k"
Works = dict[str, Callable[[], object]]


class Result(Record):
    """Median milliseconds, and megabytes above the imports, by what was measured."""

    prediction: dict[str, float]
    adaptation: dict[str, float]
    memory: dict[str, float] = Field(default_factory=dict)
    jpeg: dict[str, float] = Field(default_factory=dict)


def result_path(name: str, threads: int) -> Path:
    """Where the result of one run is kept."""
    return RESULTS / f"speed/{name}.{threads}-thread.json"


def result(name: str, threads: int) -> Result:
    """The result of one run."""
    return Result.model_validate_json(result_path(name, threads).read_bytes())


def interleaved(
    works: Mapping[str, Callable[[], object]], rounds: int, *, warm: bool = False
) -> dict[str, float]:
    """Each work's median time in milliseconds.

    A short work's time depends on what the one before left in the caches, unless it is run `warm`.
    """

    def timed(work: Callable[[], object]) -> float:
        if warm:
            work()
        return workload.milliseconds(work)

    times = [list(map(timed, works.values())) for _ in range(rounds)]
    return dict(zip(works, map(statistics.median, zip(*times, strict=True)), strict=True))


def in_own_process(measure: Callable[[], float]) -> float:
    """A peak of memory is that of the whole process, so each needs a new one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure).result()


def published_memory(model: str) -> float:
    """Loading a model and adapting on 50 photos, the published way."""
    torch.set_num_threads(1)
    before = machine.peak_memory_mb()
    PublishedWay(model).adapt(workload.context(PHOTOS, SIZE))
    return round(machine.peak_memory_mb() - before, 1)


def jpeg_decoding() -> dict[str, float]:
    """From a 12-megapixel file to a graph's input, against a full decode and resize."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "photo.jpg")
        [picture] = pictures.generate(1, 4032)["red ball"]  # With grain, as from a sensor.
        Image.fromarray(picture[:3024]).save(path, quality=92)
        works = {
            "full": lambda: load_pixels(Image.open(path), SIZE),
            "ours": lambda: load_pixels(path, SIZE),
        }
        return interleaved(works, 7)


def peaks(model: str, folder: Path) -> dict[str, float]:
    """Of memory, each in a process of its own."""
    backbone = read_manifest(folder).model.backbone
    found = {"published": in_own_process(partial(published_memory, model))}
    for engine in ENGINES:
        found[engine] = peak("adapt", engine, folder)
        found[f"{engine} whole job"] = peak("whole job", engine, folder)
        found[f"{engine} bare"] = peak("bare", engine, bare_file(backbone, engine))
    return found


def _repeated(work: Callable[[], object]) -> None:
    for _ in range(PHOTOS):
        work()


def main(model: str, threads: int = 1) -> None:
    """Memory and decoding do not depend on the threads, and are measured only with one."""
    torch.set_num_threads(threads)
    folder, context = bundle_of(model), workload.context(PHOTOS, SIZE)
    manifest, [photo, *_] = read_manifest(folder), context["0"]
    prediction: Works = {}
    adaptation: Works = {"published": partial(PublishedWay(model).adapt, context)}
    for engine in ENGINES:
        bare = partial(bare_forward(manifest.model.backbone, engine, threads), as_planes(photo))
        prediction[f"{engine} bare"] = bare
        prediction[f"{engine} bare B0"] = partial(
            bare_forward(YARDSTICK, engine, threads), as_planes(photo)
        )
        adaptation[f"{engine} bare"] = partial(_repeated, bare)
        for held in engines.runnable(folder, manifest, engine, None):
            bundle = edge_case.load(folder, engine, threads, held.precision)
            profile = bundle.adapt({label: photos[:1] for label, photos in context.items()})
            prediction[f"{engine} {held.precision}"] = partial(profile.predict, photo)
            if held.precision == "fp32":
                adaptation[f"{engine} fp32"] = partial(bundle.adapt, context)
    measured = Result(
        prediction=interleaved(prediction, 201, warm=True), adaptation=interleaved(adaptation, 21)
    )
    if threads == 1:
        measured = measured.changed(memory=peaks(model, folder), jpeg=jpeg_decoding())
    save(result_path(model, threads), measured, indent=2)


if __name__ == "__main__":
    typer.run(main)
