"""Time finding and its rivals in bare forwards: python -m benchmarks.finding_speed MODEL THINGS

Everything runs on one thread, in turn within each round, on frames that are already decoded.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import typer

import edge_case
from benchmarks import finding, learners, things
from benchmarks.bare import SIZE, bare_forward
from benchmarks.files import ENGINES, RESULTS, bundle_of, save
from benchmarks.rivals import EMBEDDERS
from benchmarks.speed import Works, interleaved
from edge_case.runtime.engines.graphs import as_planes
from edge_case.runtime.photos.photo import Pixels, load_frame, load_pixels
from edge_case.runtime.storage.schema import Record

T = TypeVar("T")

_FRAMES = 24


class Result(Record):
    """By what was timed. Each is the mean over a round's frames, and the median over the rounds."""

    milliseconds: dict[str, float]


def result_path(model: str) -> Path:
    """Where the result of one run is kept."""
    return RESULTS / f"finding/{model}.speed.json"


def _each(work: Callable[[T], object], frames: Sequence[T]) -> None:
    for frame in frames:
        work(frame)


def _track(profile: edge_case.Profile, clip: Sequence[Pixels]) -> None:
    _each(edge_case.Tracker(profile).update, clip)


def main(model: str, folder: Path, rounds: int = 5) -> None:
    """The frames are those of one episode of belongings, and each has one taught thing in it."""
    episode = next(things.episodes(things.belongings, folder, "test", 1))
    frames = [np.asarray(load_frame(ask.photo, SIZE)) for ask in episode.asks]
    frames = (frames * _FRAMES)[:_FRAMES]
    works: Works = {}
    for engine in ENGINES:
        bundle = edge_case.load(bundle_of(model), engine, 1, "fp32")
        profile = bundle.adapt(episode.teach, find=True)
        bare = bare_forward(bundle.manifest.model.backbone, engine, 1)
        ready = as_planes(load_pixels(frames[0], SIZE))
        still = next(frame for frame in frames if len(profile.find(frame)) == 1)
        clip = things.held_still(still, _FRAMES, np.random.default_rng(0))
        works[f"{engine} bare"] = partial(_each, bare, [ready] * _FRAMES)
        works[f"{engine} find"] = partial(_each, profile.find, frames)
        works[f"{engine} tracker"] = partial(_track, profile, clip)
    if model == "base":
        for name, (backbone, search) in finding.RIVALS.items():
            embed = learners.embedder(EMBEDDERS[backbone], threads=1)
            works[name] = partial(_each, partial(finding.embeddings_of, embed, search), frames)
    times = {name: round(ms / _FRAMES, 2) for name, ms in interleaved(works, rounds).items()}
    save(result_path(model), Result(milliseconds=times), indent=2)


if __name__ == "__main__":
    typer.run(main)
