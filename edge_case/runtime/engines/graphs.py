"""The graphs as typed calls, whatever the engine."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from edge_case.runtime.bundles.signature import OUTPUTS, CellSizes, GraphName, Signature, Sizes
from edge_case.runtime.engines import Engine, Floats
from edge_case.runtime.errors import EdgeCaseError, InvalidInput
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
        self.image_size, self.gamma_size, self.statistics_size, self.embedding_size = Sizes.of(
            signatures
        )
        self.cell_sizes = CellSizes.of(signatures)

    @property
    def frame_size(self) -> int | None:
        """The side of what `cells` takes, or None for a bundle that cannot find."""
        return None if self.cell_sizes is None else self.cell_sizes.frame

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
        vectors = {
            "site_means": site_means,
            "class_mean": class_mean,
            "site_weight": site_weight,
            "class_weight": class_weight,
            "strength": strength,
        }
        outputs = self.run("context", pixels, vectors)
        return ContextStep(
            outputs["gammas"],
            outputs["photo_means"],
            outputs["updated_class_mean"],
            outputs["embedding"],
        )

    def inference(self, pixels: Pixels, gammas: Floats) -> Floats:
        """The embedding of one photo under `gammas`."""
        return self.run("inference", pixels, {"gammas": gammas})["embedding"]

    def cells(self, pixels: Pixels) -> Floats:
        """The cells (rows, columns, channels) of a frame that was squashed to `frame_size`."""
        if self.cell_sizes is None:
            raise InvalidInput(
                "This bundle cannot find things, as it has no graph for cells. Export the model "
                "again, without --no-find. A network of your own cannot have that graph."
            )
        grid, channels = self.cell_sizes.grid, self.cell_sizes.channels
        planes = self.run("cells", pixels, {})["cells"].reshape(channels, grid, grid)
        return np.ascontiguousarray(planes.transpose(1, 2, 0))

    def run(
        self, graph: GraphName, pixels: Pixels, vectors: Mapping[str, ArrayLike]
    ) -> dict[str, Floats]:
        """The flat outputs that this release knows, given the image and the other inputs."""
        signature = self._signatures[graph]
        inputs = [
            as_planes(pixels) if tensor.name == "image" else _as_row(vectors[tensor.name])
            for tensor in signature.inputs
        ]
        outputs = {
            tensor.name: output.ravel()
            for tensor, output in zip(
                signature.outputs, self.engine.run(graph, inputs), strict=False
            )
            if tensor.name in OUTPUTS[graph]
        }
        for name, output in outputs.items():
            if not math.isfinite(np.vdot(output, output)):  # One pass, in cold caches.
                raise EdgeCaseError(
                    f"The {graph} graph's '{name}' is not finite. "
                    "If the bundle is fp16, the model overflows: export it at fp32."
                )
        return outputs


def _as_row(vector: ArrayLike) -> Floats:
    return np.asarray(vector, np.float32, order="C").reshape(1, -1)


def as_planes(pixels: Pixels) -> Floats:
    """A graph's image. ExecuTorch reads any layout as contiguous, so the order is forced here."""
    return pixels.transpose(2, 0, 1)[None].astype(np.float32, order="C")


def relative_error(actual: Floats, expected: Floats, output: str = "") -> float:
    """The largest error, as a share of the largest expected value.

    Each of the `maxima` comes from one place, whose rounding nothing averages out. Finding goes by
    their direction, so theirs is the error's length, as a share of their own.
    """
    order = 2 if output == "maxima" else np.inf
    error, size = (
        float(np.linalg.norm(one.ravel(), order)) for one in (actual - expected, expected)
    )
    return error / max(size, 1e-12)
