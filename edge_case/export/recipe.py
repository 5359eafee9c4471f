"""The settings of an export."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from edge_case.runtime.manifest import EngineName, Precision
from edge_case.runtime.schema import Record
from edge_case.runtime.settings import Size


class ExportRecipe(Record):
    """What to write. It does not say which model, so one recipe serves many."""

    to: tuple[EngineName, ...] = Field(default=("executorch", "coreml", "onnx"), min_length=1)
    size: Size | None = None
    """The side of the input in pixels, if not the model's own."""
    precision: Precision | None = None
    """By default each format's usual one: fp16 for Core ML, and fp32 for the others."""
    data: Path | None = None
    """Folders of photos to check parity on. Without them, pictures are generated."""
    ios: Literal[16, 18] = 16
    """The oldest iOS for Core ML. From 18, one package holds both graphs and shares the weights."""
