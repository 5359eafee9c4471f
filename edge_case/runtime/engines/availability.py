"""Which of a bundle's formats this machine, or a phone, can run."""

import importlib.metadata
import importlib.util
import re
import sys
from pathlib import Path
from typing import Literal, get_args

from edge_case.runtime.bundles.format import EngineName, Format, present_in
from edge_case.runtime.bundles.manifest import Manifest
from edge_case.runtime.errors import EngineUnavailable, InvalidInput, MissingExtra

PACKAGES: dict[EngineName, str] = {
    "executorch": "executorch",
    "onnx": "onnxruntime",
    "coreml": "coremltools",
}

Platform = Literal["Android", "iOS"]
_PLATFORM_ENGINES: dict[Platform, tuple[EngineName, ...]] = {
    "Android": ("executorch", "onnx"),
    "iOS": ("coreml", "executorch"),
}


def runnable(
    folder: Path, manifest: Manifest, engine: str | None, precision: str | None
) -> list[Format]:
    """The formats in `folder` that fit and can run here, best first. There is at least one."""
    candidates = fitting(folder, manifest, engine, precision)
    obstacles = [obstacle(held.engine) or _other_release(held) for held in candidates]
    if all(obstacles):
        raise EngineUnavailable(" ".join(dict.fromkeys(filter(None, obstacles))))
    return [held for held, found in zip(candidates, obstacles, strict=True) if found is None]


def fitting(
    folder: Path,
    manifest: Manifest,
    engine: str | None,
    precision: str | None,
    platform: Platform | None = None,
) -> list[Format]:
    """The formats in `folder` that fit, on `platform` or any, best first. There is at least one."""
    names = get_args(EngineName)
    if engine is not None and engine not in names:
        raise InvalidInput(f"There is no engine '{engine}'. Choose from: {', '.join(names)}.")
    wanted = " ".join(filter(None, (engine, precision, "model")))
    if platform is not None:
        names = _PLATFORM_ENGINES[platform]
        wanted += f" for {platform}, which runs {' and '.join(names)}"
    found = [
        held
        for name in names
        for held in manifest.formats
        if held.engine == name and engine in (None, name) and precision in (None, held.precision)
    ]
    if not found:
        holds = ", ".join(f"{held.engine} {held.precision}" for held in manifest.formats)
        raise EngineUnavailable(f"The bundle has no {wanted}. It holds: {holds}.")
    return present_in(folder, found)


def obstacle(engine: EngineName) -> str | None:
    """Why this machine cannot run `engine`, if it cannot."""
    if engine == "coreml" and sys.platform != "darwin":
        return "Core ML runs only on macOS. Export for onnx or executorch as well to run it here."
    if importlib.util.find_spec(PACKAGES[engine]) is None:
        return str(MissingExtra.of(f"The {engine} engine", "export"))
    return None


def _other_release(held: Format) -> str | None:
    """ExecuTorch promises to run a file from the release that wrote it up to the next minor one."""
    written = held.exporter.get("executorch")
    if held.engine != "executorch" or written is None:
        return None
    try:
        installed = importlib.metadata.version("executorch")
    except importlib.metadata.PackageNotFoundError:
        installed = "of an unknown release"
    major, minor, patch = _numbers(written)
    if (major, minor, patch) <= _numbers(installed) < (major, minor + 2, 0):
        return None
    return (
        f"The bundle was written with ExecuTorch {written}, and ExecuTorch {installed} is "
        f"installed. Install executorch=={written}, or export the bundle again."
    )


def _numbers(release: str) -> tuple[int, int, int]:
    major, minor, patch, *_ = (*map(int, re.findall(r"\d+", release)), 0, 0, 0)
    return major, minor, patch
