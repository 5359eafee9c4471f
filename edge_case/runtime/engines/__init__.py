"""The engines, by name. Each is imported only when it is used."""

import importlib
import os
from collections.abc import Mapping

from edge_case.runtime import forks
from edge_case.runtime.bundles.format import EngineName, Entry
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines.availability import PACKAGES, obstacle, runnable
from edge_case.runtime.engines.engine import Engine, Floats
from edge_case.runtime.errors import EngineUnavailable, gist

__all__ = ["PACKAGES", "Engine", "Floats", "obstacle", "runnable", "start"]

# ONNX Runtime sends telemetry with a device identifier unless this is set before it starts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_start_lock = forks.lock()  # A child would wait for ever on an import that was under way.


def start(
    engine: EngineName,
    files: Mapping[str, bytes],
    entries: Mapping[GraphName, Entry],
    signatures: Mapping[GraphName, Signature],
    threads: int | None = None,
    *,
    shares_packed: bool = True,
) -> Engine:
    """Hand `files`, by their paths in the bundle, to the native runtime.

    Damaged ones can crash it, so check them first. The engine never reads the bundle's folder.
    With `shares_packed`, layers that have the same weights may share one packed copy of them.
    """
    with _start_lock:
        try:
            module = importlib.import_module(f"{__name__}.{engine}")
        except (ImportError, OSError) as error:
            raise EngineUnavailable(
                f"{PACKAGES[engine]} is installed, but cannot be imported ({gist(error)}). "
                "Install it again, or name another engine."
            ) from error
        started: Engine = module.start(files, entries, signatures, threads, shares_packed)
    return started
