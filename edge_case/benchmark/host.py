"""Benchmark each format of a bundle here, in a fresh process so that its peak is its own."""

import importlib
import math
import multiprocessing
import statistics
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

import numpy as np
import safetensors.numpy

from edge_case.benchmark import machine, report, workload
from edge_case.runtime import engines
from edge_case.runtime.bundles.bundle import Bundle, load
from edge_case.runtime.bundles.format import Format
from edge_case.runtime.bundles.manifest import Manifest, read_manifest
from edge_case.runtime.bundles.signature import OUTPUTS, REQUIRED, GraphName, reference_name
from edge_case.runtime.engines.graphs import as_planes, relative_error
from edge_case.runtime.finding.tracker import Tracker
from edge_case.runtime.progress import Progress, silent

_WARM_UP, _TIMED = 10, 50


def run(
    bundle: Path,
    *,
    engine: str | None = None,
    precision: str | None = None,
    threads: int = 1,
    photos: Sequence[int] = workload.HOST_PHOTOS,
    progress: Progress = silent,
) -> report.Report:
    """Measure every format that this machine can run, or those of one engine or precision."""
    manifest = read_manifest(bundle)
    formats = engines.runnable(bundle, manifest, engine, precision)
    runs: list[report.Run] = []
    for held in formats:
        progress(f"Measuring {held.engine} {held.precision}", len(runs), len(formats))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            runs.append(process.submit(_measure, bundle, held, threads, sorted(photos)).result())
    model = report.MeasuredModel(
        identity=manifest.model.identity,
        backbone=manifest.model.backbone,
        size=manifest.preprocessing.size,
        passes=manifest.defaults.usual_passes,
        head=manifest.defaults.head,
    )
    return report.Report(device=machine.describe(), model=model, runs=tuple(runs))


def _measure(folder: Path, held: Format, threads: int, counts: Sequence[int]) -> report.Run:
    importlib.import_module(f"{engines.__name__}.{held.engine}")  # An app has no such cost.
    memory_before, start = machine.peak_memory_mb(), perf_counter()
    bundle = load(folder, held.engine, threads, held.precision)
    engine, tolerance = bundle.graphs.engine, held.parity.tolerance
    check_reference(engine, bundle.manifest, folder, tolerance, REQUIRED)
    load_ms = round(1000 * (perf_counter() - start), 3)

    adaptations = [_time_adaptation(bundle, count) for count in counts]
    context = workload.context(counts[0], bundle.graphs.image_size)
    profile, query = bundle.adapt(context), context["0"][0]
    prediction = time_prediction(lambda: profile.predict(query))
    finding = None if bundle.graphs.frame_size is None else _time_finding(bundle)
    return report.Run(
        engine=held.engine,
        precision=held.precision,
        runtime_version=version(engines.PACKAGES[held.engine]),
        threads=None if held.engine == "coreml" else threads,
        file_bytes=sum(file.bytes for file in held.files),
        load_ms=load_ms,
        adaptation=tuple(adaptations),
        prediction=prediction,
        finding=finding,
        memory_before_mb=memory_before,
        peak_memory_mb=machine.peak_memory_mb(),
        parity=check_reference(engine, bundle.manifest, folder, tolerance),
    )


def time_prediction(predict: Callable[[], object]) -> report.PredictionTime:
    """The median and the nearest-rank 90th percentile, after some runs to warm up."""
    times = [workload.milliseconds(predict) for _ in range(_WARM_UP + _TIMED)]
    times = sorted(times[_WARM_UP:])
    return report.PredictionTime(
        median_ms=round(statistics.median(times), 3),
        p90_ms=times[math.ceil(0.9 * _TIMED) - 1],
        runs=_TIMED,
    )


def _time_adaptation(bundle: Bundle, photos: int) -> report.AdaptationTime:
    context = workload.context(photos, bundle.graphs.image_size)
    return report.AdaptationTime(
        photos=photos,
        classes=len(context),
        ms=workload.milliseconds(lambda: bundle.adapt(context)),
        peak_memory_mb=machine.peak_memory_mb(),
    )


def _time_finding(bundle: Bundle) -> report.FindingTime:
    context = {
        thing: [workload.frame(thing, left) for left in workload.TAUGHT_AT]
        for thing in workload.THINGS
    }
    profile = bundle.adapt(context, find=True)
    frame, tracker = workload.frame(workload.THINGS[0], workload.ASKED_AT), Tracker(profile)
    find = time_prediction(lambda: profile.find(frame))
    updates = [
        workload.milliseconds(lambda: tracker.update(frame)) for _ in range(workload.TRACKED_FRAMES)
    ]
    return report.FindingTime(
        find=find, tracker_ms=round(statistics.fmean(updates), 3), found=len(profile.find(frame))
    )


def check_reference(
    engine: engines.Engine,
    manifest: Manifest,
    folder: Path,
    tolerance: float,
    graphs: Sequence[GraphName] | None = None,
) -> report.ReferenceCheck:
    """Run `graphs`, or all, against the reference vectors of the bundle in `folder`."""
    vectors = safetensors.numpy.load(manifest.reference.read(folder))
    errors = []
    for graph in graphs or manifest.graphs:
        signature = manifest.graphs[graph]
        stored = {one.name: vectors[reference_name(graph, one.name)] for one in signature.inputs}
        inputs = [as_planes(x) if name == "image" else x[None] for name, x in stored.items()]
        for tensor, output in zip(signature.outputs, engine.run(graph, inputs), strict=False):
            if tensor.name in OUTPUTS[graph]:
                expected = vectors[reference_name(graph, tensor.name)]
                errors.append(relative_error(output.ravel(), expected, tensor.name))
    error = float(np.max(errors))
    return report.ReferenceCheck(
        error=error if math.isfinite(error) else None,
        tolerance=tolerance,
        passed=error <= tolerance,
    )
