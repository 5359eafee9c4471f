"""The two graphs as typed calls on flat vectors, whatever the engine."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from edge_case.runtime.bundles.manifest import GraphName, Signature
from edge_case.runtime.engines import Engine, Floats
from edge_case.runtime.errors import EdgeCaseError
from edge_case.runtime.photos.photo import Pixels


class ContextStep(NamedTuple):
    """What the context graph gives for one photo."""

    gammas: Floats
    photo_means: Floats
    class_mean: Floats
    embedding: Floats


class Graphs:
    """An engine, with the sizes of its tensors."""

    def __init__(self, engine: Engine, signatures: Mapping[GraphName, Signature]) -> None:
        self.engine = engine
        self._signatures = signatures
        context = signatures["context"]
        self.image_size = context.inputs[0].shape[-1]
        self.gamma_size, self.statistics_size, _, self.embedding_size = (
            output.shape[-1] for output in context.outputs
        )

    def context(
        self,
        pixels: Pixels,
        site_means: ArrayLike,
        class_mean: ArrayLike,
        *,
        site_weight: float,
        class_weight: float,
        strength: float,
    ) -> ContextStep:
        """Run one photo of the context."""
        vectors = (site_means, class_mean, site_weight, class_weight, strength)
        return ContextStep(*self._run("context", pixels, vectors))

    def inference(self, pixels: Pixels, gammas: Floats) -> Floats:
        """The embedding of one photo under `gammas`."""
        return self._run("inference", pixels, (gammas,))[0]

    def _run(self, graph: GraphName, pixels: Pixels, vectors: Sequence[ArrayLike]) -> list[Floats]:
        rows = [np.array(vector, np.float32).reshape(1, -1) for vector in vectors]
        outputs = [output.ravel() for output in self.engine.run(graph, [as_planes(pixels), *rows])]
        for tensor, output in zip(self._signatures[graph].outputs, outputs, strict=True):
            if not np.isfinite(output).all():
                raise EdgeCaseError(
                    f"The {graph} graph's '{tensor.name}' is not finite. "
                    "If the bundle is fp16, the model overflows: export it at fp32."
                )
        return outputs


def as_planes(pixels: Pixels) -> Floats:
    """A graph's image. ExecuTorch reads any layout as contiguous, so the order is forced here."""
    return pixels.transpose(2, 0, 1)[None].astype(np.float32, order="C")


def relative_error(actual: Floats, expected: Floats) -> float:
    """The largest error, as a share of the largest expected value."""
    return float(np.abs(actual - expected).max() / max(np.abs(expected).max(), 1e-12))
