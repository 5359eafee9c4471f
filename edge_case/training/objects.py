"""Made-up objects on transparency, so that training never runs out of ones that it has not seen.

A few dozen cut-outs would be learned by heart. So they are recoloured and given labels, and flat
objects are cut from photos.
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from edge_case.runtime.photos import decoding
from edge_case.runtime.photos.photo import load_square
from edge_case.training.augmentation import BILINEAR, any_of, part_of, recolouring

Views: TypeAlias = list[Image.Image]
"""One object, in RGBA. A flat one has one view."""

_VIEWS = 6
_FLAT_SIDE = 160
_LOOK_ALIKE_SHARE = 0.2


def invent(
    count: int, cutouts: Sequence[Sequence[Path]], photos: Sequence[Path], rng: np.random.Generator
) -> list[Views]:
    """Different objects. Some are the one before, in other colours or with a label."""
    unused = rng.permutation(len(cutouts)).tolist()
    objects: list[Views] = []
    while len(objects) < count:
        if objects and rng.random() < _LOOK_ALIKE_SHARE:
            objects.append(_altered(objects[-1], photos, rng))
            continue
        if unused and rng.random() < 0.5:
            paths = cutouts[unused.pop()]
            views = [_cutout(paths[index]) for index in rng.permutation(len(paths))[:_VIEWS]]
        else:
            views = [_flat(photos, rng)]
        objects.append(_altered(views, photos, rng) if rng.random() < 0.5 else views)
    return objects


def posed(views: Views, side: float, rng: np.random.Generator) -> Image.Image:
    """One of `views`, turned and seen at a slant, with a longer side of `side`."""
    view = any_of(views, rng)
    angle = rng.uniform(-np.pi, np.pi) if rng.random() < 0.3 else rng.normal(0, 0.3)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    slant = 0.2 if len(views) == 1 else 0.08  # It stands in for the views that a flat object lacks.
    shear = np.eye(2) + rng.normal(0, slant, (2, 2)).clip(-0.4, 0.4)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * view.size
    moved = corners + rng.normal(0, slant / 3, (4, 2)).clip(-0.15, 0.15) * view.size
    view = _warped(view, corners, moved @ (turn @ shear).T)
    return _scaled(view, np.array(view.size) * side / max(view.size))


@functools.lru_cache(1024)
def _cutout(path: Path) -> Image.Image:
    with decoding.errors(str(path)), decoding.open_image(path) as file:
        view = file.convert("RGBA")
    view.thumbnail((2 * _FLAT_SIDE, 2 * _FLAT_SIDE))
    return view.crop(view.getbbox())


def _flat(photos: Sequence[Path], rng: np.random.Generator) -> Image.Image:
    """Part of a photo, as a card or a blob."""
    aspect = np.exp(rng.normal(0, 0.35))
    width, height = round(_FLAT_SIDE * min(1, aspect)), round(_FLAT_SIDE * min(1, 1 / aspect))
    outline = Image.new("L", (width, height))
    if rng.random() < 0.4:
        radius = int(min(width, height) * rng.uniform(0, 0.45))
        ImageDraw.Draw(outline).rounded_rectangle((0, 0, width - 1, height - 1), radius, 255)
    else:
        angles, waves = np.linspace(0, 2 * np.pi, 48), np.arange(2, 7)[:, None]
        ripples = rng.normal(0, 0.25 / waves) * np.cos(waves * angles + rng.uniform(0, 7, (5, 1)))
        points = np.c_[np.cos(angles), np.sin(angles)] * (1 + ripples.sum(0))[:, None]
        points = (points - points.min(0)) / np.ptp(points, axis=0) * outline.size
        ImageDraw.Draw(outline).polygon(points.ravel().tolist(), 255)
    face = part_of(load_square(any_of(photos, rng), _FLAT_SIDE), outline.size, 0.5, rng)
    face.putalpha(outline)
    return face


def _altered(views: Views, photos: Sequence[Path], rng: np.random.Generator) -> Views:
    """Another object of the same shape."""
    faces = [view.convert("RGB") for view in views]
    if rng.random() < 0.5:
        faces = list(map(recolouring(rng), faces))
    else:
        label, share = _flat(photos, rng), rng.uniform(0.35, 0.8)
        corner = rng.uniform(0, 1 - share, 2)
        for face in faces:
            fitted = _scaled(label, np.array(face.size) * share)
            face.paste(fitted, tuple((corner * face.size).astype(int).tolist()), fitted)
    for face, view in zip(faces, views, strict=True):
        face.putalpha(view.getchannel("A"))
    return faces


def _warped(view: Image.Image, corners: NDArray[np.int_], to: NDArray[np.float64]) -> Image.Image:
    """`view` in the perspective that moves its `corners`, cropped to what is not transparent."""
    to = to - to.min(0)
    equations = [
        row
        for (x, y), (u, v) in zip(to, corners, strict=True)
        for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
    ]
    coefficients = np.linalg.solve(equations, corners.ravel()).tolist()
    width, height = np.ceil(to.max(0)).astype(int).tolist()
    view = view.transform((width, height), Image.Transform.PERSPECTIVE, coefficients, BILINEAR)
    return view.crop(view.getbbox())


def _scaled(view: Image.Image, extent: NDArray[np.float64]) -> Image.Image:
    width, height = np.ceil(extent).astype(int).tolist()
    return view.resize((width, height), BILINEAR)
