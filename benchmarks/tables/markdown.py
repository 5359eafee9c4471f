"""A table, and its text."""

import re
from collections.abc import Iterable, Iterator, Sequence

Rows = Iterator[Sequence[object]]
"""The header, then the rows."""


def escaped(text: str) -> str:
    """A name from someone's report stays text in its cell."""
    return re.sub(r"[\\`*\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))


def markdown(rows: Iterable[Sequence[object]]) -> str:
    """The lines of a table."""
    header, *body = rows
    lines = (header, ["---"] * len(header), *body)
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
