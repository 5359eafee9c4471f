"""ONNX Runtime on the CPU."""

import ctypes
import posixpath
import weakref
from collections.abc import Mapping, Sequence

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from edge_case.runtime import forks
from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines.engine import Floats
from edge_case.runtime.errors import DamagedFile

WEIGHTS = "weights.onnx_data"
"""The file beside the graphs that they all point into."""

_CACHE_LINE = 64

_start_lock = forks.lock()


class OnnxEngine:
    """A session for each graph, started when first run, as each copies some of the weights."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        entries: Mapping[GraphName, Entry],
        signatures: Mapping[GraphName, Signature],
        threads: int | None,
        shares_packed: bool = True,
    ) -> None:
        onnxruntime.disable_telemetry_events()  # In case it started before we were imported.
        self._signatures = signatures
        self._threads = threads
        self._models = {graph: files[entry.path] for graph, entry in entries.items()}
        weights = posixpath.join(posixpath.dirname(entries["context"].path), WEIGHTS)
        if weights not in files:
            raise DamagedFile(f"The manifest does not list {weights}. Export the bundle again.")
        self._weights = _aligned(files[weights])
        self._sessions: dict[GraphName, onnxruntime.InferenceSession] = {}
        _engines.add(self)

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        if graph not in self._sessions:
            with _start_lock:
                if graph not in self._sessions:
                    self._sessions[graph] = self._start(graph)
        names = (tensor.name for tensor in self._signatures[graph].inputs)
        outputs: list[Floats] = self._sessions[graph].run(
            None, dict(zip(names, inputs, strict=True))
        )
        return outputs

    def abandon_sessions(self) -> None:
        """In a forked child, whose sessions have lost their threads and may be in mid-run."""
        # ONNX Runtime 1.32 crashes as it frees such a session, even at exit, so none ever is.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._sessions))
        self._sessions = {}

    def _start(self, graph: GraphName) -> onnxruntime.InferenceSession:
        if not self._sessions:
            _start_arena()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.intra_op_num_threads = self._threads or 0
        options.log_severity_level = 3
        # A planned layout is 2% faster, but reserves the activations a second time.
        options.enable_mem_pattern = graph == "inference"
        # Each session has a thread pool, and an idle one that spins would slow the others.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry(
            "session.use_external_initializer_file_buffers_directly", "1"
        )
        options.add_external_initializers_from_files_in_memory(
            [WEIGHTS], [self._weights], [len(self._weights)]
        )
        return onnxruntime.InferenceSession(
            self._models[graph], options, providers=["CPUExecutionProvider"]
        )


def _start_arena() -> None:
    """One arena for the activations of the sessions that start next, in place of one for each.

    Earlier sessions keep theirs. A forked child needs a new one, as its parent's may be locked.
    """
    cpu = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(cpu, None)


def _aligned(data: bytes) -> NDArray[np.uint8]:
    """A copy that kernels read faster: it starts a cache line, and NumPy asks for large pages."""
    room = np.empty(len(data) + _CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % _CACHE_LINE :][: len(data)]
    copy[:] = np.frombuffer(data, np.uint8)
    return copy


_engines: weakref.WeakSet[OnnxEngine] = weakref.WeakSet()


def _abandon_sessions() -> None:
    for engine in _engines:
        engine.abandon_sessions()


forks.in_child(_abandon_sessions)
start = OnnxEngine
