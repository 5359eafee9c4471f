"""Fit a built-in model's background again: python -m benchmarks.background MODEL THINGS

It comes from the rooms of `val` alone, so those of `test` are rooms that no constant came from.
"""

from pathlib import Path

import typer

from benchmarks import things
from benchmarks.files import ROOT
from edge_case.model import load_model, save_checkpoint
from edge_case.training.background import fit_background


def main(name: str, folder: Path) -> None:
    """Replace the model's checkpoint. Its identity stays the same."""
    model = load_model(name)
    model.background = fit_background(model, things.rooms(folder, "val"))
    save_checkpoint(
        model, ROOT / f"edge_case/model/weights/{name}.safetensors", with_backbone=False
    )


if __name__ == "__main__":
    typer.run(main)
