"""Export a built-in model at each precision: python -m benchmarks.precisions MODEL DATA

The result is what the export's own gate measured on `val`. `benchmarks.speed` times the bundle.
"""

from pathlib import Path

import typer

from benchmarks.files import BUILD, RESULTS, save
from edge_case.evaluation.precision import AccuracyChange
from edge_case.export import ExportRecipe, export
from edge_case.model import load_model
from edge_case.runtime.storage.schema import Record


class Written(Record):
    """One format."""

    engine: str
    precision: str
    bytes: int
    largest_error: float
    accuracy: AccuracyChange | None


class Result(Record):
    """Every format of one export."""

    formats: list[Written]


def main(
    model: str, data: Path, to: str = "executorch,onnx,coreml", precision: str = "fp32,fp16,int8"
) -> None:
    """Write the bundle and the result."""
    recipe = ExportRecipe().changed(
        to=to.split(","), precision=precision.split(","), data=data / "val"
    )
    formats = [
        Written(
            engine=held.engine,
            precision=held.precision,
            bytes=sum(file.bytes for file in held.files),
            largest_error=max(held.parity.errors.values()),
            accuracy=AccuracyChange.read(BUILD / model, held),
        )
        for held in export(load_model(model), BUILD / model, recipe).formats
    ]
    save(RESULTS / f"precisions/{model}.json", Result(formats=formats))


if __name__ == "__main__":
    typer.run(main)
