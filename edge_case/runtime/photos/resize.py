"""The antialiased bilinear resize that every SDK reproduces to the bit."""

from PIL import Image


def resize(image: Image.Image, width: int, height: int | None = None) -> Image.Image:
    """To a square, unless given a `height`.

    Each axis rounds to 8 bits, and Pillow's releases differ in which they would take first.
    """
    narrowed = image.resize((width, image.height), Image.Resampling.BILINEAR)
    return narrowed.resize((width, height or width), Image.Resampling.BILINEAR)
