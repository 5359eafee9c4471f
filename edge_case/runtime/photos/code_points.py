"""Colour spaces that a file declares by the numbers of ITU-T H.273, in place of an ICC profile."""

import struct
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, PngImagePlugin

from edge_case.runtime.photos import avif

_SRGB = ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060))
# The primaries of television are not listed: they are within a few levels of sRGB's.
_WIDE_PRIMARIES = {
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),  # Display P3
}
_D65 = (0.3127, 0.3290)
_LINEAR = 8
_HDR = {16: "PQ", 18: "HLG"}
_PNG_SIGNATURE_BYTES, _PNG_CRC_BYTES = 8, 4
_LIGHT_STEPS = 0xFFFF
_ROWS_AT_ONCE = 64


class CodePoints(NamedTuple):
    """The numbers of a photo's primaries and of its transfer curve."""

    primaries: int
    transfer: int

    @property
    def is_hdr(self) -> bool:
        """Whether the curve is one for screens of high dynamic range."""
        return self.transfer in _HDR

    def to_srgb(self, image: Image.Image) -> Image.Image:
        """An RGB image in this space, in sRGB. Any curve for ordinary screens counts as sRGB's."""
        if self.is_hdr:
            raise ValueError(
                f"it is HDR ({_HDR[self.transfer]}), and would look flat; export it as SDR"
            )
        if self.primaries not in _WIDE_PRIMARIES and self.transfer != _LINEAR:
            return image
        levels = np.linspace(0, 1, 256)
        light = (levels if self.transfer == _LINEAR else _to_light(levels)).astype(np.float32)
        own = _to_xyz(_WIDE_PRIMARIES.get(self.primaries, _SRGB))
        mixing = (np.linalg.solve(_to_xyz(_SRGB), own).T * _LIGHT_STEPS).astype(np.float32)
        halfway = _to_light((levels[:-1] + levels[1:]) / 2) * _LIGHT_STEPS
        level_of = np.searchsorted(halfway, np.arange(_LIGHT_STEPS + 1)).astype(np.uint8)
        pixels = np.array(image)
        for top in range(0, image.height, _ROWS_AT_ONCE):
            rows = pixels[top : top + _ROWS_AT_ONCE]
            rows[:] = level_of[(light[rows] @ mixing).clip(0, _LIGHT_STEPS).astype(np.uint16)]
        return Image.fromarray(pixels)


def declared(image: Image.Image) -> CodePoints | None:
    """What an image declares. Ask before decoding it, while its file is still open."""
    if isinstance(image, ImageFile.ImageFile) and image.fp and not image.fp.closed:
        # Pillow 13 passes over the code points of both formats as it opens a file.
        if image.format == "PNG" and image.tell() == 0:
            return _of_png(image.fp)
        if image.format == "AVIF":
            return _of_avif(image.fp)
    nclx = image.info.get("nclx_profile")
    return CodePoints(nclx["color_primaries"], nclx["transfer_characteristics"]) if nclx else None


def _of_png(file: IO[bytes]) -> CodePoints | None:
    chunks = PngImagePlugin.ChunkStream(file)
    file.seek(_PNG_SIGNATURE_BYTES)
    kind, start, length = chunks.read()
    while kind not in (b"cICP", b"IDAT", b"IEND"):
        file.seek(start + length + _PNG_CRC_BYTES)
        kind, start, length = chunks.read()
    return CodePoints(*file.read(2)) if (kind, length) == (b"cICP", 4) else None


def _of_avif(file: IO[bytes]) -> CodePoints | None:
    file.seek(0)
    numbers = avif.color_box(file.read())
    return CodePoints(*struct.unpack_from(">2H", numbers)) if numbers else None


def _to_light(levels: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> NDArray[np.floating]:
    *columns, white = ((x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65))
    unscaled = np.transpose(columns)
    matrix: NDArray[np.floating] = unscaled * np.linalg.solve(unscaled, white)
    return matrix
