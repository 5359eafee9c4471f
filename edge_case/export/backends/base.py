"""What a back end is given, and what it reports."""

from dataclasses import dataclass
from pathlib import Path

from edge_case.model.model import Model
from edge_case.runtime.bundles.format import Delegation, Entry, Precision
from edge_case.runtime.bundles.signature import CellSizes, GraphName


@dataclass(frozen=True)
class Job:
    """Write `model` into `folder`. For int8, it is already rounded."""

    model: Model
    folder: Path
    precision: Precision
    ios: int
    cells: CellSizes | None = None
    """Those of the graph for cells, if there is to be one."""


@dataclass(frozen=True)
class Written:
    """Where the graphs went, and what else the manifest says of them."""

    entries: dict[GraphName, Entry]
    packages: tuple[str, ...]
    """The distributions that did the writing."""
    minimum_ios: int | None = None
    delegation: dict[GraphName, Delegation] | None = None
