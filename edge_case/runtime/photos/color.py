"""From any mode and colour space to 8-bit sRGB."""

import io

import numpy as np
from PIL import Image, ImageCms

from edge_case.runtime.photos.code_points import CodePoints

_SRGB = ImageCms.createProfile("sRGB")


def to_srgb(image: Image.Image, code_points: CodePoints | None) -> Image.Image:
    """A new 8-bit sRGB image, with transparency laid on white."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        image = _to_8_bits(image)
    elif image.mode == "F":
        raise ValueError("floating-point pixels have no set range; save it with 8 or 16 bits")
    alpha = None
    if image.has_transparency_data:
        image = image.convert("RGBA")
        alpha = image.getchannel("A")
    if profile:
        image = _apply_profile(image, profile)
    elif code_points:
        image = code_points.to_srgb(image.convert("RGB"))
    else:
        image = image.convert("RGB")
    if alpha is not None:
        image = Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    image.info = {}  # What described the source would turn or convert these pixels a second time.
    return image


def _to_8_bits(image: Image.Image) -> Image.Image:
    """Scale 16-bit grey, which Pillow's `convert` would clip to white."""
    values = np.asarray(image).clip(0, 0xFFFF).astype(np.uint32)
    grey = Image.fromarray(((values + 128) // 257).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    return grey


def _apply_profile(image: Image.Image, icc: bytes) -> Image.Image:
    """Like viewers, this ignores a profile that is broken, or left over from another mode."""
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(icc))
        mode = {"GRAY": "L", "CMYK": "CMYK"}.get(profile.profile.xcolor_space.strip(), "RGB")
        transform = ImageCms.buildTransform(profile, _SRGB, mode, "RGB")
    except (OSError, TypeError, ValueError, ImageCms.PyCMSError):
        return image.convert("RGB")
    if (mode == "CMYK") != (image.mode == "CMYK") or (mode == "L" and image.mode == "RGB"):
        return image.convert("RGB")
    return transform.apply(image.convert(mode))
