"""Write the docs' tables from `benchmarks/results`: python -m benchmarks.tables

A table stands between the lines `<!-- table: NAME -->` and `<!-- end -->`.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.accuracy import SIZES, SPLITS, result_path
from benchmarks.files import RESULTS, ROOT
from edge_case.evaluation import Evaluation, Figures
from edge_case.evaluation.estimates import Estimate
from edge_case.model.loading import BUILT_IN
from edge_case.runtime.benchmark_report import Report, Run

Rows = Iterator[Sequence[object]]
"""The header, then the rows."""

PAGES = (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
_ACCURACY = ("edge-case", "Frozen, same head", "Gain", "Frozen, cosine means")


def headline() -> Rows:
    yield ("Model", "Classes", *_ACCURACY)
    for model in BUILT_IN:
        for split, name in zip(SPLITS, ("New, of trained domains", "Of new domains"), strict=True):
            yield (f"`{model}`", name, *_accuracies(_evaluation(model, split).mean))


def five_shot() -> Rows:
    yield ("Model", "Split", "Domain", "Episodes", *_ACCURACY)
    for model in BUILT_IN:
        for split in SPLITS:
            result = _evaluation(model, split)
            for name, row in (
                *result.domains.items(),
                ("**Mean**", result.mean),
                ("Mixed", result.mixed),
            ):
                assert row is not None
                yield (f"`{model}`", split, name, result.protocol.episodes, *_accuracies(row))


def one_shot() -> Rows:
    yield ("Model", "Split", "Episodes", *_ACCURACY)
    for model in BUILT_IN:
        for split in SPLITS:
            result = _evaluation(model, split, shot=1)
            yield (f"`{model}`", split, result.protocol.episodes, *_accuracies(result.mean))


def unknown() -> Rows:
    columns = {
        "taught_known": "Taught: known",
        "foreign_unknown": "Other domain: unknown",
        "untaught_unknown": "Untaught class: unknown",
        "auroc": "AUROC",
        "frozen_cosine_auroc": "Frozen cosine AUROC",
    }
    yield ("Model", "Way, shot", "Episodes", *columns.values())
    for model in BUILT_IN:
        for way, shot in SIZES:
            results = [_evaluation(model, split, way, shot) for split in SPLITS]
            rows = [row for result in results for row in result.domains.values()]
            means = (f"{Estimate.mean_of([getattr(row, key) for row in rows])}" for key in columns)
            yield (f"`{model}`", f"{way}, {shot}", results[0].protocol.episodes, *means)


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
                _escaped(device),
                _escaped(report.model.backbone.partition(".")[0]),
                _escaped(engine) + ("" if run.parity.passed else " (failed parity)"),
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
    header, columns = [], []
    for model in BUILT_IN:
        speed = json.loads((RESULTS / f"speed/{model}.1-thread.json").read_text())
        for run in _report(RESULTS / f"devices/host.{model}.1-thread.json").runs:
            header.append(f"`{model}`, {run.engine}")
            columns.append(_ratios(speed, run))
    yield ("", *header)
    for name in columns[0]:
        yield (name, *(column[name] for column in columns))


TABLES: dict[str, Callable[[], Rows]] = {
    table.__name__: table for table in (headline, five_shot, one_shot, unknown, devices, ratios)
}


def filled(page: str) -> str:
    """`page` with every table written anew."""
    return re.sub(
        r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)",
        lambda match: match[1] + _markdown(TABLES[match[2]]()) + match[3],
        page,
        flags=re.DOTALL,
    )


def _ratios(speed: dict[str, Any], run: Run) -> dict[str, str]:
    prediction, adaptation = (
        speed["engines"][run.engine][key] for key in ("prediction", "adaptation")
    )
    published, sizes = speed["published_way"], {one.photos: one for one in run.adaptation}
    few, many, jpeg = sizes[50], sizes.get(1000), speed["jpeg"]
    return {
        "One prediction / bare backbone": f"{prediction['predict'] / prediction['bare']:.2f}",
        "Adapting on 50 / 50 bare forwards": f"{adaptation['default'] / adaptation['bare']:.2f}",
        "The same with one pass": f"{adaptation['one_pass'] / adaptation['bare']:.2f}",
        "Adapting on 50 / the published way": f"{few.ms / published['ms']:.2f}",
        "Its peak memory / the published way's": (
            f"{(few.peak_memory_mb - run.memory_before_mb) / published['memory_mb']:.2f}"
        ),
        "1,000 photos / 50 photos": f"{many.ms / few.ms:.1f}" if many else "not measured",
        "Their extra peak memory (MB)": (
            f"{many.peak_memory_mb - few.peak_memory_mb:.0f}" if many else "not measured"
        ),
        "12-megapixel JPEG: full decode / ours": f"{jpeg['full'] / jpeg['ours']:.1f}",
    }


def _evaluation(model: str, split: str, way: int = 10, shot: int = 5) -> Evaluation:
    return Evaluation.model_validate_json(result_path(model, split, way, shot).read_bytes())


def _report(path: Path) -> Report:
    return Report.model_validate_json(path.read_text(encoding="utf-8-sig"))


def _accuracies(row: Figures) -> tuple[str, ...]:
    return f"{row.accuracy}", f"{row.frozen}", f"{row.gain:+}", f"{row.frozen_cosine}"


def _escaped(text: str) -> str:
    """A name from someone's report stays text in its cell."""
    return re.sub(r"[\\`*\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))


def _markdown(rows: Iterable[Sequence[object]]) -> str:
    header, *body = rows
    lines = (header, ["---"] * len(header), *body)
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
