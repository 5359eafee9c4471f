"""How well `find` does on people's things: python -m benchmarks.finding model MODEL THINGS

python -m benchmarks.finding rivals THINGS
"""

import functools
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np
import typer

import edge_case
from benchmarks import learners, things
from benchmarks.files import RESULTS, bundle_of, save
from benchmarks.remembering import Remembering
from benchmarks.rivals import EMBEDDERS
from edge_case.evaluation.estimates import Estimate, summary
from edge_case.evaluation.finding import Episode, score
from edge_case.runtime import heads
from edge_case.runtime.engines import Floats
from edge_case.runtime.photos.photo import Photo, Region
from edge_case.runtime.storage.schema import Record

PROTOCOLS: dict[str, tuple[things.Protocol, int]] = {
    "belongings": (things.belongings, 30),
    "belongings, turned": (things.turned, 10),
    "look-alikes": (things.lookalikes, 10),
    "cut-outs": (things.moved, 10),
}
"""Each with its number of episodes."""
RIVALS = {"dinov2-s": ("DINOv2-S", False), "crop-search": ("EfficientNet-B0", True)}
"""An embedder, and whether it also looks at 3 x 3 crops of half the frame's side."""
_ACCEPTED = 0.15

app = typer.Typer()


class Results(Record):
    """By protocol, then by figure."""

    figures: dict[str, dict[str, Estimate]]


def result_path(name: str, split: str = "test") -> Path:
    """Where the result of one model or rival is kept."""
    return RESULTS / f"finding/{name}.{split}.json"


def measure(bundle: edge_case.Bundle, folder: Path, split: str) -> Results:
    """Run every protocol, and the scenes of the table."""
    bundle.graphs.engine = Remembering(bundle.graphs.engine)
    figures = {
        name: summary(
            score(bundle.adapt(episode.teach, find=True).find, episode)
            for episode in things.episodes(protocol, folder, split, count)
        )
        for name, (protocol, count) in PROTOCOLS.items()
    }
    profile = bundle.adapt(folder / "table/teach", find=True)
    scenes = [
        ({found.label for found in profile.find(photo)}, present)
        for photo, present in things.table_scenes(folder).items()
    ]
    figures["table"] = {
        "named": Estimate.of([one in named for named, present in scenes for one in present]),
        "wrong": Estimate.of([one not in present for named, present in scenes for one in named]),
    }
    return Results(figures=figures)


def embeddings_of(embed: Callable[[Photo], Floats], search: bool, photo: Photo) -> Floats:
    """At length 1: that of the centre square and, with `search`, those of the nine crops."""
    assert not isinstance(photo, Region)
    corners = product((0, 0.25, 0.5), repeat=2) if search else ()
    views = [photo, *(Region(photo, (x, y, x + 0.5, y + 0.5)) for x, y in corners)]
    return heads.unit(np.array([embed(view) for view in views]))


def _rival(look: Callable[[Photo], Floats], episodes: list[Episode]) -> dict[str, Estimate]:
    """Cosine class means. The threshold is set on these very episodes, which favours the rival."""

    def best(episode: Episode) -> Callable[[Photo], tuple[float, str]]:
        means = [np.mean([look(p)[0] for p in photos], 0) for photos in episode.teach.values()]
        directions = heads.unit(np.array(means))
        return lambda p: max(zip((look(p) @ directions.T).max(0), episode.teach, strict=True))

    judged = [(best(episode), episode) for episode in episodes]
    strangers = [judge(photo)[0] for judge, episode in judged for photo in episode.untaught]
    threshold = np.quantile(strangers, 1 - _ACCEPTED)

    def shares(judge: Callable[[Photo], tuple[float, str]], episode: Episode) -> dict[str, float]:
        answers = [(*judge(ask.photo), ask.label) for ask in episode.asks]
        return {
            "found": fmean(bool(s > threshold) and label == true for s, label, true in answers),
            "untaught": fmean(bool(judge(photo)[0] > threshold) for photo in episode.untaught),
        }

    return summary(shares(*pair) for pair in judged)


@app.command()
def model(name: str, folder: Path, split: str = "test", *, int8: bool = False) -> None:
    """A built-in model, with its defaults. For `int8`, run `benchmarks.precisions` first."""
    bundle = edge_case.load(bundle_of(name), "onnx", 1, "int8" if int8 else "fp32")
    save(result_path(f"{name}-int8" if int8 else name, split), measure(bundle, folder, split))


@app.command()
def rivals(folder: Path, split: str = "test") -> None:
    """Frozen embedders, on the same episodes of real photos."""
    for name, (backbone, search) in RIVALS.items():
        embed = learners.embedder(EMBEDDERS[backbone], threads=1)
        look: Callable[..., Floats] = functools.cache(
            functools.partial(embeddings_of, embed, search)
        )
        figures = {
            key: _rival(look, list(things.episodes(protocol, folder, split, count)))
            for key, (protocol, count) in PROTOCOLS.items()
            if key in ("belongings", "look-alikes")
        }
        save(result_path(name, split), Results(figures=figures))


if __name__ == "__main__":
    app()
