"""One model as graphs of static shape, each for one photo."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.export import ExportedProgram

from edge_case.export import tracing
from edge_case.model.model import Model
from edge_case.runtime.bundles.signature import CellSizes, GraphName, Signature, signatures
from edge_case.runtime.engines import Floats


class _Adapt(nn.Module):
    """Blends one photo into the context's statistics, and generates the gammas from the blend."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, image: Tensor, site_means: Tensor, site_weight: Tensor, strength: Tensor
    ) -> tuple[Tensor, ...]:
        earlier = (1.0 - site_weight) * site_means

        def blend(span: slice, own: Tensor) -> Tensor:
            # A slice of everything would be left outside ExecuTorch 1.5's delegate.
            return (earlier if own.shape == earlier.shape else earlier[:, span]) + site_weight * own

        return self.model.adapt(image, blend, strength)


class ContextGraph(nn.Module):
    """Adapts on one photo, and updates the mean of its class."""

    def __init__(self, adapt: nn.Module) -> None:
        super().__init__()
        self.adapt = adapt

    def forward(
        self,
        image: Tensor,
        site_means: Tensor,
        class_mean: Tensor,
        site_weight: Tensor,
        class_weight: Tensor,
        strength: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        gammas, photo_means, embedding = self.adapt(image, site_means, site_weight, strength)
        return gammas, photo_means, class_mean + class_weight * (embedding - class_mean), embedding


class InferenceGraph(nn.Module):
    """Embeds one photo under given gammas. A bundle that `finds` needs the maxima too."""

    def __init__(self, model: Model, *, finds: bool) -> None:
        super().__init__()
        self.model, self.finds = model, finds

    def forward(self, image: Tensor, gammas: Tensor) -> tuple[Tensor, ...]:
        if self.finds:
            return self.model.embed_with_maxima(image, gammas)
        return (self.model.embed(image, gammas),)


class CellsGraph(nn.Module):
    """Describes each cell of a grid over one frame, under no gammas."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: Tensor) -> tuple[Tensor]:
        return (self.model.cells(image),)


@dataclass(frozen=True)
class Split:
    """The graphs in PyTorch. It is an `Engine`, so the runtime can adapt with it."""

    modules: dict[GraphName, nn.Module]
    signatures: dict[GraphName, Signature]
    _traces: dict[GraphName, ExportedProgram] = field(default_factory=dict, init=False)

    def trace(self, graph: GraphName) -> ExportedProgram:
        """A copy of one graph's trace. Exporters change the program that they are given."""
        if graph not in self._traces:
            inputs = tuple(torch.ones(tensor.shape) for tensor in self.signatures[graph].inputs)
            self._traces[graph] = tracing.trace(self.modules[graph], inputs)
        return copy.deepcopy(self._traces[graph])

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        with torch.no_grad():
            return [output.numpy() for output in self.modules[graph](*map(torch.tensor, inputs))]


def split(
    model: Model,
    wrap: Callable[[nn.Module], nn.Module] = lambda module: module,
    *,
    cells: CellSizes | None = None,
) -> Split:
    """The graphs of `model`. `wrap` gets all of each but the class mean, which stays fp32."""
    modules: dict[GraphName, nn.Module] = {
        "context": ContextGraph(wrap(_Adapt(model))).eval(),
        "inference": wrap(InferenceGraph(model, finds=cells is not None)).eval(),
    }
    if cells is not None:
        modules["cells"] = wrap(CellsGraph(model)).eval()
    sizes = (model.adapter.gamma_size, model.adapter.statistics_size, model.backbone.embedding_size)
    return Split(modules, signatures(model.config.size, *sizes, cells))


@torch.no_grad()
def cell_sizes(model: Model) -> CellSizes | None:
    """Those that `model` finds with, or None if its backbone has no maps."""
    if model.backbone.map_channels is None:
        return None
    size, frame = model.config.size, model.config.frame_size
    _, channels, _, grid = model.cells(torch.zeros(1, 3, frame, frame)).shape
    _, maxima = model.embed_with_maxima(torch.zeros(1, 3, size, size), model.adapter.neutral)
    return CellSizes(frame, grid, channels, maxima.shape[1])
