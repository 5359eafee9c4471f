"""A bundle's graphs as they were written for one engine, at one precision."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from edge_case.runtime.bundles.bundle_file import BundleFile, BundlePath
from edge_case.runtime.bundles.signature import ByGraph
from edge_case.runtime.storage.schema import Record

EngineName = Literal["executorch", "onnx", "coreml"]
Precision = Literal["fp32", "fp16", "int8"]


class Entry(Record):
    """Where a graph is: a file or package, and the method or function if that holds several."""

    path: BundlePath
    function: str | None = None


class Parity(Record):
    """How closely the written files followed the PyTorch model."""

    checked_with: Literal["runtime", "interpreter"]
    photos: Literal["data", "generated"]
    tolerance: float = Field(gt=0)
    errors: dict[str, float]
    """For each output, the largest error as a share of the reference's largest value."""
    labels_equal: int
    labels_compared: int


class Delegation(Record):
    """How much of an ExecuTorch graph XNNPACK runs."""

    calls: int
    left_out: dict[str, int]
    """The operators that run outside XNNPACK, and how often."""


class Format(Record):
    """The graphs, for one engine at one precision."""

    engine: EngineName
    precision: Precision
    entries: ByGraph[Entry]
    files: tuple[BundleFile, ...]
    exporter: dict[str, str]
    """The versions of the packages that wrote the files."""
    minimum_ios: int | None = None
    delegation: ByGraph[Delegation] | None = None
    parity: Parity

    @model_validator(mode="after")
    def _entries_are_hashed(self) -> Self:
        for entry in self.entries.values():
            if not any(f"{file.path}/".startswith(f"{entry.path}/") for file in self.files):
                raise ValueError(f"{entry.path} is not among the files")
        return self


def present_in(folder: Path, formats: Sequence[Format]) -> list[Format]:
    """Those of `formats` that a copy of a bundle has any file of.

    If it has none, this gives them all, so that reading one names a file that is missing.
    """
    present = [held for held in formats if any(file.is_in(folder) for file in held.files)]
    return present or list(formats)


def is_unknown(stored: object) -> bool:
    """Whether a format's JSON names an engine or a precision of a later release."""
    match stored:
        case {"engine": str(engine)} if engine not in get_args(EngineName):
            return True
        case {"precision": str(precision)}:
            return precision not in get_args(Precision)
    return False
