"""Speed, memory and size."""

from pathlib import Path

from benchmarks import export_time, speed
from benchmarks import precisions as exports
from benchmarks.files import ENGINES, RESULTS
from benchmarks.tables.markdown import Rows, escaped
from edge_case.benchmark.report import Report
from edge_case.model.loading import BUILT_IN


def devices() -> Rows:
    counts = (10, 50, 200, 1000)
    yield (
        *("Device", "Backbone", "Engine", "Threads", "Files (MB)", "Load (ms)"),
        *(
            "Predict: median, p90 (ms)",
            f"Adapt on {', '.join(map(str, counts))} (s)",
            "Peak added (MB)",
        ),
    )
    reports = [_report(path) for path in sorted((RESULTS / "devices").glob("*.json"))]
    for report in reports:
        device = report.device.cpu if report.device.platform == "host" else report.device.name
        for run in report.runs:
            seconds = {one.photos: f"{one.ms / 1000:.2f}" for one in run.adaptation}
            engine = f"{run.engine} {run.runtime_version} {run.precision} {run.compute_units or ''}"
            yield (
                escaped(device),
                escaped(report.model.backbone.partition(".")[0]),
                escaped(engine) + ("" if run.parity.passed else " (failed parity)"),
                run.threads or "-",
                f"{run.file_bytes / 1e6:.1f}",
                f"{run.load_ms:.0f}",
                f"{run.prediction.median_ms:.1f}, {run.prediction.p90_ms:.1f}",
                ", ".join(seconds.get(count, "-") for count in counts),
                f"{run.peak_memory_mb - run.memory_before_mb:.0f}",
            )
    for platform, name in (("android", "Android phone"), ("ios", "iPhone")):
        if all(report.device.platform != platform for report in reports):
            yield (name, "not measured", *[""] * 7)


def ratios() -> Rows:
    columns = {engine: _ratios("base", engine) for engine in ENGINES}
    yield ("", *columns)
    for name in next(iter(columns.values())):
        yield (name, *(column[name] for column in columns.values()))


def export_times() -> Rows:
    result = export_time.Result.model_validate_json(export_time.RESULT.read_bytes())
    yield ("", "Wait (s)", "CPU (s)", "Wait, as a share")
    for name, [run, *_], share in (
        ("Three graphs of `base`", result.ours, result.ratio),
        ("Commit 671300c: two graphs of `base-b0`", result.other, 1),
    ):
        yield (name, f"{run.wall:.0f}", f"{run.cpu:.0f}", f"{share:.2f}")


def precisions() -> Rows:
    yield (
        *("Model", "Format", "Files (MB)", "Times smaller", "Times faster", "Largest error"),
        *("Accuracy change", "Taught at fp32", "Asked at fp32"),
    )
    for model in BUILT_IN:
        path, times = RESULTS / f"precisions/{model}.json", speed.result(model, 1).prediction
        formats = exports.Result.model_validate_json(path.read_bytes()).formats
        full = {one.engine: one.bytes for one in formats if one.precision == "fp32"}
        for one in formats:
            if (change := one.accuracy) is not None:
                name = f"{one.engine} {one.precision}"
                faster = times[f"{one.engine} fp32"] / times[name] if name in times else None
                yield (
                    *(f"`{model}`", name, f"{one.bytes / 1e6:.2f}"),
                    f"{full[one.engine] / one.bytes:.2f}",
                    f"{faster:.2f}" if faster else "not measured",
                    f"{one.largest_error:g}",
                    *(
                        f"{x:+}"
                        for x in (change.alone, change.taught_at_fp32, change.asked_at_fp32)
                    ),
                )


def _ratios(model: str, engine: str) -> dict[str, str]:
    one = speed.result(model, 1)
    [run] = (r for r in _report(RESULTS / f"devices/host.{model}.json").runs if r.engine == engine)
    few, many = (next(x for x in run.adaptation if x.photos == count) for count in (50, 1000))

    def ratio(times: dict[str, float], ours: str, theirs: str) -> str:
        return f"{times[f'{engine} {ours}'] / times[theirs]:.2f}"

    def peaks(ours: str, theirs: str) -> str:
        above, below = one.memory[ours], one.memory[theirs]
        return f"{above:.0f} / {below:.0f} = {above / below:.2f}"

    bare = f"{engine} bare"
    return {
        "One prediction / bare backbone": ratio(one.prediction, "fp32", bare),
        "One prediction / bare EfficientNet-B0": ratio(one.prediction, "fp32", f"{bare} B0"),
        "Adapting on 50 / 50 bare forwards": ratio(one.adaptation, "fp32", bare),
        "Adapting on 50 / the published way": ratio(one.adaptation, "fp32", "published"),
        "Its peak memory / the published way's (MB)": peaks(engine, "published"),
        "Peak memory of the whole job / of one bare inference (MB)": peaks(
            f"{engine} whole job", bare
        ),
        "1,000 photos / 50 photos": f"{many.ms / few.ms:.1f}",
        "Their extra peak memory (MB)": f"{many.peak_memory_mb - few.peak_memory_mb:.0f}",
        "12-megapixel JPEG: full decode / ours": f"{one.jpeg['full'] / one.jpeg['ours']:.1f}",
    }


def _report(path: Path) -> Report:
    return Report.model_validate_json(path.read_text(encoding="utf-8-sig"))


TABLES = (devices, ratios, export_times, precisions)
