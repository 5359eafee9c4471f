"""The FiLM generator (Bronskill et al., "Memory Efficient Meta-Learning with Large Images", 2021).

A set encoder gives the task vector z. Each site then scales by 1 + r * u(z) and shifts by r * u(z),
with an r and a u of its own for each of the two.
"""

from abc import abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from edge_case.model.adapters.base import Adapted, Adapter, Pool
from edge_case.model.backbones import Backbone, Modulation, Site
from edge_case.model.channels import GroupNorm, Rescale, spatial_mean
from edge_case.model.config import AdapterConfig

TASK_SIZE = 64
_ENCODER_STAGES, _ENCODER_GROUPS = 5, 8
_FIRST_R, _R_PENALTY = 0.001, 0.001


class Film(Adapter):
    """All but u. The gammas are every site's scale, and then every site's shift."""

    statistics_size = TASK_SIZE

    def __init__(self, sites: Sequence[Site], config: AdapterConfig) -> None:
        super().__init__(sites, config)
        self.encoder = nn.Sequential(*map(_encoder_stage, range(_ENCODER_STAGES)))
        self.r = nn.Parameter(_FIRST_R * torch.randn(1, self.gamma_size))
        self.neutral[:, self.gamma_size // 2 :] = 0

    @staticmethod
    def spans_for(sites: list[Site]) -> list[Site]:
        kinds = ("scale", "shift")
        return [Site(f"{site.name}.{kind}", site.channels) for kind in kinds for site in sites]

    @abstractmethod
    def directions(self, task: Tensor) -> Tensor:
        """From z (1, 64) to every u (1, G)."""

    def adapt(self, backbone: Backbone, images: Tensor, pool: Pool, strength: Tensor) -> Adapted:
        own = spatial_mean(self.encoder(images)).flatten(1)
        directions = self.directions(pool(slice(TASK_SIZE), own))
        gammas = self.neutral + strength * (self.r * directions)
        return Adapted(gammas, own, self.embed(backbone, images, gammas))

    def embed(self, backbone: Backbone, images: Tensor, gammas: Tensor) -> Tensor:
        vectors, count = [gammas[:, span].view(1, -1, 1, 1) for span in self.spans], len(self.sites)
        films = {site.name: (vectors[n], vectors[count + n]) for n, site in enumerate(self.sites)}
        embeddings: Tensor = backbone(images, Modulation(films=films))
        return embeddings

    def penalty(self) -> Tensor:
        return _R_PENALTY * self.r.square().sum()


class FilmGenerator(Film):
    """Each u is a small MLP."""

    options = ("skip",)

    def __init__(self, sites: Sequence[Site], config: AdapterConfig) -> None:
        super().__init__(sites, config)
        self.generators = nn.ModuleList(_Generator(span.channels) for span in self.layout)

    def directions(self, task: Tensor) -> Tensor:
        return torch.cat([generator(task) for generator in self.generators], 1)


class _Generator(nn.Module):
    """Linear, LayerNorm, ReLU, Linear."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = nn.Linear(TASK_SIZE, TASK_SIZE)
        self.standardize = Rescale(TASK_SIZE, centre=True)
        self.gain = nn.Parameter(torch.ones(1, TASK_SIZE))
        self.offset = nn.Parameter(torch.zeros(1, TASK_SIZE))
        self.last = nn.Linear(TASK_SIZE, channels)

    def forward(self, task: Tensor) -> Tensor:
        hidden = self.standardize(self.first(task)) * self.gain + self.offset
        direction: Tensor = self.last(hidden.relu())
        return direction


def _encoder_stage(depth: int) -> nn.Sequential:
    """The published encoder has BatchNorm over the context, which one photo cannot compute."""
    return nn.Sequential(
        nn.Conv2d(TASK_SIZE if depth else 3, TASK_SIZE, 3, padding=1),
        GroupNorm(_ENCODER_GROUPS, TASK_SIZE),
        nn.MaxPool2d(2),  # It commutes with the ReLU, which then has a quarter of the work.
        nn.ReLU(),
    )
