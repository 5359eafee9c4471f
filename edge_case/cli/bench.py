"""`edge-case bench`"""

from functools import partial
from typing import Annotated, Literal

from typer import Option

from edge_case.benchmark import android, host, workload
from edge_case.benchmark.report import FindingTime, Report
from edge_case.cli import options, terminal
from edge_case.runtime import limits
from edge_case.runtime.errors import EdgeCaseError, InvalidInput


def bench(
    bundle: options.BundleFolder,
    device: Annotated[
        Literal["host", "android"], Option(help="This machine, or a phone over adb.")
    ] = "host",
    engine: Annotated[str | None, Option(help="Measure only this engine.")] = None,
    precision: Annotated[str | None, Option(help="Measure only this precision.")] = None,
    threads: Annotated[int, Option(min=1, max=limits.THREADS)] = 1,
    photos: Annotated[
        str | None,
        Option(help="Sizes of context to time. By default 10,50,200, and on the host 1000 too."),
    ] = None,
    serial: Annotated[str | None, Option(help="Which phone, if several are connected.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure load time, adapting, predicting, finding and memory, and check the outputs."""
    measure, usual = (
        (partial(android.run, serial=serial), workload.PHONE_PHOTOS)
        if device == "android"
        else (host.run, workload.HOST_PHOTOS)
    )
    counts = usual if photos is None else _counts(photos)
    show = _print_json if as_json else _print
    try:
        with terminal.progress_bar() as progress:
            report = measure(
                bundle,
                engine=engine,
                precision=precision,
                threads=threads,
                photos=counts,
                progress=progress,
            )
    except android.IncompleteBenchmark as error:
        show(error.report)
        raise
    show(report)
    if failed := [f"{run.engine} {run.precision}" for run in report.runs if not run.parity.passed]:
        raise EdgeCaseError(f"On this device, {failed[0]} does not reproduce the model's outputs.")


def _counts(text: str) -> list[int]:
    parts = [part.strip() for part in text.split(",")]
    if not all(part.isdecimal() and 2 <= int(part) <= limits.PHOTOS for part in parts):
        raise InvalidInput(f"--photos takes numbers from 2 to {limits.PHOTOS}, as in 10,50.")
    return sorted(set(map(int, parts)))


def _print_json(report: Report) -> None:
    terminal.print_json(report.model_dump(mode="json"))


def _print(report: Report) -> None:
    device, model = report.device, report.model
    terminal.print_line(f"{model.backbone} at {model.size} px, {terminal.passes(model.passes)}")
    terminal.print_line(f"{device.name}, {device.cpu}, {device.cores} cores, {device.os}")
    terminal.print_line()
    columns = [
        {
            "Runtime": run.runtime_version,
            "Threads": run.threads or "-",
            "Files": f"{run.file_bytes / 1e6:.1f} MB",
            "Load": f"{run.load_ms:.0f} ms",
            "Predict, median": f"{run.prediction.median_ms:.1f} ms",
            "Predict, p90": f"{run.prediction.p90_ms:.1f} ms",
            **_finding_rows(run.finding),
            **{f"Adapt on {one.photos}": f"{one.ms / 1000:.2f} s" for one in run.adaptation},
            "Peak memory added": f"{run.peak_memory_mb - run.memory_before_mb:.0f} MB",
            "Parity": "passed" if run.parity.passed else "FAILED",
        }
        for run in report.runs
    ]
    terminal.print_table(
        ("", *(f"{run.engine} {run.precision}" for run in report.runs)),
        ((name, *(column.get(name, "-") for column in columns)) for name in columns[0]),
    )


def _finding_rows(times: FindingTime | None) -> dict[str, object]:
    if times is None:
        return {}
    return {
        "Find, median": f"{times.find.median_ms:.1f} ms",
        "Find, p90": f"{times.find.p90_ms:.1f} ms",
        "Tracker, mean": f"{times.tracker_ms:.1f} ms",
        "Things found, of 1": times.found,
    }
