"""Core ML, through coremltools. It runs only on macOS, and chooses its own threads."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines.engine import Floats
from edge_case.runtime.engines.quiet import quiet

with quiet():
    import coremltools


class CoreMLEngine:
    """One model for each graph, from two packages or from two functions of one."""

    def __init__(
        self,
        folder: Path,
        entries: Mapping[GraphName, Entry],
        signatures: Mapping[GraphName, Signature],
        threads: int | None,
    ) -> None:
        self._signatures = signatures
        self._lock = threading.Lock()
        self._models = {
            graph: coremltools.models.MLModel(
                str(folder / entry.path), function_name=entry.function
            )
            for graph, entry in entries.items()
        }

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        signature = self._signatures[graph]
        names = (tensor.name for tensor in signature.inputs)
        with self._lock:
            outputs = self._models[graph].predict(dict(zip(names, inputs, strict=True)))
        return [np.array(outputs[tensor.name], np.float32) for tensor in signature.outputs]


start = CoreMLEngine
