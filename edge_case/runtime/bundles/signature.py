"""The graphs' inputs and outputs. They are found by name."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, Self, TypeAlias, TypeVar

from pydantic import OnErrorOmit, PositiveInt

from edge_case.runtime import limits
from edge_case.runtime.storage.schema import Record

GraphName = Literal["context", "inference", "cells"]

REQUIRED: tuple[GraphName, ...] = ("context", "inference")
"""The graphs that every bundle has. Only finding needs `cells`."""

T = TypeVar("T")
ByGraph: TypeAlias = dict[OnErrorOmit[GraphName], T]
"""Something of each graph. What is stored for a later release's graphs is passed over."""

OUTPUTS: Mapping[GraphName, tuple[str, ...]] = {
    "context": ("gammas", "photo_means", "updated_class_mean", "embedding"),
    "inference": ("embedding", "maxima"),
    "cells": ("cells",),
}
"""The outputs that this release uses. Only finding needs `maxima`. A graph may have more."""


class TensorInfo(Record):
    """A float32 input or output."""

    name: str
    shape: tuple[PositiveInt, ...]
    description: str


class Signature(Record):
    """A graph's tensors, in the order that it takes and returns them."""

    inputs: tuple[TensorInfo, ...]
    outputs: tuple[TensorInfo, ...]


class Sizes(NamedTuple):
    """The image's side, and the lengths of the three vectors."""

    image: int
    gammas: int
    statistics: int
    embedding: int

    @classmethod
    def of(cls, graphs: Mapping[GraphName, Signature]) -> Self:
        """As the context graph has them. That of a tensor which it lacks is 0."""
        tensors = (*graphs["context"].inputs, *graphs["context"].outputs)
        lengths = {tensor.name: tensor.shape[-1] for tensor in tensors if tensor.shape}
        names = ("image", "gammas", "photo_means", "embedding")
        return cls(*(lengths.get(name, 0) for name in names))


class CellSizes(NamedTuple):
    """The sizes that only a bundle that can find has."""

    frame: int
    """Its side in pixels."""
    grid: int
    """Its side in cells."""
    channels: int
    """The length of a cell."""
    maxima: int
    """The length of the inference graph's second output."""

    @classmethod
    def of(cls, graphs: Mapping[GraphName, Signature]) -> Self | None:
        """As the graphs have them, or None if they lack such tensors."""
        if "cells" not in graphs:
            return None
        tensors = (*graphs["cells"].inputs, *graphs["cells"].outputs, *graphs["inference"].outputs)
        match {tensor.name: tensor.shape for tensor in tensors}:
            case {
                "image": (_, _, _, frame),
                "cells": (_, channels, _, grid),
                "maxima": (_, maxima),
            }:
                return cls(frame, grid, channels, maxima)
        return None

    def signature(self) -> Signature:
        """The cells graph's tensors."""
        image = TensorInfo(
            name="image",
            shape=(1, 3, self.frame, self.frame),
            description="A whole frame, squashed to a square: sRGB planes from 0 to 255",
        )
        cells = TensorInfo(
            name="cells",
            shape=(1, self.channels, self.grid, self.grid),
            description="What the frozen backbone sees in each cell of a grid over the frame",
        )
        return Signature(inputs=(image,), outputs=(cells,))


def signatures(
    size: int, gammas: int, statistics: int, width: int, cells: CellSizes | None = None
) -> dict[GraphName, Signature]:
    """The graphs' tensors, given the image size, the three vectors' lengths and any cells."""

    def vector(name: str, length: int, description: str) -> TensorInfo:
        return TensorInfo(name=name, shape=(1, length), description=description)

    image = TensorInfo(
        name="image", shape=(1, 3, size, size), description="One photo: sRGB planes from 0 to 255"
    )
    modulation = vector("gammas", gammas, "The modulation of every site, in network order")
    embedding = vector("embedding", width, "The photo's embedding under the gammas")
    context = Signature(
        inputs=(
            image,
            vector("site_means", statistics, "The context's site means so far"),
            vector("class_mean", width, "The mean embedding so far of this photo's class"),
            vector("site_weight", 1, "This photo's share of the site means that give the gammas"),
            vector("class_weight", 1, "This photo's share of the updated class mean"),
            vector("strength", 1, "From 0, the frozen backbone, to 1, the full modulation"),
        ),
        outputs=(
            modulation,
            vector("photo_means", statistics, "This photo's own site means"),
            vector("updated_class_mean", width, "The class mean with this photo blended in"),
            embedding,
        ),
    )
    inference = Signature(inputs=(image, modulation), outputs=(embedding,))
    if cells is None:
        return {"context": context, "inference": inference}
    maxima = vector("maxima", cells.maxima, "Each channel's strongest response near the middle")
    inference = inference.changed(outputs=(embedding, maxima))
    return {"context": context, "inference": inference, "cells": cells.signature()}


def are_runnable(graphs: Mapping[GraphName, Signature], size: int) -> bool:
    """Whether the graphs take exactly our inputs and give at least our outputs, in any order."""

    def shapes(tensors: Iterable[TensorInfo]) -> list[tuple[str, tuple[int, ...]]]:
        return sorted((tensor.name, tensor.shape) for tensor in tensors)

    def names(tensors: Iterable[TensorInfo]) -> set[str]:
        return {tensor.name for tensor in tensors}

    if any(name not in graphs for name in REQUIRED) or not all(sizes := Sizes.of(graphs)):
        return False
    cells = CellSizes.of(graphs)
    if cells is not None and not cells.grid <= cells.frame <= 2 * limits.LARGEST_SIZE:
        return False
    expected = signatures(size, sizes.gammas, sizes.statistics, sizes.embedding, cells)
    return expected.keys() == graphs.keys() and all(
        shapes(graphs[name].inputs) == shapes(ours.inputs)
        and shapes(one for one in graphs[name].outputs if one.name in names(ours.outputs))
        == shapes(ours.outputs)
        for name, ours in expected.items()
    )


def reference_name(graph: GraphName, tensor: str) -> str:
    """What the reference vectors call a graph's tensor. The required graphs share their image."""
    return tensor if tensor == "image" and graph in REQUIRED else f"{graph}.{tensor}"


def blank_unknown_outputs(graph: GraphName, stored: object) -> None:
    """Leave only the name and place of a later release's outputs in a signature's JSON."""
    match stored:
        case {"outputs": list(outputs)}:
            for output in outputs:
                if isinstance(output, dict) and output.get("name") not in OUTPUTS[graph]:
                    output.update(shape=[], description="")
