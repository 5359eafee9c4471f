"""What teaching and editing cost: python -m benchmarks.teaching MODEL DATA --engine ENGINE

Every time is a ratio to another, which was taken in turn with it on one thread.
"""

import random
import statistics
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import typer

import edge_case
from benchmarks.bare import SIZE, bare_forward
from benchmarks.files import RESULTS, bundle_of, save
from benchmarks.speed import Works, interleaved
from edge_case import Bundle, Library
from edge_case.benchmark import workload
from edge_case.runtime.bundles.signature import GraphName
from edge_case.runtime.engines import Engine, Floats
from edge_case.runtime.engines.graphs import as_planes
from edge_case.runtime.photos import folders
from edge_case.runtime.storage.schema import Record

SHOT = 5
QUERIES = 8
ADDITIONS = 5
EDITS = 30
EPISODES = 4
Classes = Mapping[str, Sequence[Path]]


class Agreement(Record):
    """Libraries that random edits built, against fresh ones of the same photos, in percent."""

    queries: int
    equal: float
    edited_accuracy: float
    fresh_accuracy: float


class Result(Record):
    """Ratios of times, by the number of photos where they are a mapping."""

    adapting: dict[int, float]
    """`adapt`, over as many bare forwards."""
    adding: dict[int, float]
    """Adding an object to a library, over adding it to an empty one."""
    building: float
    """100 objects one at a time, over teaching them in one edit."""
    agreement: Agreement


class Inventing:
    """An engine that fills a large library quickly: its embeddings and cells are noise."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._real: dict[GraphName, Sequence[Floats]] = {}
        self._rng = np.random.default_rng(0)

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        if graph == "context" or graph not in self._real:
            self._real[graph] = self._engine.run(graph, inputs)
            return self._real[graph]
        return [self._rng.standard_normal(one.shape, np.float32) for one in self._real[graph]]


def taught(folder: Path, bundle: Bundle, classes: Classes) -> Library:
    """The library in `folder`, with `classes` added in one edit."""
    with (library := Library(folder, bundle)).edit():
        for label, photos in classes.items():
            library.add(label, photos)
    return library


def adapting(bundle: Bundle, photos: int, rounds: int) -> float:
    """On photos that are at size."""
    context = workload.context(photos, SIZE)
    forward = bare_forward(bundle.manifest.model.backbone, bundle.engine, 1)
    forward(image := as_planes(context["0"][0]))
    works: Works = {
        "ours": partial(bundle.adapt, context),
        "bare": lambda: [forward(image) for _ in range(photos)],
    }
    times = interleaved(works, rounds)
    return times["ours"] / times["bare"]


def adding(bundle: Bundle, classes: Classes, scratch: Path) -> dict[int, float]:
    """The median of some additions. Objects are made of each class's photos in turn."""
    objects = (
        (f"{label} {start}", photos[start : start + SHOT])
        for start in range(0, 5 * SHOT, SHOT)
        for label, photos in classes.items()
    )
    added, engine, ratios, held = dict(islice(objects, ADDITIONS)), bundle.graphs.engine, {}, 0
    for size in (500, 2000):
        bundle.graphs.engine = Inventing(engine)
        large = taught(scratch / "large", bundle, dict(islice(objects, (size - held) // SHOT)))
        bundle.graphs.engine, held, pairs = engine, size, []
        for number, (label, photos) in enumerate(added.items()):
            both = large, Library(scratch / f"empty-{size}-{number}", bundle)
            pairs.append([workload.milliseconds(partial(one.add, label, photos)) for one in both])
        ratios[size] = statistics.median(full / empty for full, empty in pairs)
        with large.edit():
            for label in added:
                large.remove(label)
    return ratios


def building(bundle: Bundle, classes: Classes, scratch: Path) -> float:
    """Teaching at once is timed halfway through the other."""
    shots = {label: photos[:: len(photos) // SHOT][:SHOT] for label, photos in classes.items()}
    library, singly = Library(scratch / "singly", bundle), 0.0
    for number, (label, photos) in enumerate(shots.items()):
        singly += workload.milliseconds(partial(library.add, label, photos))
        if number == len(shots) // 2:
            at_once = workload.milliseconds(partial(taught, scratch / "at-once", bundle, shots))
    return singly / at_once


def edited(library: Library, domains: Sequence[Classes], rng: random.Random) -> Classes:
    """Edit at random, from one domain after another. This gives the photos that are left."""
    held: dict[str, list[Path]] = {}
    for step in range(EDITS):
        domain, draw = domains[step * len(domains) // EDITS], rng.random()
        if draw < 0.7 or not held:
            label = rng.choice(list(domain))
            unused = [one for one in domain[label][::2] if one not in held.get(label, ())]
            if photos := rng.sample(unused, min(len(unused), rng.randint(3, SHOT))):
                library.add(label, photos)
                held.setdefault(label, []).extend(photos)
        elif len(held[label := rng.choice(list(held))]) > 1 and draw < 0.9:
            library.remove_photo(label, index := rng.randrange(len(held[label])))
            del held[label][index]
        else:
            library.remove(label)
            del held[label]
    return held


def agreement(bundle: Bundle, domains: Mapping[str, Classes], scratch: Path) -> Agreement:
    """Each episode moves through three domains. Every other photo of a class is for asking."""
    named = [{f"{name} {label}": one[label] for label in one} for name, one in domains.items()]
    answers = []
    for seed in range(EPISODES):
        rng = random.Random(seed)
        chosen, library = rng.sample(named, 3), Library(scratch / f"edited-{seed}", bundle)
        fresh = taught(scratch / f"fresh-{seed}", bundle, edited(library, chosen, rng))
        answers += [
            (label, library.predict(photo).label, fresh.predict(photo).label)
            for domain in chosen
            for label in domain.keys() & library.labels
            for photo in domain[label][1::2][:QUERIES]
        ]
    truth, ours, theirs = np.array(answers).T
    return Agreement(
        queries=len(answers),
        equal=100 * np.mean(ours == theirs),
        edited_accuracy=100 * np.mean(ours == truth),
        fresh_accuracy=100 * np.mean(theirs == truth),
    )


def measure(bundle: Bundle, data: Path) -> Result:
    """On the test splits."""
    domains = folders.read_domains(data / "test-seen") | folders.read_domains(data / "test-unseen")
    with tempfile.TemporaryDirectory() as scratch:
        return Result(
            adapting={50: adapting(bundle, 50, rounds=3), 500: adapting(bundle, 500, rounds=1)},
            adding=adding(bundle, domains["coil100"], Path(scratch)),
            building=building(bundle, domains["coil100"], Path(scratch)),
            agreement=agreement(bundle, domains, Path(scratch)),
        )


def main(model: str, data: Path, engine: str = "executorch") -> None:
    """DATA holds the splits."""
    result = measure(edge_case.load(bundle_of(model), engine, 1, "fp32"), data)
    save(RESULTS / f"teaching/{model}.{engine}.json", result, indent=2)


if __name__ == "__main__":
    typer.run(main)
