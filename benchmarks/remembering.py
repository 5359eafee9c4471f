"""Episodes draw on the same photos again and again."""

import hashlib
from collections.abc import Sequence

from edge_case.runtime.bundles.signature import GraphName
from edge_case.runtime.engines import Engine, Floats


class Remembering:
    """An engine that runs no input twice. Its outputs are those of the real one."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._outputs: dict[bytes, Sequence[Floats]] = {}

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        key = hashlib.sha256(b"".join(array.tobytes() for array in inputs)).digest()
        if key not in self._outputs:
            self._outputs[key] = self._engine.run(graph, inputs)
        return self._outputs[key]
