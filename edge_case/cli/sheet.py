"""All of a library's photos on one picture, each with the box that its object is taken to be in."""

import io
import math
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from edge_case import Box, InvalidInput, Library
from edge_case.cli import drawing
from edge_case.runtime.storage import atomic

_MARK = "edge-case sheet"
_LEAST_COLUMNS, _WIDEST = 5, 6000
_TILE, _CAPTION, _GAP = 240, 24, 8


def save_sheet(library: Library, path: Path) -> None:
    """Save it to `path`. It replaces only an earlier sheet."""
    if path.suffix.lower() != ".png":
        raise InvalidInput(f"{path} must end in .png.")
    atomic.check_replaceable(path, "sheet", lambda old: _MARK.encode() in old.read_bytes())
    metadata, data = PngImagePlugin.PngInfo(), io.BytesIO()
    metadata.add_text("Software", _MARK)
    draw_sheet(library).save(data, "PNG", pnginfo=metadata)
    atomic.write_file(path, data.getvalue())


def draw_sheet(library: Library) -> Image.Image:
    """Object by object. A caption has the object's number and label, and the photo's index."""
    boxes = {label: library.boxes(label) for label in library.labels}
    count = sum(map(len, boxes.values()))
    columns = max(_LEAST_COLUMNS, math.isqrt(count))
    side = min(_TILE, _WIDEST // columns)
    across, down = side + _GAP, side + _CAPTION + _GAP
    size = (columns * across + _GAP, math.ceil(count / columns) * down + _GAP)
    sheet, place = Image.new("RGB", size, "white"), 0
    for number, (label, own) in enumerate(boxes.items(), start=1):
        color = drawing.COLORS[(number - 1) % len(drawing.COLORS)]
        for index, (frame, box) in enumerate(zip(library.photos(label), own, strict=True)):
            tile = _tile(frame, box, side, color, f"{drawing.caption(number, label)} #{index}")
            sheet.paste(tile, (_GAP + place % columns * across, _GAP + place // columns * down))
            place += 1
    return sheet


def _tile(frame: Image.Image, box: Box | None, side: int, color: str, text: str) -> Image.Image:
    picture, tile = drawing.scaled(frame, side), Image.new("RGB", (side, side + _CAPTION), "#eee")
    if box is not None:
        drawing.draw_box(picture, box, color)
    tile.paste(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    canvas = ImageDraw.Draw(tile)
    canvas.rectangle((0, side, *tile.size), color)
    canvas.text((4, side + _CAPTION / 2), text, "black", ImageFont.load_default(14), "lm")
    return tile
