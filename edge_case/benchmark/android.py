"""Benchmark a bundle on an Android phone, through the demo app's `BenchmarkInstrumentation`."""

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

from pydantic import ValidationError

from edge_case.benchmark.adb import Device, DeviceError
from edge_case.benchmark.report import Report
from edge_case.packaging.embedding import copy_formats
from edge_case.runtime import limits
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.engines.availability import fitting
from edge_case.runtime.errors import InvalidInput, describe
from edge_case.runtime.progress import Progress

# The app has a flavour for each engine.
_PACKAGES = {"executorch": "edgecase.demo", "onnx": "edgecase.demo.onnx"}
_INSTRUMENTATION = "edgecase.demo.BenchmarkInstrumentation"
# The one place that adb can write and a release build can read.
_PUSHED = "/data/local/tmp/edge-case-bundle"

_PROGRESS = re.compile(r"INSTRUMENTATION_STATUS: progress=(\d+)/(\d+)")
_RESULT = re.compile(r"INSTRUMENTATION_RESULT: (\w+)=(.*)")


class IncompleteBenchmark(DeviceError):
    """Some engines could not be measured. `report` has the others."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report


def run(
    bundle: Path,
    *,
    engine: str | None,
    precision: str | None,
    threads: int | None,
    photos: Sequence[int],
    serial: str | None,
    progress: Progress,
) -> Report:
    """Measure the first fitting format of each engine, each in a new process of its app.

    Without `threads`, the app takes half the phone's cores.
    """
    options = _options(threads, photos)
    manifest = read_manifest(bundle)
    found = fitting(bundle, manifest, engine, precision, "Android")
    formats = [next(same) for _, same in groupby(found, key=lambda held: held.engine)]
    with tempfile.TemporaryDirectory() as scratch:
        copy = copy_formats(bundle, manifest, formats, Path(scratch) / "bundle").folder
        device = Device.find(serial)
        reports, failures = [], []
        with _pushed(device, copy):
            for held in formats:
                try:
                    reports.append(_measure(device, held.engine, held.precision, options, progress))
                except DeviceError as error:
                    failures.append(str(error))
    if not reports:
        raise DeviceError("\n".join(failures))
    report = reports[0].changed(runs=tuple(run for one in reports for run in one.runs))
    if failures:
        raise IncompleteBenchmark("\n".join(failures), report)
    return report


def _options(threads: int | None, photos: Sequence[int]) -> dict[str, str]:
    if not photos or not all(2 <= count <= limits.PHOTOS for count in photos):
        raise InvalidInput(f"Each count of photos must be from 2 to {limits.PHOTOS:,}.")
    options = {"photos": ",".join(map(str, sorted(photos)))}
    if threads is None:
        return options
    if not 1 <= threads <= limits.THREADS:
        raise InvalidInput(f"threads must be from 1 to {limits.THREADS}, not {threads}.")
    return options | {"threads": str(threads)}


@contextmanager
def _pushed(device: Device, folder: Path) -> Iterator[None]:
    device.shell("rm", "-rf", _PUSHED)
    try:
        device.push(folder, _PUSHED)
        device.shell("chmod", "-R", "a+rX", _PUSHED)
        yield
    finally:
        # If the phone is gone, the error that says so is already on its way.
        with suppress(DeviceError):
            device.shell("rm", "-rf", _PUSHED)


@contextmanager
def _app(device: Device, engine: str) -> Iterator[str]:
    """The package of the app for `engine`, compiled, and stopped afterwards."""
    package = _PACKAGES[engine]
    # Without a user, this fails on a phone that has a Secure Folder.
    if f"package:{package}" not in device.shell("pm", "list", "packages", "--user", "0", package):
        raise DeviceError(f"The {engine} app is not on {device.serial}. {_how_to_install(engine)}")
    # A sideloaded app would be interpreted until Android got round to compiling it.
    device.shell("cmd", "package", "compile", "-f", "-m", "speed", package)
    try:
        yield package
    finally:
        with suppress(DeviceError):
            device.shell("am", "force-stop", package)


def _how_to_install(engine: str) -> str:
    task = f"install{engine.capitalize()}Release"
    return f"Install it from this clone with: android_demo/gradlew -p android_demo {task}"


def _measure(
    device: Device, engine: str, precision: str, options: Mapping[str, str], progress: Progress
) -> Report:
    def follow(line: str) -> None:
        if step := _PROGRESS.fullmatch(line):
            progress(f"Measuring {engine} {precision}", int(step[1]), int(step[2]))

    arguments = {"bundle": _PUSHED, "engine": engine, "precision": precision, **options}
    extras = [word for pair in arguments.items() for word in ("-e", *pair)]
    with _app(device, engine) as package:
        runner = f"{package}/{_INSTRUMENTATION}"
        lines = device.shell("am", "instrument", "-w", "-r", *extras, runner, follow=follow)
    result = {found[1]: found[2] for found in map(_RESULT.fullmatch, lines) if found}
    if "message" in result:
        raise DeviceError(f"The app refused {engine} {precision}: {result['message']}")
    if "report" not in result:
        reason = result.get("shortMsg") or " ".join(lines[-3:])
        raise DeviceError(
            f"The app stopped while measuring {engine} {precision}: {reason} "
            "`adb logcat -d -b crash` shows why."
        )
    try:
        return Report.model_validate_json(result["report"])
    except ValidationError as error:
        raise DeviceError(
            f"The app's report is not this release's ({describe(error)}). {_how_to_install(engine)}"
        ) from error
