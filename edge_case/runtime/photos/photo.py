"""From a photo as people have it to a graph's pixels: upright, sRGB, centre square, resized."""

import io
import os
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms

from edge_case.runtime import limits
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.photos import decoding

Pixels: TypeAlias = NDArray[np.uint8]
"""Height x width x RGB."""
Photo: TypeAlias = str | os.PathLike[str] | Image.Image | Pixels

_SRGB = ImageCms.createProfile("sRGB")
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def load_pixels(photo: Photo, size: int) -> Pixels:
    """The `size` x `size` centre of a photo. One that is already at size is not changed."""
    if isinstance(photo, np.ndarray) and _checked(photo).shape == (size, size, 3):
        return photo
    return np.asarray(resize(load_square(photo, size), size))


def load_square(photo: Photo, size: int) -> Image.Image:
    """The upright sRGB centre square of a photo, with enough detail for a resize to `size`."""
    if isinstance(photo, np.ndarray):
        return _centre(Image.fromarray(_checked(photo)))
    if isinstance(photo, Image.Image):
        with decoding.errors("A PIL image"):
            _check_area("A PIL image", *photo.size)
            return _upright_square(photo)
    if not isinstance(photo, str | os.PathLike):
        raise InvalidInput(
            f"A photo must be a path, a PIL image or a NumPy array, not {type(photo).__name__}."
        )
    with decoding.errors(os.fspath(photo)), decoding.open_image(photo) as image:
        _check_area(os.fspath(photo), *image.size)
        # A JPEG decodes several times faster at a half, a quarter or an eighth of its size.
        # Stopping at 1.5 times the target leaves the antialiasing to the resize.
        image.draft(None, (size * 3 // 2, size * 3 // 2))
        return _upright_square(image)


def resize(square: Image.Image, size: int) -> Image.Image:
    """The antialiased bilinear resize that every SDK reproduces."""
    return square.resize((size, size), Image.Resampling.BILINEAR)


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


def _upright_square(image: Image.Image) -> Image.Image:
    # Not `exif_transpose`: it copies upright photos, and fails on odd tags as it rewrites them.
    image.load()
    turn = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return _to_srgb(_centre(image if turn is None else image.transpose(turn)))


def _centre(image: Image.Image) -> Image.Image:
    side = min(image.size)
    left, top = (image.width - side) // 2, (image.height - side) // 2
    with decoding.own_pixel_limit():
        return image.crop((left, top, left + side, top + side))


def _to_srgb(image: Image.Image) -> Image.Image:
    """8-bit sRGB, with transparency laid on white."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        image = _to_8_bits(image)
    elif image.mode == "F":
        raise ValueError("floating-point pixels have no set range; save it with 8 or 16 bits")
    alpha = None
    if image.has_transparency_data:
        image = image.convert("RGBA")
        alpha = image.getchannel("A")
    image = _apply_profile(image, profile) if profile else image.convert("RGB")
    if alpha is None:
        return image
    return Image.composite(image, Image.new("RGB", image.size, "white"), alpha)


def _to_8_bits(image: Image.Image) -> Image.Image:
    """Scale 16-bit grey, which Pillow's `convert` would clip to white."""
    values = np.asarray(image).clip(0, 0xFFFF).astype(np.uint32)
    grey = Image.fromarray(((values + 128) // 257).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    return grey


def _apply_profile(image: Image.Image, icc: bytes) -> Image.Image:
    profile = ImageCms.ImageCmsProfile(io.BytesIO(icc))
    mode = {"GRAY": "L", "CMYK": "CMYK"}.get(profile.profile.xcolor_space.strip(), "RGB")
    # Editors that convert a photo's mode often leave its old profile in. Viewers ignore that.
    if (mode == "CMYK") != (image.mode == "CMYK") or (mode == "L" and image.mode == "RGB"):
        return image.convert("RGB")
    transform = ImageCms.buildTransform(profile, _SRGB, mode, "RGB")
    return transform.apply(image.convert(mode))
