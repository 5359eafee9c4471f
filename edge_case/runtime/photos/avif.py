"""The one thing that Pillow does not tell of an AVIF: the code points of its main image.

The file is a tree of *boxes*, as in ISO/IEC 23008-12. It may hold several images, such as a gain
map or transparency. They share one list of properties, and each names those that are its own.
"""

import io
from collections.abc import Iterator

_FLAGS_END = 4
"""Some boxes begin with a byte of version and three of flags."""


def color_box(data: bytes) -> bytes | None:
    """The main image's `nclx` numbers, which begin with its primaries and its transfer curve."""
    meta = _first(data, b"meta")[_FLAGS_END:]
    main, shelf = int.from_bytes(_first(meta, b"pitm")[_FLAGS_END:]), _first(meta, b"iprp")
    tables = (table for kind, table in _boxes(shelf) if kind == b"ipma")
    own = {number for table in tables for item, number in _uses(table) if item == main}
    for number, (kind, body) in enumerate(_boxes(_first(shelf, b"ipco")), start=1):
        if number in own and kind == b"colr" and body.startswith(b"nclx"):
            return body.removeprefix(b"nclx")
    return None


def _boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each box's kind and body."""
    start = 0
    while start + 8 <= len(data):
        size, header = int.from_bytes(data[start : start + 4]), 8
        if size == 1:  # The true size follows, in 64 bits.
            size, header = int.from_bytes(data[start + 8 : start + 16]), 16
        end = start + max(size, header) if size else len(data)
        yield data[start + 4 : start + 8], data[start + header : end]
        start = end


def _first(data: bytes, kind: bytes) -> bytes:
    return next((body for found, body in _boxes(data) if found == kind), b"")


def _uses(table: bytes) -> Iterator[tuple[int, int]]:
    """Each image's number, with that of each property that it has."""
    stream = io.BytesIO(table)
    version, _, _, flags = stream.read(_FLAGS_END)
    stream.read(4)  # The number of images.
    width = 2 if flags & 1 else 1
    while item := stream.read(4 if version else 2):
        for _ in range(int.from_bytes(stream.read(1))):
            # The top bit says whether a reader must understand the property.
            yield int.from_bytes(item), int.from_bytes(stream.read(width)) % 2 ** (8 * width - 1)
