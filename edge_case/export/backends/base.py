"""What a back end is given, and what it reports."""

from dataclasses import dataclass
from pathlib import Path

from edge_case.export.split import Split
from edge_case.model.model import Model
from edge_case.runtime.bundles.format import Delegation, Entry, Precision
from edge_case.runtime.bundles.signature import GraphName


@dataclass(frozen=True)
class Job:
    """Write `model` into `folder`. For int8, it is already rounded."""

    model: Model
    graphs: Split
    """Those of `model`. Jobs that share them trace each only once."""
    folder: Path
    precision: Precision
    ios: int


@dataclass(frozen=True)
class Written:
    """Where the graphs went, and what else the manifest says of them."""

    entries: dict[GraphName, Entry]
    packages: tuple[str, ...]
    """The distributions that did the writing."""
    minimum_ios: int | None = None
    delegation: dict[GraphName, Delegation] | None = None
