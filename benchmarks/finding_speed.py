"""Time finding and its rivals in bare forwards: python -m benchmarks.finding_speed MODEL THINGS

Everything runs on one thread, in turn within each round, on frames that are already decoded.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import typer

import edge_case
from benchmarks import finding, learners, things
from benchmarks.bare import SIZE, bare_forward
from benchmarks.files import ENGINES, RESULTS, bundle_of, save
from benchmarks.rivals import EMBEDDERS
from benchmarks.speed import interleaved
from edge_case.runtime.engines.graphs import as_planes
from edge_case.runtime.photos.photo import load_frame, load_pixels
from edge_case.runtime.storage.schema import Record

_EPISODES = 4
_CLIP_FRAMES = 24


class Result(Record):
    """By what was timed. Each is the mean over a round's frames, and the median over the rounds."""

    milliseconds: dict[str, float]


def result_path(model: str) -> Path:
    """Where the result of one run is kept."""
    return RESULTS / f"finding/{model}.speed.json"


def _run(calls: Sequence[Callable[[], object]]) -> None:
    for call in calls:
        call()


def main(model: str, folder: Path, rounds: int = 5) -> None:
    """The frames are those of some episodes of belongings, and each has one taught thing in it."""
    episodes = list(things.episodes(things.belongings, folder, "test", _EPISODES))
    asked = [[np.asarray(load_frame(ask.photo, SIZE)) for ask in one.asks] for one in episodes]
    works: dict[str, list[Callable[[], object]]] = defaultdict(list)
    for engine in ENGINES:
        bundle = edge_case.load(bundle_of(model), engine, 1, "fp32")
        profiles = [bundle.adapt(episode.teach, find=True) for episode in episodes]
        bare = bare_forward(bundle.manifest.model.backbone, engine, 1)
        ready = as_planes(load_pixels(asked[0][0], SIZE))
        for profile, own in zip(profiles, asked, strict=True):
            works[f"{engine} bare"] += [partial(bare, ready)] * len(own)
            still = next(frame for frame in own if len(profile.find(frame)) == 1)
            clip = things.held_still(still, _CLIP_FRAMES, np.random.default_rng(0))
            tracker = edge_case.Tracker(profile)
            works[f"{engine} find"] += [partial(profile.find, frame) for frame in own]
            works[f"{engine} tracker"] += [partial(tracker.update, frame) for frame in clip]
    if model == "base":
        for name, (backbone, search) in finding.RIVALS.items():
            embed = learners.embedder(EMBEDDERS[backbone], threads=1)
            works[name] = [partial(finding.embeddings_of, embed, search, one) for one in asked[0]]
    totals = interleaved({name: partial(_run, calls) for name, calls in works.items()}, rounds)
    times = {name: round(total / len(works[name]), 2) for name, total in totals.items()}
    save(result_path(model), Result(milliseconds=times), indent=2)


if __name__ == "__main__":
    typer.run(main)
