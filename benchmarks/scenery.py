"""Copy what `base` is trained on: python -m benchmarks.scenery THINGS OUT

Only the cut-outs and rooms of `val` are copied, so those of `test` stay unseen.
"""

import shutil
from pathlib import Path

import typer

from benchmarks import things


def main(folder: Path, out: Path) -> None:
    """Fill OUT/cutouts and OUT/rooms."""
    views = [view for thing in things.cutouts(folder, "val") for view in thing.views]
    for photo in [*views, *things.rooms(folder, "val")]:
        copy = out / photo.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(photo, copy)


if __name__ == "__main__":
    typer.run(main)
