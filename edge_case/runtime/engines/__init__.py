"""The engines, by name. Each is imported only when it is used."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from edge_case.runtime.bundles.format import EngineName, Entry, Format
from edge_case.runtime.bundles.manifest import Manifest
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines.engine import Engine, Floats
from edge_case.runtime.errors import EngineUnavailable, InvalidInput, MissingExtra

__all__ = ["PACKAGES", "Engine", "Floats", "obstacle", "runnable", "start"]

# ONNX Runtime sends telemetry with a device identifier unless this is set before it starts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

PACKAGES: dict[EngineName, str] = {
    "executorch": "executorch",
    "onnx": "onnxruntime",
    "coreml": "coremltools",
}


def runnable(manifest: Manifest, engine: str | None, precision: str | None) -> list[Format]:
    """The formats that fit and that this machine can run, best first. There is at least one."""
    names = get_args(EngineName)
    if engine is not None and engine not in names:
        raise InvalidInput(f"There is no engine '{engine}'. Choose from: {', '.join(names)}.")
    candidates = [
        held
        for held in sorted(manifest.formats, key=lambda held: names.index(held.engine))
        if engine in (None, held.engine) and precision in (None, held.precision)
    ]
    if not candidates:
        wanted = " ".join(filter(None, (engine, precision)))
        holds = ", ".join(f"{held.engine} {held.precision}" for held in manifest.formats)
        raise EngineUnavailable(f"The bundle has no {wanted} model. It holds: {holds}.")
    obstacles = {held.engine: obstacle(held.engine) for held in candidates}
    if all(obstacles.values()):
        raise EngineUnavailable(" ".join(filter(None, obstacles.values())))
    return [held for held in candidates if obstacles[held.engine] is None]


def obstacle(engine: EngineName) -> str | None:
    """Why this machine cannot run `engine`, if it cannot."""
    if engine == "coreml" and sys.platform != "darwin":
        return "Core ML runs only on macOS. Export for onnx or executorch as well to run it here."
    if importlib.util.find_spec(PACKAGES[engine]) is None:
        return str(MissingExtra.of(f"The {engine} engine", "export"))
    return None


def start(
    engine: EngineName,
    folder: Path,
    entries: Mapping[GraphName, Entry],
    signatures: Mapping[GraphName, Signature],
    threads: int | None = None,
) -> Engine:
    """Hand the files to the native runtime. Damaged ones can crash it, so check them first."""
    module = importlib.import_module(f"{__name__}.{engine}")
    started: Engine = module.start(folder, entries, signatures, threads)
    return started
