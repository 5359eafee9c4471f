"""From a photo as people have it to a graph's pixels: upright, sRGB, centre square, resized."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edge_case.runtime import limits
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.photos import code_points, color, decoding, orientation
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.frame import cropped
from edge_case.runtime.photos.resize import resize

Pixels: TypeAlias = NDArray[np.uint8]
"""Height x width x RGB."""
Picture: TypeAlias = str | os.PathLike[str] | Image.Image | Pixels
_Crop: TypeAlias = Callable[[Image.Image], Image.Image]


@dataclass(frozen=True, init=False, eq=False)
class Region:
    """A photo in which the user has marked the object. It goes wherever a photo does."""

    photo: Picture
    box: Box

    def __init__(self, photo: Picture, box: Sequence[float]) -> None:
        """`box` is (x0, y0, x1, y1), in fractions of the upright photo."""
        if isinstance(photo, Region):
            raise InvalidInput("A Region marks a photo, not another Region.")
        object.__setattr__(self, "photo", photo)
        object.__setattr__(self, "box", Box.checked(box))


Photo: TypeAlias = Picture | Region


def with_box(photo: Photo, box: Box | None) -> Photo:
    """`photo` with this box in place of any that it has."""
    picture = photo.photo if isinstance(photo, Region) else photo
    return picture if box is None else Region(picture, box)


def box_of(photo: Photo) -> Box | None:
    """Where the user marked the object, if they did."""
    return photo.box if isinstance(photo, Region) else None


def load_pixels(photo: Photo, size: int) -> Pixels:
    """The `size` x `size` centre of a photo, or its region. One that is at size is not copied."""
    if isinstance(photo, Region):
        x0, y0, x1, y1 = photo.box
        short_side = min(size / max(x1 - x0, y1 - y0), limits.PIXELS)
        return cropped(load_frame(photo, math.ceil(short_side)), photo.box, size)
    if isinstance(photo, np.ndarray) and _checked(photo).shape == (size, size, 3):
        return photo
    return np.asarray(resize(load_square(photo, size), size))


def load_square(photo: Photo, size: int) -> Image.Image:
    """The upright sRGB centre square of a photo, with enough detail for a resize to `size`."""
    return _load(photo, size, _centre)


def load_frame(photo: Photo, short_side: int) -> Image.Image:
    """The whole upright sRGB photo, with enough detail for a resize to that `short_side`."""
    return _load(photo, short_side, lambda whole: whole)


def _load(photo: Photo, short_side: int, crop: _Crop) -> Image.Image:
    if isinstance(photo, Region):
        photo = photo.photo
    if isinstance(photo, np.ndarray):
        with decoding.errors("A photo array"):
            return crop(Image.fromarray(_checked(photo)))
    if isinstance(photo, Image.Image):
        with decoding.errors("A PIL image"):
            return _developed("A PIL image", photo, None, crop)
    if not isinstance(photo, str | os.PathLike):
        raise InvalidInput(
            f"A photo must be a path, a PIL image or a NumPy array, not {type(photo).__name__}."
        )
    name = os.fspath(photo)
    with decoding.errors(name), decoding.open_image(Path(name)) as image:
        # A JPEG decodes several times faster at a half, a quarter or an eighth of its size.
        # Stopping at 1.5 times the target leaves the antialiasing to the resize.
        return _developed(name, image, short_side * 3 // 2, crop)


def _developed(name: str, image: Image.Image, least_side: int | None, crop: _Crop) -> Image.Image:
    """Colours are converted last, so that no time goes on what is cropped away."""
    _check_area(name, *image.size)
    space = code_points.declared(image)
    return color.to_srgb(crop(orientation.upright(decoding.decode(image, least_side))), space)


def _checked(array: Pixels) -> Pixels:
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] != 3:
        raise InvalidInput(
            "A photo array must be height x width x 3 RGB of uint8, "
            f"not {array.shape} of {array.dtype}."
        )
    _check_area("A photo array", array.shape[1], array.shape[0])
    return array


def _check_area(name: str, width: int, height: int) -> None:
    if width == 0 or height == 0:
        raise InvalidInput(f"{name} has no pixels.")
    limits.enforce(name, width * height, "pixels", limits.PIXELS)


def _centre(image: Image.Image) -> Image.Image:
    side = min(image.size)
    left, top = (image.width - side) // 2, (image.height - side) // 2
    with decoding.own_pixel_limit():
        return image.crop((left, top, left + side, top + side))
