"""What teaching and editing cost: python -m benchmarks.teaching MODEL DATA --engine ENGINE

Every time is a ratio to another, which was taken in turn with it on one thread.
"""

import random
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import typer

import edge_case
from benchmarks.bare import SIZE, bare_forward
from benchmarks.files import RESULTS, bundle_of, save
from benchmarks.speed import Works, interleaved
from edge_case import Bundle, Library
from edge_case.benchmark import machine, workload
from edge_case.evaluation.estimates import Estimate
from edge_case.runtime.engines.graphs import as_planes
from edge_case.runtime.heads.examples import spaced
from edge_case.runtime.photos import folders
from edge_case.runtime.storage.schema import Record

SHOT = 5
QUERIES = 5
ADDITIONS = 5
EDITS = 24
EPISODES = 10
Classes = Mapping[str, Sequence[Path]]

CALLS: dict[str, Callable[[Library, Path], str | None]] = {
    "predict": lambda library, photo: library.predict(photo).label,
    "find": lambda library, photo: next((one.label for one in library.find(photo)), None),
}
"""What counts as a library's answer."""


class Agreement(Record):
    """Libraries that random edits built, against fresh ones of the same photos, over episodes."""

    equal: Estimate
    fresh_accuracy: Estimate
    gain: Estimate
    """The edited library's accuracy, less the fresh one's."""


class Result(Record):
    """Ratios of times, by the number of photos where they are a mapping."""

    cpu: str
    adapting: dict[int, float]
    """`adapt`, over as many bare forwards."""
    adding: dict[int, float]
    """Adding an object to a library, over adding it to an empty one."""
    building: float
    """100 objects one at a time, over teaching them in one edit."""
    agreement: dict[str, Agreement]
    """By call."""


def result_path(name: str, engine: str) -> Path:
    """Where the result of one model on one engine is kept."""
    return RESULTS / f"teaching/{name}.{engine}.json"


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
    """The median of some additions. Each class makes several objects, of views far apart."""
    objects = (
        (f"{label} {start}", spaced([*photos[start:], *photos[:start]], SHOT))
        for start in range(SHOT)
        for label, photos in classes.items()
    )
    added, ratios, held = dict(islice(objects, ADDITIONS)), {}, 0
    for size in (500, 2000):
        large = taught(scratch / "large", bundle, dict(islice(objects, (size - held) // SHOT)))
        held, pairs = size, []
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
    shots = {label: spaced(photos, SHOT) for label, photos in classes.items()}
    library, singly = Library(scratch / "singly", bundle), 0.0
    for number, (label, photos) in enumerate(shots.items()):
        singly += workload.milliseconds(partial(library.add, label, photos))
        if number == len(shots) // 2:
            at_once = workload.milliseconds(partial(taught, scratch / "at-once", bundle, shots))
    return singly / at_once


def edited(library: Library, domains: Sequence[Classes], rng: random.Random) -> dict[str, str]:
    """Edit at random, from one domain after another. This gives each object's class."""
    held: dict[str, str] = {}
    for step in range(EDITS):
        domain, draw = domains[step * len(domains) // EDITS], rng.random()
        if draw < 0.7 or len(held) < 2:
            name = rng.choice(list(domain))
            label = next((label for label in held if held[label] == name), name)
            library.add(label, rng.sample(domain[name][::2], rng.randint(3, 4)))
            held[label] = name
        elif (count := len(library.photos(label := rng.choice(list(held))))) > 1 and draw < 0.85:
            library.remove_photo(label, rng.randrange(count))
        elif draw < 0.93:
            library.rename(label, new_label := str(rng.random()))
            held[new_label] = held.pop(label)
        else:
            library.remove(label)
            del held[label]
    return held


def agreements(
    bundle: Bundle, domains: Mapping[str, Classes], scratch: Path
) -> Iterator[dict[str, tuple[float, float, float]]]:
    """For each episode and call, the figures of an `Agreement`.

    An episode moves through three domains. Every other photo of a class is for asking.
    """
    named = [
        {f"{name} {label}": photos for label, photos in classes.items() if len(photos) >= 8}
        for name, classes in domains.items()
    ]
    everything = {name: photos for classes in named for name, photos in classes.items()}
    for seed in range(EPISODES):
        rng, folder = random.Random(seed), scratch / f"edited-{seed}"
        held = edited(ours := Library(folder, bundle), rng.sample([*filter(None, named)], 3), rng)
        # Without its profile, a library learns all of the same stored photos at once.
        copy = shutil.copytree(
            folder, scratch / f"fresh-{seed}", ignore=shutil.ignore_patterns("*.profile")
        )
        fresh = Library(copy, bundle)
        asked = [(label, one) for label in held for one in everything[held[label]][1::2][:QUERIES]]
        figures = {}
        for name, call in CALLS.items():
            answers = [(label, call(ours, photo), call(fresh, photo)) for label, photo in asked]
            figures[name] = (
                statistics.fmean(our == their for _, our, their in answers),
                statistics.fmean(their == label for label, _, their in answers),
                statistics.fmean(
                    (our == label) - (their == label) for label, our, their in answers
                ),
            )
        yield figures


def agreement(
    bundle: Bundle, domains: Mapping[str, Classes], scratch: Path
) -> dict[str, Agreement]:
    """By call."""
    episodes, results = list(agreements(bundle, domains, scratch)), {}
    for name in CALLS:
        equal, accuracy, gain = map(Estimate.of, zip(*(one[name] for one in episodes), strict=True))
        results[name] = Agreement(equal=equal, fresh_accuracy=accuracy, gain=gain)
    return results


def measure(bundle: Bundle, data: Path) -> Result:
    """On the test splits."""
    domains = folders.read_domains(data / "test-seen") | folders.read_domains(data / "test-unseen")
    with tempfile.TemporaryDirectory() as scratch:
        return Result(
            cpu=machine.describe().cpu,
            adapting={50: adapting(bundle, 50, rounds=41), 500: adapting(bundle, 500, rounds=21)},
            adding=adding(bundle, domains["coil100"], Path(scratch)),
            building=building(bundle, domains["coil100"], Path(scratch)),
            agreement=agreement(bundle, domains, Path(scratch)),
        )


def main(model: str, data: Path, engine: str = "executorch") -> None:
    """DATA holds the splits."""
    result = measure(edge_case.load(bundle_of(model), engine, 1, "fp32"), data)
    save(result_path(model, engine), result, indent=2)


if __name__ == "__main__":
    typer.run(main)
