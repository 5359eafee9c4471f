"""Lay a cut-out on a photo. Training composes its scenes in another way, so as not to rehearse."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from edge_case.runtime.photos import decoding


class Thing(NamedTuple):
    """One object."""

    views: list[Path]
    """On transparency."""


def laid(
    thing: Thing, scene: Image.Image, share: float, drift: float, rng: np.random.Generator
) -> Image.Image:
    """`scene`, with a random view of `thing` on it, a little tilted.

    The view spans `share` of the shorter side. It strays from the middle by about `drift` of that.
    """
    path = thing.views[rng.integers(len(thing.views))]
    with decoding.errors(str(path)), decoding.open_image(path) as file:
        view = file.convert("RGBA")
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
