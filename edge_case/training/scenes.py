"""Single objects on surfaces, cropped as loosely as a found box is.

An episode's objects share a few surfaces, and each lies on several. So only the object itself tells
its class, whatever the light and however it is turned.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edge_case.evaluation.domains import Domain
from edge_case.runtime.photos import folders
from edge_case.runtime.photos.photo import Pixels, load_square
from edge_case.training import objects
from edge_case.training.augmentation import BILINEAR, any_of, part_of, recolouring, relit, softened
from edge_case.training.recipe import TrainingRecipe

_SURFACE_SIDE = 320
_CLOSE_UP_SHARE = 0.27
_NEIGHBOUR_SHARE = 0.25
_SHADOW = [round(0.4 * level) for level in range(256)]


@dataclass(frozen=True)
class Scenery:
    """What scenes are made of."""

    cutouts: Sequence[Sequence[Path]]
    """Each object's views, on transparency."""
    rooms: Sequence[Path]
    photos: Sequence[Path]
    """Ordinary ones, to cut flat objects from and to lay objects on."""
    looseness: float

    def crops(self, way: int, depth: int, size: int, rng: np.random.Generator) -> list[Pixels]:
        """`depth` crops of each of `way` objects, round-robin."""
        draw = self._close_ups if rng.random() < _CLOSE_UP_SHARE else self._composed
        return [
            np.asarray(softened(relit(one, 1, rng), rng)) for one in draw(way, depth, size, rng)
        ]

    def _close_ups(
        self, way: int, depth: int, size: int, rng: np.random.Generator
    ) -> Iterator[Image.Image]:
        """Each object is part of a photo, so that nothing about it is pasted."""

        def subject() -> Image.Image:
            photo = load_square(any_of(self.photos, rng), size)
            photo = part_of(photo, (size, size), 0.5, rng)
            return recolouring(rng)(photo) if rng.random() < 0.4 else photo

        for photo in [subject() for _ in range(way)] * depth:
            turned = photo.rotate(90 * int(rng.integers(1, 4))) if rng.random() < 0.25 else photo
            yield part_of(turned, (size, size), 0.55, rng)

    def _composed(
        self, way: int, depth: int, size: int, rng: np.random.Generator
    ) -> Iterator[Image.Image]:
        *taught, neighbour = objects.invent(way + 1, self.cutouts, self.photos, rng)
        surfaces = [self._surface(rng) for _ in range(rng.integers(3, 16))]
        for views in taught * depth:
            scene = part_of(any_of(surfaces, rng), (size, size), 0.3, rng)
            if rng.random() < _NEIGHBOUR_SHARE:
                corner = 0.5 + rng.choice([-1, 1], 2) * rng.uniform(0.3, 0.55, 2)
                _lay(neighbour, scene, corner, rng.uniform(0.3, 0.7), rng)
            middle = rng.normal(0.5, 0.07 * self.looseness, 2)
            _lay(views, scene, middle, 0.8 * 1.5 ** (self.looseness * rng.uniform(-1, 1)), rng)
            yield scene

    def _surface(self, rng: np.random.Generator) -> Image.Image:
        """A room, a photo, or a plain colour with a grain."""
        if (kind := rng.random()) < 0.75:
            photo = load_square(
                any_of(self.rooms if kind < 0.5 else self.photos, rng), _SURFACE_SIDE
            )
            return recolouring(rng)(photo) if rng.random() < 0.3 else photo
        noise = rng.standard_normal((2 ** rng.uniform(1, 8, 2)).astype(int), np.float32)
        grain = np.asarray(Image.fromarray(noise).resize((_SURFACE_SIDE, _SURFACE_SIDE), BILINEAR))
        levels = grain[..., None] * rng.uniform(2, 30) + rng.normal(rng.uniform(30, 230), 25, 3)
        return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def scenery_of(recipe: TrainingRecipe, domains: Sequence[Domain]) -> Scenery | None:
    """The recipe's cut-outs and rooms, with the photos of its anchor domains, or else of all."""
    if recipe.scenes is None:
        return None
    ordinary = [domain for domain in domains if domain.name in recipe.anchor_domains] or domains
    return Scenery(
        list(folders.read_classes(recipe.scenes.cutouts).values()),
        folders.read_photos(recipe.scenes.rooms),
        [photo for domain in ordinary for photos in domain.classes for photo in photos],
        recipe.scenes.looseness,
    )


def _lay(
    views: objects.Views,
    scene: Image.Image,
    middle: NDArray[np.float64],
    share: float,
    rng: np.random.Generator,
) -> None:
    """`middle` and the object's longer side are shares of the square scene's side."""
    view = relit(objects.posed(views, share * scene.width, rng), 0.6, rng)
    corner = middle * scene.width - np.array(view.size) / 2
    if rng.random() < 0.5:
        cast = corner + rng.normal(0, 0.04 * max(view.size), 2)
        scene.paste("black", tuple(cast.astype(int).tolist()), view.getchannel("A").point(_SHADOW))
    scene.paste(view, tuple(corner.astype(int).tolist()), view)
