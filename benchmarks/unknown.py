"""How `predict` tells people's things from others: python -m benchmarks.unknown MODEL SHARED

SHARED has the folders `things` and `data`. Each way of teaching is run with the model's defaults,
and again with the frozen backbone.
"""

import functools
from pathlib import Path
from statistics import fmean

import numpy as np
import typer

import edge_case
from benchmarks import things
from benchmarks.files import RESULTS, bundle_of, save
from benchmarks.remembering import Remembering
from benchmarks.things import Rng, shuffled
from edge_case.evaluation.estimates import Estimate, summary
from edge_case.evaluation.finding import Ask, Episode
from edge_case.runtime.photos import folders
from edge_case.runtime.photos.photo import Photo, load_pixels
from edge_case.runtime.storage.schema import Record

FEWER = 3
"""The ways of teaching that are made up here get this many times fewer episodes."""


class Results(Record):
    """By way of teaching, then by figure."""

    episodes: int
    adapted: dict[str, dict[str, Estimate]]
    frozen: dict[str, dict[str, Estimate]]


def result_path(model: str, split: str = "test") -> Path:
    """Where the result of one run is kept."""
    return RESULTS / f"unknown/{model}.{split}.json"


def _burst(photo: Photo, frames: int, rng: Rng) -> list[Photo]:
    return [*things.held_still(load_pixels(photo, 224), frames, rng)]


def _habits(folder: Path, split: str, rng: Rng) -> dict[str, Episode]:
    """One episode of belongings, taught in several ways."""
    usual = things.belongings(folder, split, rng)._replace(rooms=())
    first, (photo, *_) = next(iter(usual.teach.items()))
    one = {label: photos[:1] for label, photos in usual.teach.items()}
    still = {label: _burst(p, 3, rng) for label, [p] in one.items()}
    ways = {
        "one photo": one,
        "one photo twice": {label: photos * 2 for label, photos in one.items()},
        "one still frame": {label: frames[:1] for label, frames in still.items()},
        "three still frames": still,
        "no burst": usual.teach,
        "a burst": {**usual.teach} | {first: usual.teach[first] + _burst(photo, 30, rng)},
    }
    return {name: usual._replace(teach=teach) for name, teach in ways.items()}


def _sizes(classes: dict[str, list[Path]], rng: Rng) -> dict[str, Episode]:
    """Classes of 2 photos, beside one of 2 or of all that it has. Only the small are asked."""
    large, *others = (shuffled(classes[label], rng) for label in shuffled(list(classes), rng))
    small: dict[str, list[Photo]] = {str(n): [*photos[:2]] for n, photos in enumerate(others[:5])}
    asks = [Ask(n, p) for n in small for p in others[int(n)][2:6]]
    untaught: list[Photo] = [photo for photos in others[5:] for photo in photos[:4]]
    return {
        "even classes": Episode(small | {"large": [*large[:2]]}, asks, untaught),
        "one large class": Episode(small | {"large": [*large]}, asks, untaught),
    }


def _score(bundle: edge_case.Bundle, episode: Episode, strength: float | None) -> dict[str, float]:
    profile = bundle.adapt(episode.teach, strength=strength)
    answers = [(profile.predict(photo), label) for label, photo, _ in episode.asks]
    scores = {
        "top": fmean(answer.label == label for answer, label in answers),
        "recognised": fmean(answer.known_label == label for answer, label in answers),
    }
    for name, photos in (("refused", episode.untaught), ("rooms", episode.rooms)):
        if photos:
            scores[name] = fmean(not profile.predict(photo).known for photo in photos)
    return scores


def measure(bundle: edge_case.Bundle, shared: Path, split: str, episodes: int) -> Results:
    """Run every way of teaching."""
    bundle.graphs.engine = Remembering(bundle.graphs.engine)
    folder, garments = shared / "things", folders.read_classes(shared / "data/train/fashion_mnist")
    scores: dict[float | None, dict[str, list[dict[str, float]]]] = {None: {}, 0: {}}
    for number in range(episodes):
        rng = functools.partial(np.random.default_rng, number)
        drawn = {
            "belongings": things.belongings(folder, split, rng()),
            "look-alikes": things.lookalikes(folder, split, rng()),
        }
        if number < episodes // FEWER:
            drawn["one cloth"] = things.one_cloth(folder, split, rng())
            drawn |= _habits(folder, split, rng()) | _sizes(garments, rng())
        for strength, by_name in scores.items():
            for name, episode in drawn.items():
                by_name.setdefault(name, []).append(_score(bundle, episode, strength))
    adapted, frozen = (
        {name: summary(rows) for name, rows in by_name.items()} for by_name in scores.values()
    )
    return Results(episodes=episodes, adapted=adapted, frozen=frozen)


def main(model: str, shared: Path, split: str = "test", episodes: int = 30) -> None:
    """Measure one built-in model, and keep the result."""
    results = measure(edge_case.load(bundle_of(model), "onnx", 1), shared, split, episodes)
    save(result_path(model, split), results)
    for name, figures in results.adapted.items():
        print(name, *(f"{key} {estimate}" for key, estimate in figures.items()), sep=", ")


if __name__ == "__main__":
    typer.run(main)
