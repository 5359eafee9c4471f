"""Core ML, through coremltools. It runs only on macOS, and chooses its own threads."""

import functools
import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines.engine import Floats
from edge_case.runtime.engines.quiet import quiet
from edge_case.runtime.errors import EngineUnavailable, storage_errors

with quiet():
    import coremltools

_PROCESS = os.getpid()
# The Swift package's default, so that what is checked and measured here is what an app runs.
_UNITS = coremltools.ComputeUnit.CPU_AND_NE
# One call at a time in the process, since engines share their input arrays.
_LOCK = threading.Lock()


class CoreMLEngine:
    """One model for each graph, from its package or its function of one, loaded when first run.

    Core ML takes only paths, so the files are written to a private folder that lasts as this does.
    """

    def __init__(
        self,
        files: Mapping[str, bytes],
        entries: Mapping[GraphName, Entry],
        signatures: Mapping[GraphName, Signature],
        threads: int | None,
        shares_packed: bool = True,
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
        self._folder = folder
        self._entries = entries
        self._signatures = signatures
        self._models: dict[GraphName, Any] = {}

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        _refuse_in_a_child()
        signature = self._signatures[graph]
        with _LOCK:
            arrays = {}
            for tensor, values in zip(signature.inputs, inputs, strict=True):
                arrays[tensor.name] = _lasting_array(tensor.name, tensor.shape)
                np.copyto(arrays[tensor.name], values)
            outputs = self._model(graph).predict(arrays)
            return [np.array(outputs[tensor.name], np.float32) for tensor in signature.outputs]

    def _model(self, graph: GraphName) -> Any:
        if graph not in self._models:
            entry = self._entries[graph]
            self._models[graph] = coremltools.models.MLModel(
                str(self._folder / entry.path), compute_units=_UNITS, function_name=entry.function
            )
        return self._models[graph]


@functools.cache
def _lasting_array(name: str, shape: tuple[int, ...]) -> Floats:
    """An input's array, which is never freed.

    coremltools 9.0 lets go of an input some time after the call, on a thread that lacks the GIL.
    If that frees the array, the process can crash (apple/coremltools pull requests 2827 and 2829).
    """
    return np.empty(shape, np.float32)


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
