"""Open and decode images with Pillow, and turn its failures into refusals that name the photo."""

import functools
import importlib.util
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageFile, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from edge_case.runtime import forks
from edge_case.runtime.errors import EdgeCaseError, InvalidInput, LimitExceeded, MissingExtra
from edge_case.runtime.photos import kinds

# Named, because some of Pillow's other readers run external programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM")
_RAW = "it is a camera's raw file; export it as a JPEG"
_END_MARKER = b"\xff\xd9"
# Unlike each other, and with no 0xFF, which would start a marker.
_FILLERS = (bytes(255), bytes(step * 167 % 255 for step in range(1, 256)))
_settings_lock = forks.lock()


def open_image(path: Path) -> Image.Image:
    """Open a photo by its content, whatever its extension. No pixels are decoded yet."""
    if path.exists() and not path.is_file():
        raise InvalidInput(f"{path} is not a file, so it cannot be a photo.")
    try:
        with own_pixel_limit():
            formats = _formats()
            image = Image.open(path, formats=formats)
    except UnidentifiedImageError as error:
        if kinds.is_heif(path) and "HEIF" not in formats:
            raise MissingExtra.of(f"The HEIC photo {path}", "heic") from error
        unknown = f"it is damaged, or is none of {', '.join(formats)}"
        raise ValueError(_RAW if kinds.is_raw(path) else unknown) from error
    if image.format == "TIFF" and kinds.is_raw(path):
        image.close()
        raise ValueError(_RAW)
    return image


def decode(image: Image.Image, least_side: int | None) -> Image.Image:
    """`image` with its pixels read. With `least_side`, a large one may come at a smaller scale."""
    try:
        return _loaded(image, least_side)
    except (AssertionError, AttributeError) as error:  # Pillow 13 takes its file for granted.
        if isinstance(image, ImageFile.ImageFile) and image.fp is None:
            raise ValueError("its file was closed before its pixels were read") from error
        raise
    except OSError:
        if isinstance(image, JpegImageFile) and (whole := _without_end_marker(image, least_side)):
            return whole
        raise


@contextmanager
def errors(name: str) -> Iterator[None]:
    """Report whatever a decoder raises as a refusal of the photo called `name`."""
    try:
        yield
    except EdgeCaseError:
        raise
    except MemoryError as error:
        raise LimitExceeded(
            f"{name} is too large for the memory that is free. Scale it down first."
        ) from error
    except Exception as error:  # Damaged bytes lead Pillow's readers to errors of every type.
        reason = str(getattr(error, "strerror", None) or error).strip() or type(error).__name__
        raise InvalidInput(f"{name} cannot be read as a photo: {reason}.") from error


@contextmanager
def own_pixel_limit() -> Iterator[None]:
    """Lift Pillow's limit for one call, where `limits.PIXELS` applies instead.

    Pillow refuses the 200 megapixels of some phones, and has only a process-wide setting.
    """
    with _settings_lock:
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _loaded(image: Image.Image, least_side: int | None) -> Image.Image:
    if least_side is not None:
        image.draft(None, (least_side, least_side))
    image.load()
    return image


def _without_end_marker(jpeg: JpegImageFile, least_side: int | None) -> Image.Image | None:
    """A JPEG that stops right after its last pixel, as panoramas do. None if it stops before.

    libjpeg reads a little ahead, so it needs something to follow. If two different endings give
    the same picture, none of the picture came from them.
    """
    if jpeg.fp is None or jpeg.tell() != 0:
        return None
    jpeg.fp.seek(0)
    data = jpeg.fp.read().removesuffix(_END_MARKER[:1])
    is_progressive = "progressive" in jpeg.info
    # A progressive one shows nothing before the marker, and its last bytes hold the finest detail.
    marker, scale = (_END_MARKER, None) if is_progressive else (b"", least_side)

    def joined(start: bytes, filler: bytes, least_side: int | None) -> Image.Image:
        return _loaded(JpegImageFile(io.BytesIO(start + filler + marker)), least_side)

    def is_settled(start: bytes) -> bool:
        return len({zlib.crc32(joined(start, one, scale).tobytes()) for one in _FILLERS}) == 1

    try:
        # One that stops between two scans is settled too, but so it is with a few bytes less.
        is_whole = is_settled(data) and not (is_progressive and is_settled(data[:-8]))
    except OSError:
        return None
    return joined(data, _FILLERS[0], least_side) if is_whole else None


@functools.cache
def _formats() -> tuple[str, ...]:
    if importlib.util.find_spec("pillow_heif") is None:
        return _FORMATS
    import pillow_heif

    pillow_heif.register_heif_opener()
    return (*_FORMATS, "HEIF")
