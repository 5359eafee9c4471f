"""What the rest of the runtime asks of an engine."""

from collections.abc import Sequence
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.bundles.signature import GraphName

Floats: TypeAlias = NDArray[np.float32]


class Engine(Protocol):
    """Runs a bundle's graphs. Several threads may call it at once."""

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        """From contiguous inputs to outputs that the caller owns, both in the manifest's order."""
        ...
