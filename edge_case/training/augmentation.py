"""Turn a few domains into many, and make their photos vary as a phone's do.

A `Look` is drawn once for all of a domain's photos in an episode. The adapter sees it in the
context's statistics, so each look is one more domain to learn to adapt to.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from edge_case.runtime.photos.photo import Pixels
from edge_case.runtime.photos.resize import resize

T = TypeVar("T")

BILINEAR = Image.Resampling.BILINEAR


@dataclass(frozen=True)
class Look:
    """Conditions that a set of photos has in common."""

    resolution: float | None = None
    """About how many pixels wide the photos really are, as when the object is far away."""
    cluttered: bool = False
    """Whether the object stands before an unrelated scene."""
    poor_light: bool = False
    closest: float = 0.8
    """The smallest share of a photo's width that a view shows."""
    grey: bool = False
    inverted: bool = False
    tint: tuple[float, ...] | None = None

    @classmethod
    def draw(cls, rng: np.random.Generator, altered_share: float) -> "Look":
        """A plain look or, `altered_share` of the time, a mix of conditions."""
        if rng.random() >= altered_share:
            return cls()
        return cls(
            resolution=rng.uniform(24, 64) if rng.random() < 0.6 else None,
            cluttered=rng.random() < 0.5,
            poor_light=rng.random() < 0.6,
            inverted=rng.random() < 0.2,
            tint=tuple(rng.uniform(0.4, 1, 3)) if rng.random() < 0.3 else None,
        )


def augment(
    photo: Image.Image,
    look: Look,
    size: int,
    backdrop: Callable[[], Image.Image],
    rng: np.random.Generator,
) -> Pixels:
    """One random view of a square photo. Nothing is mirrored: writing and arrows have a hand."""
    view = part_of(photo, (size, size), look.closest, rng)
    if look.grey:
        view = view.convert("L").convert("RGB")
    if look.inverted:
        view = ImageOps.invert(view)
    if look.tint is not None:
        view = view.point([round(level * gain) for gain in look.tint for level in range(256)])
    if look.cluttered:
        view = _place(view, resize(backdrop(), size), rng)
    if look.resolution is not None:
        small = round(look.resolution * rng.uniform(0.7, 1.3))
        view = resize(resize(view, small), size)
    dimmest = 0.2 if look.poor_light else 0.85
    view = ImageEnhance.Contrast(view).enhance(rng.uniform((1 + dimmest) / 2, 1.1))
    view = ImageEnhance.Brightness(view).enhance(rng.uniform(dimmest, 1.15))
    return np.asarray(view)


def any_of(items: Sequence[T], rng: np.random.Generator) -> T:
    """One of `items`."""
    return items[int(rng.integers(len(items)))]


def part_of(
    photo: Image.Image, size: tuple[int, int], closest: float, rng: np.random.Generator
) -> Image.Image:
    """A square of a square photo, at `size`. Its side is at least `closest` of the photo's."""
    side = photo.width * closest ** rng.random()
    left, top = rng.uniform(0, photo.width - side, 2)
    return photo.resize(size, BILINEAR, (left, top, left + side, top + side))


def relit(photo: Image.Image, amount: float, rng: np.random.Generator) -> Image.Image:
    """With another white balance, exposure and tone curve. Any transparency stays."""
    gains = np.exp(amount * (rng.normal(0, 0.09, (3, 1)) + rng.normal(0, 0.15)))
    curve = np.linspace(0, 1, 256) ** np.exp(amount * rng.normal(0, 0.2))
    tables = [*(255 * gains * curve).clip(0, 255), np.arange(256)][: len(photo.getbands())]
    return photo.point(np.concatenate(tables).astype(int).tolist())


def softened(photo: Image.Image, rng: np.random.Generator) -> Image.Image:
    """A square photo, at times as a poorer camera would take it."""
    if rng.random() >= 0.4:
        return photo
    return resize(resize(photo, round(photo.width * rng.uniform(0.3, 0.8))), photo.width)


def recolouring(rng: np.random.Generator) -> Callable[[Image.Image], Image.Image]:
    """One change of colours, for any number of RGB photos."""
    vivid = rng.choice([1, 1, 1, 0.6, 0.15])
    mix = vivid * np.eye(3)[rng.permutation(3)] + (1 - vivid) / 3
    gain, lift = (-1, 255) if rng.random() < 0.15 else (rng.uniform(0.6, 1.3), rng.uniform(0, 40))
    matrix = tuple(np.c_[gain * mix, [lift] * 3].ravel().tolist())
    return lambda photo: photo.convert("RGB", matrix)


def _place(view: Image.Image, scene: Image.Image, rng: np.random.Generator) -> Image.Image:
    """`view`, smaller and a little tilted, near the middle of `scene`."""
    side = round(scene.width * rng.uniform(0.55, 0.85))
    patch = resize(view, side).convert("RGBA")
    patch = patch.rotate(rng.uniform(-12, 12), BILINEAR, expand=True)
    left, top = ((scene.width - patch.width) / 2 + rng.uniform(-0.06, 0.06, 2) * side).round()
    scene.paste(patch, (int(left), int(top)), patch)
    return scene
