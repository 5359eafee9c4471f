"""ONNX Runtime on the CPU."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import onnxruntime

from edge_case.runtime.engines.base import Floats
from edge_case.runtime.manifest import Entry, GraphName, Signature


class OnnxEngine:
    """One session for each graph."""

    def __init__(
        self,
        folder: Path,
        entries: Mapping[GraphName, Entry],
        signatures: Mapping[GraphName, Signature],
        threads: int | None,
    ) -> None:
        onnxruntime.disable_telemetry_events()  # In case it started before we were imported.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 0
        options.log_severity_level = 3
        # Each session has a thread pool, and an idle one that spins would slow the other.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._signatures = signatures
        self._sessions = {
            graph: onnxruntime.InferenceSession(
                folder / entry.path, options, providers=["CPUExecutionProvider"]
            )
            for graph, entry in entries.items()
        }

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        names = (tensor.name for tensor in self._signatures[graph].inputs)
        outputs: list[Floats] = self._sessions[graph].run(
            None, dict(zip(names, inputs, strict=True))
        )
        return outputs


start = OnnxEngine
