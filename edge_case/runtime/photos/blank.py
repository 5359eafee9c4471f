"""Whether a photo shows nothing: a covered lens, a dark room, a white-out."""

from PIL import Image

from edge_case.runtime.photos.photo import Pixels

_PROBES = 8
_NOISE = 64
_BLOCK = 4
_FAINT = 20


def is_blank(pixels: Pixels) -> bool:
    """Whether all is one colour, once a sensor's noise is averaged away."""
    # Nearly every photo is told by a few of its pixels.
    step = len(pixels) // _PROBES
    probes = pixels[step // 2 :: step, step // 2 :: step, 1].tobytes()
    if max(probes) - min(probes) > _NOISE:
        return False
    side = len(pixels) // _BLOCK * _BLOCK
    blocks = Image.fromarray(pixels).reduce(_BLOCK, (0, 0, side, side))
    return all(high - low <= _FAINT for low, high in blocks.getextrema())  # type: ignore[misc]
