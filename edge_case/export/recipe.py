"""The settings of an export."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from edge_case.runtime.bundles.format import EngineName, Precision
from edge_case.runtime.bundles.settings import Size
from edge_case.runtime.storage.schema import Record

_USUAL: dict[EngineName, Precision] = {"coreml": "fp16"}


def _as_several(value: object) -> object:
    return () if value is None else (value,) if isinstance(value, str) else value


class ExportRecipe(Record):
    """What to write. It does not say which model, so one recipe serves many."""

    to: tuple[EngineName, ...] = Field(default=("executorch", "coreml", "onnx"), min_length=1)
    size: Size | None = None
    """The side of the input in pixels, if not the model's own."""
    precision: Annotated[tuple[Precision, ...], BeforeValidator(_as_several)] = ()
    """One or several. By default fp16 for Core ML, and fp32 for the others."""
    data: Path | None = None
    """Folders of photos to check parity on, and the accuracy of each precision that is asked for.
    They also calibrate a model whose constants for unknown objects were never fitted. Without them,
    parity is checked on generated pictures."""
    episodes: int = Field(default=12, ge=2)
    """For that calibration, and for the check of accuracy."""
    fixed_ranges: bool = True
    """Whether a backbone that suits it stays in int8 throughout, which is faster and less exact."""
    find: bool = True
    """Whether a backbone that has maps gets the graph for cells, which finding needs."""
    ios: Literal[16, 18] = 16
    """The oldest iOS for Core ML. From 18, one package holds every graph and shares the weights."""

    def targets(self) -> list[tuple[EngineName, Precision]]:
        """Each format to write, once."""
        pairs: list[tuple[EngineName, Precision]] = [
            (engine, precision)
            for engine in self.to
            for precision in self.precision or (_USUAL.get(engine, "fp32"),)
        ]
        return list(dict.fromkeys(pairs))
