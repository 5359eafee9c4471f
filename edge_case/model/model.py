"""A frozen backbone with its adapter, and the whole-batch forward that is the reference."""

import hashlib
import json
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from edge_case.model import adapters, backbones
from edge_case.model.adapters import Adapted, Adapter, Pool
from edge_case.model.backbones.base import Watched
from edge_case.model.channels import Rescale
from edge_case.model.config import ModelConfig
from edge_case.runtime.photos.photo import Pixels


class Model(nn.Module):
    """Images are float32 (B, 3, H, W), RGB from 0 to 255. Normalisation is part of the model."""

    pixel_mean: Tensor
    pixel_scale: Tensor

    def __init__(
        self,
        config: ModelConfig,
        backbone_weights: backbones.Weights,
        *,
        backbone: backbones.Backbone | None = None,
        adapter: Adapter | None = None,
    ) -> None:
        """A `backbone` or an `adapter` that is given stands in for the one that `config` names."""
        super().__init__()
        if backbone is None:
            backbone_weights = backbones.checked(config.backbone, backbone_weights)
        self.backbone_weights = backbone_weights
        """The weights as timm has them, before any folding."""
        self.background: dict[str, Tensor] = {}
        """The tensors of a bundle's `Background`, if the model was shown empty rooms."""
        self.backbone = backbone or backbones.build(
            config.backbone, backbone_weights, pooled_site=config.pooled_site
        )
        self.adapter = adapter or adapters.build(config.adapter, self.backbone.sites)
        if not self.adapter.uses_context:
            config = config.changed(defaults=config.defaults.changed(passes=1))
        self.config = config
        self.finish = (
            Rescale(self.backbone.embedding_size, centre=False)
            if config.normalize
            else nn.Identity()
        )
        mean, std = 255 * torch.tensor(self.backbone.normalization).view(2, 1, 3, 1, 1)
        self.register_buffer("pixel_mean", mean.clone(), persistent=False)
        self.register_buffer("pixel_scale", 1 / std, persistent=False)
        self.eval()

    def forward(self, images: Tensor, context: int | None = None, strength: float = 1.0) -> Adapted:
        """Adapt on the first `context` images as one batch, as the paper does, and embed all."""
        adapted = self.adapt(
            images[:context], lambda _, means: means.mean(0, keepdim=True), torch.tensor(strength)
        )
        if len(queries := images[len(adapted.embeddings) :]) == 0:
            return adapted
        embeddings = torch.cat([adapted.embeddings, self.embed(queries, adapted.gammas)])
        return adapted._replace(embeddings=embeddings)

    def adapt(self, images: Tensor, pool: Pool, strength: Tensor) -> Adapted:
        """Generate gammas from the statistics that `pool` gives, and embed `images` under them."""
        adapted = self.adapter.adapt(self.backbone, self._normalized(images), pool, strength)
        return adapted._replace(embeddings=self.finish(adapted.embeddings))

    def embed(self, images: Tensor, gammas: Tensor) -> Tensor:
        """Embeddings (B, D) under `gammas` (1, G)."""
        embeddings: Tensor = self.finish(
            self.adapter.embed(self.backbone, self._normalized(images), gammas)
        )
        return embeddings

    def embed_with_maxima(self, images: Tensor, gammas: Tensor) -> tuple[Tensor, Tensor]:
        """Also the `central_max` (B, M) of the maps that the embeddings are pooled from."""
        assert isinstance(self.backbone, backbones.MapBackbone)
        watched = Watched(self.backbone)
        embeddings = self.adapter.embed(watched, self._normalized(images), gammas)
        return self.finish(embeddings), watched.maxima

    def cells(self, images: Tensor) -> Tensor:
        """The frozen backbone's maps (B, C, g, g) of frames at the config's `frame_size`."""
        return self.backbone.maps(self._normalized(images), backbones.Modulation())

    def identity(self) -> str:
        """A hash of all that decides an embedding: the source weights, sites and preprocessing.

        Stored profiles name their model by it, so what goes in must never change.
        """
        description = {
            "backbone": fingerprint(self.backbone_weights),
            "adapter": [self.config.adapter.name, fingerprint(self.adapter.state_dict())],
            "sites": self.adapter.sites,
            "size": self.config.size,
            "normalization": self.backbone.normalization,
            "normalize": self.config.normalize,
        }
        # The options that neither the weights' shapes nor the sites show.
        unseen = {"standardize", "output", "gate"}
        description |= self.config.adapter.model_dump(include=unseen, exclude_defaults=True)
        return hashlib.sha256(json.dumps(description).encode()).hexdigest()

    def _normalized(self, images: Tensor) -> Tensor:
        return (images - self.pixel_mean) * self.pixel_scale


def fingerprint(weights: Mapping[str, Tensor]) -> str:
    """The SHA-256 of the floating-point tensors' names and float32 values."""
    digest = hashlib.sha256()
    for name, tensor in sorted(weights.items()):
        if tensor.is_floating_point():
            digest.update(name.encode())
            digest.update(tensor.detach().cpu().numpy().astype("<f4").tobytes())
    return digest.hexdigest()


def as_bytes(photos: Sequence[Pixels]) -> Tensor:
    """Photos at size as uint8 (B, 3, H, W). The memory stays channels-last, which is the faster."""
    return torch.from_numpy(np.stack(photos)).permute(0, 3, 1, 2)


def as_batch(photos: Sequence[Pixels]) -> Tensor:
    """The same as a model's input, in four times the memory."""
    return as_bytes(photos).float()
