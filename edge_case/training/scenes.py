"""Single objects in rooms, composed from cut-outs, and cropped as loosely as a found box is."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from edge_case.runtime.photos import decoding, folders
from edge_case.runtime.photos.photo import load_square

_LOOK_ALIKE_SHARE = 0.3


@dataclass(frozen=True)
class Thing:
    """One object: its views, on transparency."""

    views: list[Path]
    channels: tuple[int, ...] = (0, 1, 2)
    """Another order of R, G and B makes a look-alike of it."""


@dataclass(frozen=True)
class Scenery:
    """Things, and the rooms to put them in."""

    things: list[Thing]
    rooms: list[Path]

    @classmethod
    def load(cls, cutouts: Path, rooms: Path) -> Self:
        """From a folder with a folder of views for each thing, and a folder of photos."""
        things = [Thing(views) for views in folders.read_classes(cutouts).values()]
        return cls(things, folders.read_photos(rooms))

    def draw_things(self, count: int, rng: np.random.Generator) -> list[Thing]:
        """Up to `count` things, some of which are the one before in other colours."""
        drawn = [self.things[index] for index in rng.permutation(len(self.things))[:count]]
        for index in range(1, len(drawn), 2):
            if rng.random() < _LOOK_ALIKE_SHARE:
                drawn[index] = Thing(drawn[index - 1].views, (2, 0, 1))
        return drawn

    def crop(self, thing: Thing, size: int, rng: np.random.Generator) -> Image.Image:
        """A square in some room, which a random view of `thing` roughly fills."""
        room = load_square(self.rooms[rng.integers(len(self.rooms))], size)
        side = room.width * rng.uniform(0.3, 1)
        left, top = rng.uniform(0, room.width - side, 2)
        scene = room.resize(
            (size, size), Image.Resampling.BILINEAR, (left, top, left + side, top + side)
        )
        return laid(thing, scene, rng.uniform(0.5, 1.1), 0.07, rng)


def laid(
    thing: Thing, scene: Image.Image, share: float, drift: float, rng: np.random.Generator
) -> Image.Image:
    """`scene`, with a random view of `thing` on it, a little tilted.

    The view spans `share` of the shorter side. It strays from the middle by about `drift` of that.
    """
    path = thing.views[rng.integers(len(thing.views))]
    with decoding.errors(str(path)), decoding.open_image(path) as file:
        *colours, alpha = file.convert("RGBA").split()
    view = Image.merge("RGBA", [*(colours[index] for index in thing.channels), alpha])
    view = view.rotate(rng.normal(0, 20), Image.Resampling.BILINEAR, expand=True)
    view = view.crop(view.getbbox())
    side = min(scene.size)
    extent = np.array(view.size) * side * share / max(view.size)
    width, height = np.ceil(extent).astype(int).tolist()
    view = view.resize((width, height), Image.Resampling.BILINEAR)
    corner = (np.array(scene.size) - extent) / 2 + rng.normal(0, drift * side, 2)
    x, y = corner.round().astype(int).tolist()
    scene.paste(view, (x, y), view)
    return scene
