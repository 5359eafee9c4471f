"""Photos with boxes drawn on them."""

import io
import itertools
import os
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from edge_case import Box, Found
from edge_case.runtime.errors import storage_errors
from edge_case.runtime.photos.photo import load_frame
from edge_case.runtime.storage import atomic

COLORS = ("#ffd60a", "#32d7ff", "#ff7ad9", "#7dff6b", "#ff9f0a", "#c9a7ff")
_LEAST_SIDE, _MOST_SIDE = 640, 1600
_CAPTION_LETTERS = 24
_STEM_BYTES = 200


def draw_found(photo: Path, found: Sequence[Found], folder: Path) -> Path:
    """Save `photo` with its numbered boxes in `folder`, under a name that no file has yet."""
    frame = load_frame(photo, _MOST_SIDE // 2)
    picture = scaled(frame, min(max(*frame.size, _LEAST_SIDE), _MOST_SIDE))
    for index, one in reversed(list(enumerate(found))):  # The best is drawn on top.
        draw_box(picture, one.box, COLORS[index % len(COLORS)], caption(index + 1, one.label))
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=90)
    path = _reserved(folder, os.fsencode(photo.stem)[:_STEM_BYTES].decode(errors="ignore"))
    atomic.write_file(path, data.getvalue())
    return path


def scaled(frame: Image.Image, longer_side: int) -> Image.Image:
    """A copy of `frame` in its own aspect, without its metadata."""
    width, height = (max(1, round(side * longer_side / max(frame.size))) for side in frame.size)
    picture = frame.resize((width, height), Image.Resampling.BICUBIC)
    picture.info.clear()
    return picture


def draw_box(picture: Image.Image, box: Box, color: str, text: str = "") -> None:
    """Outline `box`, with `text` above it if there is room, and else inside."""
    canvas, unit = ImageDraw.Draw(picture), max(2, max(picture.size) // 240)
    right, bottom = picture.width - 1, picture.height - 1
    x0, y0, x1, y1 = box.x0 * right, box.y0 * bottom, box.x1 * right, box.y1 * bottom
    canvas.rectangle((x0, y0, x1, y1), outline=color, width=unit)
    if text:
        font = ImageFont.load_default(8 * unit)
        width, height = font.getlength(text) + 4 * unit, 11 * unit
        x, y = max(0, min(x0, right - width)), max(0, y0 - height)
        canvas.rectangle((x, y, x + width, y + height), color)
        canvas.text((x + 2 * unit, y + height / 2), text, "black", font, "lm")


def caption(number: int, label: str) -> str:
    """Pillow's font has only plain Latin letters. Any other label is told by its number alone."""
    parts = unicodedata.normalize("NFKD", label)
    plain = " ".join("".join(char for char in parts if not unicodedata.combining(char)).split())
    if not (plain.isascii() and plain.isprintable()):
        return str(number)
    shown = plain if len(plain) <= _CAPTION_LETTERS else f"{plain[: _CAPTION_LETTERS - 3]}..."
    return f"{number} {shown}"


def _reserved(folder: Path, stem: str) -> Path:
    """A new, empty file. Only the file system knows which names it takes to be the same."""
    for number in itertools.count(1):
        path = folder / (f"{stem}.jpg" if number == 1 else f"{stem} ({number}).jpg")
        with storage_errors("write", path), suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path
