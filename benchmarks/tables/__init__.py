"""Write the docs' tables and plot from `benchmarks/results`: python -m benchmarks.tables

A table stands between the lines `<!-- table: NAME -->` and `<!-- end -->`.
"""

import re
from collections.abc import Callable

from benchmarks.files import ROOT
from benchmarks.tables import (
    accuracy,
    adapters,
    alternatives,
    arm,
    lessons,
    speed,
    teaching,
    things,
)
from benchmarks.tables.markdown import Rows, markdown

PAGES = (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
TABLES: dict[str, Callable[[], Rows]] = {
    table.__name__: table
    for part in (accuracy, adapters, alternatives, arm, lessons, speed, teaching, things)
    for table in part.TABLES
}


def filled(page: str) -> str:
    """`page` with every table written anew."""
    return re.sub(
        r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)",
        lambda match: match[1] + markdown(TABLES[match[2]]()) + match[3],
        page,
        flags=re.DOTALL,
    )
