"""Core ML, through coremltools. It runs only on macOS, and chooses its own threads."""

import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines.engine import Floats
from edge_case.runtime.engines.quiet import quiet
from edge_case.runtime.errors import EngineUnavailable, storage_errors

with quiet():
    import coremltools

_PROCESS = os.getpid()


class CoreMLEngine:
    """One model for each graph, from two packages or from two functions of one.

    Core ML takes only paths, so the files are written to a private folder that lasts as this does.
    """

    def __init__(
        self,
        files: Mapping[str, bytes],
        entries: Mapping[GraphName, Entry],
        signatures: Mapping[GraphName, Signature],
        threads: int | None,
    ) -> None:
        _refuse_in_a_child()
        packages = tuple(f"{entry.path}/" for entry in entries.values())
        with storage_errors("copy the Core ML model to", "a temporary folder"):
            folder = Path(tempfile.mkdtemp(prefix="edge-case-"))
            weakref.finalize(self, _remove, folder)
            for path, data in files.items():
                if path.startswith(packages):
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_bytes(data)
        self._signatures = signatures
        self._lock = threading.Lock()
        self._models = {
            graph: coremltools.models.MLModel(
                str(folder / entry.path), function_name=entry.function
            )
            for graph, entry in entries.items()
        }

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        _refuse_in_a_child()
        signature = self._signatures[graph]
        names = (tensor.name for tensor in signature.inputs)
        with self._lock:
            outputs = self._models[graph].predict(dict(zip(names, inputs, strict=True)))
        return [np.array(outputs[tensor.name], np.float32) for tensor in signature.outputs]


def _refuse_in_a_child() -> None:
    if os.getpid() != _PROCESS:
        raise EngineUnavailable(
            "Core ML cannot run in a process that was forked after it started. "
            "Use the 'spawn' start method, or another engine."
        )


def _remove(folder: Path) -> None:
    if os.getpid() == _PROCESS:  # A child that exits must leave its parent's copy.
        shutil.rmtree(folder, ignore_errors=True)


start = CoreMLEngine
