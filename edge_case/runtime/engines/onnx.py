"""ONNX Runtime on the CPU."""

import mmap
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnxruntime

from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines.engine import Floats

WEIGHTS = "weights.onnx_data"
"""The file beside the two graphs that both point into."""


class OnnxEngine:
    """A session for each graph, started when it is first run, as each takes a copy of the weights.

    The files are opened at once, so that replacing the bundle on disk does not reach this one.
    """

    def __init__(
        self,
        folder: Path,
        entries: Mapping[GraphName, Entry],
        signatures: Mapping[GraphName, Signature],
        threads: int | None,
    ) -> None:
        onnxruntime.disable_telemetry_events()  # In case it started before we were imported.
        self._signatures = signatures
        self._threads = threads
        self._models = {graph: (folder / one.path).read_bytes() for graph, one in entries.items()}
        with (folder / entries["context"].path).with_name(WEIGHTS).open("rb") as file:
            self._weights = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._sessions: dict[GraphName, onnxruntime.InferenceSession] = {}
        self._lock = threading.Lock()

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        with self._lock:
            if graph not in self._sessions:
                self._sessions[graph] = self._start(graph)
        names = (tensor.name for tensor in self._signatures[graph].inputs)
        outputs: list[Floats] = self._sessions[graph].run(
            None, dict(zip(names, inputs, strict=True))
        )
        return outputs

    def _start(self, graph: GraphName) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads or 0
        options.log_severity_level = 3
        # A planned layout is 2% faster, but reserves the activations a second time.
        options.enable_mem_pattern = graph == "inference"
        # Each session has a thread pool, and an idle one that spins would slow the other.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry(
            "session.use_external_initializer_file_buffers_directly", "1"
        )
        options.add_external_initializers_from_files_in_memory(
            [WEIGHTS], [self._weights], [len(self._weights)]
        )
        session = onnxruntime.InferenceSession(
            self._models[graph], options, providers=["CPUExecutionProvider"]
        )
        if sys.platform != "win32":
            self._weights.madvise(mmap.MADV_DONTNEED)  # Most have been copied into another layout.
        return session


start = OnnxEngine
