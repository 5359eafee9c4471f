"""One model as two graphs of static shape, each for one photo."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.export import ExportedProgram

from edge_case.model.model import Model
from edge_case.runtime.engines import Floats
from edge_case.runtime.manifest import GraphName, Signature, signatures


class ContextGraph(nn.Module):
    """Blends one photo into the context's statistics, and generates the gammas from the blend."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(
        self,
        image: Tensor,
        site_means: Tensor,
        class_mean: Tensor,
        site_weight: Tensor,
        class_weight: Tensor,
        strength: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        earlier = (1.0 - site_weight) * site_means
        gammas, photo_means, embedding = self.model.adapt(
            image, lambda span, own: earlier[:, span] + site_weight * own, strength
        )
        return gammas, photo_means, class_mean + class_weight * (embedding - class_mean), embedding


class InferenceGraph(nn.Module):
    """Embeds one photo under given gammas."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(self, image: Tensor, gammas: Tensor) -> tuple[Tensor]:
        return (self.model.embed(image, gammas),)


@dataclass(frozen=True)
class Split:
    """The two graphs in PyTorch. It is an `Engine`, so the runtime can adapt with it."""

    modules: dict[GraphName, nn.Module]
    signatures: dict[GraphName, Signature]

    def trace(self, graph: GraphName) -> ExportedProgram:
        """A new trace of one graph. Exporters change the program that they are given."""
        inputs = tuple(torch.ones(tensor.shape) for tensor in self.signatures[graph].inputs)
        with torch.no_grad():
            return torch.export.export(self.modules[graph], inputs)

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        with torch.no_grad():
            return [output.numpy() for output in self.modules[graph](*map(torch.tensor, inputs))]


def split(model: Model) -> Split:
    """The context graph and the inference graph of `model`."""
    sizes = (model.adapter.gamma_size, model.adapter.statistics_size, model.backbone.embedding_size)
    return Split(
        {"context": ContextGraph(model).eval(), "inference": InferenceGraph(model).eval()},
        signatures(model.config.size, *sizes),
    )
