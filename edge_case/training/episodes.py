"""Episodes as tensors, for training and for validation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from edge_case.evaluation.domains import Domain, draw_classes
from edge_case.evaluation.trials import Grid
from edge_case.model.model import as_batch, as_bytes
from edge_case.runtime.photos.photo import load_square
from edge_case.training.augmentation import Look, augment
from edge_case.training.recipe import TrainingRecipe
from edge_case.training.scenes import Scenery

_MOST_PHOTOS_A_CLASS = 8


class Episode(NamedTuple):
    """The same number of photos of `way` classes, round-robin: photo i is of class i % way."""

    images: Tensor
    way: int
    shot: int
    """The first `way * shot` photos are the context."""
    anchor: float = 0
    """The weight of leaving these photos' embeddings as the frozen backbone has them."""
    domains: Tensor | None = None
    """(1, M): each training domain's share of the classes."""


def training_episode(
    domains: Sequence[Domain],
    recipe: TrainingRecipe,
    size: int,
    rng: np.random.Generator,
    scenery: Scenery | None = None,
) -> Episode:
    """An augmented episode of random way and shot."""
    # The larger of two draws: episodes of many classes teach more, and small ones still occur.
    way = int(rng.integers(2, recipe.max_way + 1, 2).max())
    if scenery and recipe.scenes and rng.random() < recipe.scenes.share:
        way = int(rng.integers(recipe.max_way // 2 + 1, recipe.max_way + 1))  # They are easy.
        depth = _depth(recipe, way)
        images = as_bytes(scenery.crops(way, depth, size, rng))
        return Episode(images, way, int(rng.integers(1, depth)), recipe.scenes.anchor_weight)
    anchors = [domain for domain in domains if domain.name in recipe.anchor_domains]
    if anchors and rng.random() < recipe.detail_share:
        # Classes that only colour and texture tell apart: each is views of parts of one photo.
        close = Look(closest=rng.uniform(0.2, 0.5), grey=rng.random() < 0.4)
        drawn = draw_classes([anchors[int(rng.integers(len(anchors)))]], way, rng)
        classes = [(photos[:1] * _MOST_PHOTOS_A_CLASS, close) for _, photos in drawn]
        anchored = True
    else:
        sources = _draw_domains(domains, recipe, rng)
        looks = {domain.name: Look.draw(rng, recipe.altered_share) for domain in sources}
        drawn = draw_classes(sources, way, rng)
        classes = [(photos, looks[domain.name]) for domain, photos in drawn]
        anchored = all(name in recipe.anchor_domains and looks[name] == Look() for name in looks)
    depth = min(_depth(recipe, len(classes)), *(len(photos) for photos, _ in classes))

    def backdrop() -> Image.Image:
        [(_, photos)] = draw_classes(domains, 1, rng)
        return load_square(photos[0], size)

    pixels = [
        augment(load_square(photos[turn], size), look, size, backdrop, rng)
        for turn in range(depth)
        for photos, look in classes
    ]
    shares = torch.tensor([[sum(of is one for of, _ in drawn) / len(drawn) for one in domains]])
    anchor = recipe.anchor_weight if anchored else 0
    return Episode(as_bytes(pixels), len(classes), int(rng.integers(1, depth)), anchor, shares)


def validation_episode(domain: Domain, size: int, rng: np.random.Generator) -> Episode:
    """An episode without augmentation."""
    grid = Grid.draw(domain, rng)
    return Episode(as_batch(grid.pixels(size)), grid.way, grid.shot)


def _depth(recipe: TrainingRecipe, way: int) -> int:
    """How many photos each of `way` classes gets."""
    return min(_MOST_PHOTOS_A_CLASS, max(2, recipe.photos // way))


def _draw_domains(
    domains: Sequence[Domain], recipe: TrainingRecipe, rng: np.random.Generator
) -> list[Domain]:
    """One domain or, as a person's things are of several kinds, up to four."""
    weights = np.array([len(domain.classes) for domain in domains]) ** recipe.domain_exponent
    count = min(len(domains), int(rng.integers(2, 5)) if rng.random() < recipe.mixed_share else 1)
    chosen = rng.choice(len(domains), count, replace=False, p=weights / weights.sum())
    return [domains[index] for index in chosen]
