"""Score people's things, cut to their true boxes: python -m benchmarks.crops THINGS

That is how well a model tells them apart once they are found. The photos allow 10-way 3-shot.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import typer
from PIL import Image

import edge_case
from benchmarks import accuracy, learners, rivals, things
from benchmarks.files import BUILD, bundle_of, save
from edge_case.evaluation import evaluate
from edge_case.runtime.engines import Floats
from edge_case.runtime.photos.box import MARGIN
from edge_case.runtime.photos.photo import Region, load_pixels

SPLIT = "crops"
RIVAL = "DINOv2-S"
_MARGIN = 1.1
"""A `Region`'s own is wider, and the clutter in it would count against the frozen embedders."""


def main(folder: Path) -> None:
    """With `base`, its frozen backbone and the rival."""
    for photo, box in things.boxes(folder / "test").items():
        crop = BUILD / SPLIT / photo.relative_to(folder / "test").with_suffix(".png")
        crop.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(load_pixels(Region(photo, box.scaled(_MARGIN / MARGIN)), 224)).save(crop)
    bundle, protocol = edge_case.load(bundle_of("base"), "onnx", 1), accuracy.MAIN
    result = evaluate(bundle, BUILD / SPLIT, protocol)
    save(accuracy.result_path("base", SPLIT, protocol.way, protocol.shot), result)
    embed: Callable[..., Floats] = cache(learners.embedder(rivals.EMBEDDERS[RIVAL], threads=1))
    learn = partial(learners.frozen, embed, "mahalanobis-shared")
    rivals.score(RIVAL, SPLIT, learn, BUILD, protocol.episodes, [SPLIT])


if __name__ == "__main__":
    typer.run(main)
