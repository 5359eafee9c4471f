"""Where the objects truly are in a user's photos, from a CSV file."""

import csv
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from edge_case.runtime.errors import InvalidInput, storage_errors
from edge_case.runtime.labels import composed
from edge_case.runtime.photos.box import Box

_COLUMNS = ("path", *Box._fields)


def read_boxes(file: Path, data: Path, photos: Iterable[Path]) -> dict[Path, Box]:
    """The boxes of any of the `photos` in `data`. A row that names no such photo is an error."""
    by_name = {_name(photo): photo for photo in photos}
    boxes: dict[Path, Box] = {}
    for line, row in _rows(file):
        try:
            photo, box = _photo(row["path"], data, by_name), _box(row)
            if boxes.setdefault(photo, box) != box:
                raise InvalidInput(f"{row['path']} already has another box.")
        except InvalidInput as error:
            raise InvalidInput(f"In {file}, line {line}: {error}") from error
    if not boxes:
        raise InvalidInput(f"{file} has no boxes below its header.")
    return boxes


def _rows(file: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows that are not empty, below the header. Spreadsheets choose their own delimiter."""
    try:
        with storage_errors("read", file):
            lines = file.read_text(encoding="utf-8-sig").split("\n")
        for delimiter in ",;\t":
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            rows = ([cell.strip() for cell in row] for row in reader)
            headers = ([cell.lower() for cell in row] for row in rows)
            if header := next((row for row in headers if set(_COLUMNS) <= set(row)), None):
                for row in filter(any, rows):
                    cells = dict(zip(header, row, strict=False))
                    yield reader.line_num, {name: cells.get(name, "") for name in _COLUMNS}
                return
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{file} is not UTF-8. Save it as CSV UTF-8.") from error
    except csv.Error as error:
        raise InvalidInput(f"{file} is not a CSV file: {error}.") from error
    raise InvalidInput(f"{file} needs a header with the columns {','.join(_COLUMNS)}.")


def _photo(path: str, data: Path, by_name: Mapping[str, Path]) -> Path:
    for spelling in (path, path.replace("\\", "/")):
        if photo := by_name.get(_name(data / spelling)):
            return photo
    raise InvalidInput(f"{path!r} is not a photo in {data}. Paths start inside that folder.")


def _name(path: Path) -> str:
    return composed(os.path.abspath(path))  # noqa: PTH100 - Two links to one photo are two photos.


def _box(row: Mapping[str, str]) -> Box:
    edges = [row[edge] for edge in Box._fields]
    try:
        return Box.checked([float(edge.replace(",", ".")) for edge in edges])
    except ValueError as error:
        raise InvalidInput(f"A box is four numbers, and {edges} is not.") from error
