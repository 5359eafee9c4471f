"""ExecuTorch with XNNPACK. Its Python bindings take torch tensors, so this engine needs torch."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

# The public module of ExecuTorch 1.5 re-exports this one, after seconds of importing the exporter.
from executorch.extension.pybindings import _C as bindings  # noqa: N811

from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines.engine import Floats
from edge_case.runtime.engines.quiet import native_quiet


class _ThreadPool:
    """ExecuTorch's one pool for the whole process.

    Resizing it frees the pool that loaded methods point to, so they must then be loaded again.
    """

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.generation = 0
        with native_quiet():  # ExecuTorch 1.5 logs its search for Arm registers as the pool starts.
            bindings._threadpool_get_thread_count()

    def resize(self, threads: int | None) -> None:
        if threads is not None and threads != bindings._threadpool_get_thread_count():
            with native_quiet():
                bindings._unsafe_reset_threadpool(threads)
            self.generation += 1


_POOL = _ThreadPool()


class ExecuTorchEngine:
    """One program with a method for each graph. A method is loaded when it is first run."""

    def __init__(
        self,
        folder: Path,
        entries: Mapping[GraphName, Entry],
        signatures: Mapping[GraphName, Signature],
        threads: int | None,
    ) -> None:
        self._entries = entries
        self._threads = threads
        self._program = bindings._load_program(
            str(folder / entries["context"].path),
            program_verification=bindings.Verification.InternalConsistency,
        )
        self._methods: dict[GraphName, Any] = {}
        self._generation = _POOL.generation

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        tensors = [torch.from_numpy(np.require(array, requirements=["C", "W"])) for array in inputs]
        with _POOL.lock:
            return [output.numpy() for output in self._method(graph)(tensors)]

    def _method(self, graph: GraphName) -> Any:
        _POOL.resize(self._threads)
        if self._generation != _POOL.generation:
            self._methods, self._generation = {}, _POOL.generation
        if graph not in self._methods:
            self._methods[graph] = self._program.load_method(self._entries[graph].function)
        return self._methods[graph]


start = ExecuTorchEngine
