"""What training minimises: the error of the default head on photos that it was not fitted on."""

import math

import torch
from torch import Tensor, nn

from edge_case.model.model import Model
from edge_case.training.episodes import Episode
from edge_case.training.recipe import TrainingRecipe

_SPLITS = 8
_ANCHORED_PHOTOS = 16
_FIRST_SCALE = 0.05
_COSINE_SCALE = 16


class Objective(nn.Module):
    """A model, and the scale that turns its distances into logits."""

    def __init__(self, model: Model, recipe: TrainingRecipe) -> None:
        super().__init__()
        self.model = model
        self.recipe = recipe
        self.log_scale = nn.Parameter(torch.tensor(math.log(_FIRST_SCALE)))

    def forward(self, episode: Episode) -> tuple[Tensor, Tensor]:
        """The loss and the accuracy."""
        context = episode.way * episode.shot
        adapted = self.model(episode.images, min(context, self.recipe.gamma_photos or context))
        taught, queries, labels = _split(adapted.embeddings, episode, _SPLITS)
        distances = shared_mahalanobis(taught, queries).flatten(0, 1)
        loss = nn.functional.cross_entropy(-distances * self.log_scale.exp(), labels)
        cosines = torch.cosine_similarity(queries[:, :, None], taught.mean(1, keepdim=True), dim=3)
        mistake = nn.functional.cross_entropy(_COSINE_SCALE * cosines.flatten(0, 1), labels)
        loss = loss + self.recipe.cosine_weight * mistake
        adapter = self.model.adapter
        departure = (adapted.gammas - adapter.neutral).square().mean()
        loss = loss + self.recipe.gamma_penalty * departure + adapter.penalty()
        guess = adapter.domain_logits(adapted.site_means.mean(0, keepdim=True))
        if guess is not None and episode.domains is not None:
            mistake = nn.functional.cross_entropy(guess, episode.domains.to(guess.device))
            loss = loss + self.recipe.domain_weight * mistake
        if episode.anchor:
            images = episode.images[:_ANCHORED_PHOTOS]
            with torch.no_grad():
                frozen = self.model(images, strength=0).embeddings
            drift = 1 - torch.cosine_similarity(adapted.embeddings[: len(images)], frozen)
            loss = loss + episode.anchor * drift.mean()
        return loss, (distances.argmin(1) == labels).float().mean()


def held_out_distances(embeddings: Tensor, episode: Episode, splits: int) -> tuple[Tensor, Tensor]:
    """Distances (Q, way) and labels (Q) of the queries of several random splits of one episode."""
    context, queries, labels = _split(embeddings, episode, splits)
    return shared_mahalanobis(context, queries).flatten(0, 1), labels


def shared_mahalanobis(context: Tensor, queries: Tensor) -> Tensor:
    """The runtime's shared Mahalanobis head, differentiable: (shot, K, D), (Q, D) to (Q, K).

    Any axes before those are a batch.
    """
    shot, way, _ = context.shape[-3:]
    means = context.mean(-3)
    within = (context - means.unsqueeze(-3)).flatten(-3, -2) / math.sqrt(shot * way)
    between = (means - means.mean(-2, keepdim=True)) / math.sqrt((shot + 1) * way)
    factor = torch.cat([within, between], -2)
    gram = factor @ factor.mT + torch.eye(factor.shape[-2], device=factor.device)
    basis = torch.linalg.solve_triangular(torch.linalg.cholesky(gram), factor, upper=False)

    def squared_distances(a: Tensor, b: Tensor) -> Tensor:
        return (a.unsqueeze(-2) - b.unsqueeze(-3)).square().sum(-1)

    explained = squared_distances(queries @ basis.mT, means @ basis.mT)
    return squared_distances(queries, means) - explained


def _split(embeddings: Tensor, episode: Episode, splits: int) -> tuple[Tensor, Tensor, Tensor]:
    """Contexts (splits, shot, way, D), their queries (splits, Q, D), and all the queries' labels.

    The backbone is nearly all of the cost, so fitting the head again on other photos gives a less
    noisy signal for free. The gammas saw some of these queries, but never a label.
    """
    by_class = embeddings.view(-1, episode.way, embeddings.shape[1])
    classes = torch.arange(episode.way)
    generator = torch.Generator().manual_seed(0)  # The episode's photos are already shuffled.
    orders = torch.rand(splits, *by_class.shape[:2], generator=generator).argsort(1)
    shuffled = by_class[orders, classes]
    context, queries = shuffled[:, : episode.shot], shuffled[:, episode.shot :]
    labels = classes.repeat(splits * queries.shape[1]).to(embeddings.device)
    return context, queries.flatten(1, 2), labels
