"""ExecuTorch with XNNPACK. Its Python bindings take torch tensors, so this engine needs torch."""

import os
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch

from edge_case.runtime import forks
from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines import executorch_private as bindings
from edge_case.runtime.engines.engine import Floats
from edge_case.runtime.engines.quiet import native_quiet


class _ThreadPool:
    """ExecuTorch's one pool for the whole process.

    Loaded methods point to it, so they must be loaded again whenever it is replaced.
    """

    def __init__(self) -> None:
        self.lock = forks.lock()
        self.generation = 0
        self._is_started = False
        forks.in_child(self._forget)  # ExecuTorch gives a child a new pool.

    def resize(self, threads: int | None) -> None:
        if not self._is_started:
            with native_quiet():  # ExecuTorch 1.5 logs its search for Arm registers as one starts.
                bindings.thread_count()
            self._is_started = True
        if threads is not None and threads != bindings.thread_count():
            with native_quiet():
                bindings.replace_pool(threads)
            self.generation += 1

    def _forget(self) -> None:
        self._is_started = False
        self.generation += 1


_POOL = _ThreadPool()


class ExecuTorchEngine:
    """One program with a method for each graph. A method is loaded when it is first run."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        entries: Mapping[GraphName, Entry],
        signatures: Mapping[GraphName, Signature],
        threads: int | None,
        shares_packed: bool = True,
    ) -> None:
        self._entries = entries
        self._threads = threads
        self._shares_packed = shares_packed
        self._methods: dict[GraphName, Any] = {}
        self._generation = _POOL.generation
        self._program, self._data = _load(files[entries["context"].path])

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        tensors = [torch.from_numpy(np.require(array, requirements=["C", "W"])) for array in inputs]
        with _POOL.lock:
            return [output.numpy() for output in self._method(graph)(tensors)]

    def _method(self, graph: GraphName) -> Any:
        _POOL.resize(self._threads)
        if self._generation != _POOL.generation:
            self._methods, self._generation = {}, _POOL.generation
        if graph not in self._methods:
            with bindings.shared_memory(weights=self._takes_cache()):
                self._methods[graph] = self._program.load_method(self._entries[graph].function)
        return self._methods[graph]

    def _takes_cache(self) -> bool:
        """XNNPACK has one cache of packed weights, and it serves one program at a time.

        It knows a layer by its weights alone, though it packs an int8 layer's ranges with them.
        """
        if self._shares_packed and not _cache_user:
            _cache_user.add(self)
        return self in _cache_user


_cache_user: weakref.WeakSet[ExecuTorchEngine] = weakref.WeakSet()


def _load(data: bytes) -> tuple[Any, bytes | None]:
    """The program, and what must be kept for it.

    It maps a private copy that has no name, and lets go of each weight once that is packed. Where
    no such copy can be made, the weights stay in memory unpacked as well.
    """
    if os.name == "posix":
        with suppress(OSError), tempfile.NamedTemporaryFile(prefix="edge-case-") as copy:
            copy.write(data)
            copy.flush()
            return bindings.load_program(Path(copy.name)), None
    return bindings.load_program(data), data


start = ExecuTorchEngine
