"""Generated pictures of simple things, for checking parity and for a first try without photos."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from PIL import Image, ImageDraw

from edge_case.runtime.photos.photo import Pixels, load_pixels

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


def scene(
    places: Mapping[str, tuple[float, float, float]],
    size: tuple[int, int],
    seed: int = 0,
    *,
    clutter: int = 0,
) -> Pixels:
    """A frame of `size` (width, height) with some of the things, on `clutter` scraps of paper.

    A thing's place is its middle, in fractions of the frame, and its width over the shorter side.
    """
    rng = np.random.default_rng(seed)
    picture, side = _ground(size, rng), min(size)
    for _ in range(clutter):
        corners = rng.uniform(0, size) + rng.normal(0, 0.07 * side, (3, 2))
        color = tuple((rng.uniform(70, 170) + rng.uniform(-30, 30, 3)).astype(int).tolist())
        ImageDraw.Draw(picture).polygon(corners.ravel().tolist(), color)
    for label, (x, y, width) in places.items():
        _draw(picture, label, x * size[0], y * size[1], width * side / 2, rng)
    return _grainy(np.asarray(picture), rng)


def _picture(label: str, size: int, rng: np.random.Generator) -> Pixels:
    picture = _ground((_CANVAS, _CANVAS), rng)
    x, y = rng.uniform(0.45, 0.55, 2) * _CANVAS
    _draw(picture, label, x, y, rng.uniform(0.33, 0.4) * _CANVAS, rng)
    return _grainy(load_pixels(picture, size), rng)


def _ground(size: tuple[int, int], rng: np.random.Generator) -> Image.Image:
    ground = rng.uniform(110, 140) + rng.normal(0, 8, (6, 6, 3))
    coarse = Image.fromarray(ground.clip(0, 255).astype(np.uint8))
    return coarse.resize(size, Image.Resampling.BILINEAR)


def _draw(
    picture: Image.Image, label: str, x: float, y: float, reach: float, rng: np.random.Generator
) -> None:
    color, radius = _THINGS[label]
    turn = rng.uniform(-0.2, 0.2)
    outline = [
        (x + reach * radius(a) * math.cos(a + turn), y + reach * radius(a) * math.sin(a + turn))
        for a in np.linspace(0, math.tau, 240)
    ]
    ImageDraw.Draw(picture).polygon(outline, color, "black", 2)


def _grainy(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    grainy: Pixels = (pixels + rng.normal(0, 2, pixels.shape)).clip(0, 255).astype(np.uint8)
    return grainy
