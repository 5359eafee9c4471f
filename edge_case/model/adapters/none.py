"""The frozen backbone alone, through the same two graphs."""

from torch import Tensor

from edge_case.model.adapters.base import Adapted, Adapter, Pool
from edge_case.model.backbones import Backbone, Modulation, Site


class NoAdapter(Adapter):
    """It ignores the context. Its one gamma is the strength, and its one statistic is 0."""

    uses_context = False
    statistics_size = 1

    @staticmethod
    def spans_for(sites: list[Site]) -> list[Site]:
        return [Site("strength", 1)]

    def adapt(self, backbone: Backbone, images: Tensor, pool: Pool, strength: Tensor) -> Adapted:
        # Both are computed, since an exporter takes neither an input nor a constant as an output.
        gammas = strength.clamp(0.0, 1.0).to(images).view(1, 1)
        embeddings = self.embed(backbone, images, gammas)
        return Adapted(gammas, 0.0 * embeddings[:, :1], embeddings)

    def embed(self, backbone: Backbone, images: Tensor, gammas: Tensor) -> Tensor:
        embeddings: Tensor = backbone(images, Modulation())
        return embeddings
