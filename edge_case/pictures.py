"""Generated pictures of simple things, for checking parity and for a first try without photos."""

import math
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

from edge_case.runtime.photos.photo import Pixels, load_pixels, resize

_CANVAS = 320
# Each thing is a colour, and an outline given as the radius in each direction.
_THINGS: dict[str, tuple[tuple[int, int, int], Callable[[float], float]]] = {
    "blue square": ((40, 80, 200), lambda a: 0.75 / max(abs(math.cos(a)), abs(math.sin(a)))),
    "red ball": ((205, 45, 40), lambda _: 0.85),
    "white flower": ((245, 245, 240), lambda a: 0.45 + 0.55 * abs(math.cos(3 * a))),
    "yellow star": ((240, 200, 30), lambda a: 1 - 0.6 * abs(math.sin(2.5 * a))),
}


def generate(count: int, size: int, seed: int = 0) -> dict[str, list[Pixels]]:
    """`count` pictures of each thing, at different places, angles and sizes on a mottled ground."""
    rng = np.random.default_rng(seed)
    return {label: [_picture(label, size, rng) for _ in range(count)] for label in _THINGS}


def stranger(size: int, seed: int = 0) -> Pixels:
    """A picture of none of the things: coloured threads."""
    rng = np.random.default_rng(seed)
    picture = Image.new("RGB", (_CANVAS, _CANVAS))
    for _ in range(200):
        ends, color = rng.uniform(0, _CANVAS, 4), rng.integers(256, size=3)
        ImageDraw.Draw(picture).line(ends.tolist(), tuple(color.tolist()), 3)
    return load_pixels(picture, size)


def _picture(label: str, size: int, rng: np.random.Generator) -> Pixels:
    color, radius = _THINGS[label]
    ground = rng.uniform(110, 140) + rng.normal(0, 8, (6, 6, 3))
    picture = resize(Image.fromarray(ground.clip(0, 255).astype(np.uint8)), _CANVAS)
    x, y = rng.uniform(0.45, 0.55, 2) * _CANVAS
    reach, turn = rng.uniform(0.33, 0.4) * _CANVAS, rng.uniform(-0.2, 0.2)
    outline = [
        (x + reach * radius(a) * math.cos(a + turn), y + reach * radius(a) * math.sin(a + turn))
        for a in np.linspace(0, math.tau, 240)
    ]
    ImageDraw.Draw(picture).polygon(outline, color, "black", 2)
    grain = rng.normal(0, 2, (size, size, 3))
    grainy: Pixels = (load_pixels(picture, size) + grain).clip(0, 255).astype(np.uint8)
    return grainy
