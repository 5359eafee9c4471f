"""How a library keeps a photo: its whole upright frame, as a small JPEG with no metadata."""

import io
import os

from PIL import Image

from edge_case.runtime.photos.frame import reduced
from edge_case.runtime.photos.photo import Photo, load_frame

MOST_BYTES = 80_000
_QUALITIES = range(90, 20, -10)
_SHORT_SIDE = 480
_LONGEST_SIDE = 8192
"""Well within what every JPEG codec takes."""


def frame_of(photo: Photo) -> Image.Image:
    """A copy of the pixels that are kept."""
    frame = reduced(load_frame(photo, _SHORT_SIDE))
    frame.info.clear()
    return frame


def encode(photo: Photo) -> bytes:
    """At the best quality that fits. A frame that fits at none is halved."""
    frame = frame_of(photo)
    while True:
        for quality in _QUALITIES if max(frame.size) <= _LONGEST_SIDE else ():
            frame.save(data := io.BytesIO(), "JPEG", quality=quality)
            if data.tell() <= MOST_BYTES:
                return data.getvalue()
        frame = frame.reduce(2)


def read(path: os.PathLike[str]) -> Image.Image:
    """All of a stored photo."""
    return load_frame(path, _LONGEST_SIDE).copy()
