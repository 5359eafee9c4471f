"""Open image files with Pillow, and turn its failures into refusals that name the file."""

import functools
import importlib.util
import os
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageCms, UnidentifiedImageError

from edge_case.runtime.errors import InvalidInput, MissingExtra

# Named, because some of Pillow's other readers run external programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_pixel_limit_lock = threading.Lock()


def open_image(path: str | os.PathLike[str]) -> Image.Image:
    """Open a photo by its content, whatever its extension. No pixels are decoded yet."""
    if Path(path).exists() and not Path(path).is_file():
        raise InvalidInput(f"{os.fspath(path)} is not a file, so it cannot be a photo.")
    formats = _formats()
    try:
        with own_pixel_limit():
            return Image.open(path, formats=formats)
    except UnidentifiedImageError as error:
        with Path(path).open("rb") as file:
            is_heif = file.read(12)[8:] in _HEIF_BRANDS
        if is_heif and "HEIF" not in formats:
            raise MissingExtra.of(f"The HEIC photo {os.fspath(path)}", "heic") from error
        raise ValueError(f"it is damaged, or is none of {', '.join(formats)}") from error


@contextmanager
def errors(name: str) -> Iterator[None]:
    """Report whatever a decoder raises as a refusal of the photo called `name`."""
    try:
        yield
    except (
        OSError,
        ValueError,
        SyntaxError,
        EOFError,
        RuntimeError,
        struct.error,
        ImageCms.PyCMSError,
        Image.DecompressionBombError,
    ) as error:
        reason = getattr(error, "strerror", None) or error
        raise InvalidInput(f"{name} cannot be read as a photo: {reason}.") from error


@contextmanager
def own_pixel_limit() -> Iterator[None]:
    """Lift Pillow's limit for one call, where `limits.PIXELS` applies instead.

    Pillow refuses the 200 megapixels of some phones, and has only a process-wide setting.
    """
    with _pixel_limit_lock:
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


@functools.cache
def _formats() -> tuple[str, ...]:
    if importlib.util.find_spec("pillow_heif") is None:
        return _FORMATS
    import pillow_heif

    pillow_heif.register_heif_opener()
    return (*_FORMATS, "HEIF")
