"""Clips, advice and ignoring: python -m benchmarks.lessons MODEL THINGS DATA"""

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, permutations
from pathlib import Path
from typing import TypeAlias

import numpy as np
import typer
from PIL import Image

import edge_case
from benchmarks import spoiling, things
from benchmarks.cutouts import Thing, laid
from benchmarks.files import RESULTS, bundle_of, save
from benchmarks.remembering import Remembering
from benchmarks.things import Rng, shuffled
from edge_case import AdviceCode, Lesson, Library
from edge_case.evaluation.estimates import Estimate
from edge_case.runtime.heads.examples import spaced
from edge_case.runtime.library.advice import fault_of
from edge_case.runtime.library.intake import Intake
from edge_case.runtime.photos import folders
from edge_case.runtime.photos.photo import Photo, load_frame
from edge_case.runtime.storage.schema import Record

Outcomes: TypeAlias = Iterator[tuple[str, float]]
"""A figure's name, and one trial's result."""
Teaching: TypeAlias = Mapping[str, Sequence[Photo]]
Paths: TypeAlias = dict[str, list[Path]]

_ADVICE_EPISODES, _CLIP_EPISODES, _IGNORE_EPISODES, _TWIN_EPISODES = 12, 10, 8, 30


class Results(Record):
    """Each figure, and the number of trials behind it."""

    figures: dict[str, Estimate]
    trials: dict[str, int]
    most_kept: int


def result_path(name: str, split: str = "test") -> Path:
    """Where the result of one model is kept."""
    return RESULTS / f"lessons/{name}.{split}.json"


def clips(
    bundle: edge_case.Bundle, source: str, objects: list[list[Image.Image]], rng: Rng
) -> Outcomes:
    """A clip shows every other view of an object, and the rest are asked. Ten are taught."""
    objects, untaught = objects[:10], objects[10:]
    chosen: dict[str, list[Photo]] = {}
    even: dict[str, list[Photo]] = {}
    for number, views in enumerate(objects):
        frames, label = list(spoiling.clip(views[::2], 300, rng)), str(number)
        chosen[label], even[label] = list(Intake(label, iter(frames))), [*spaced(frames, 5)]
        yield "kept", len(chosen[label])
    for name, teaching in (("chosen", chosen), ("even", even)):
        profile = bundle.adapt(teaching)
        for number, views in enumerate(objects):
            answers = [profile.predict(view).known_label for view in spaced(views[1::2], 5)]
            yield f"clips/{source}/{name}", answers.count(str(number)) / len(answers)
        for views in untaught:
            yield f"clips/{source}/{name}/refused", not profile.predict(views[0]).known


def advice(
    new: Callable[[], Library], bundle: edge_case.Bundle, folder: Path, split: str, rng: Rng
) -> Outcomes:
    """Lessons of four photos. The lessons of one kind make one library."""
    owned = {
        k: shuffled(v, rng) for k, v in folders.read_classes(folder / split / "belongings").items()
    }
    alike = folders.read_classes(folder / split / "lookalikes")
    size = bundle.graphs.image_size
    cloth, cutouts = things.woven(rng), things.cutouts(folder, split)[:12]

    def on_cloth(low: float, high: float) -> Teaching:
        return {
            one.views[0].parent.name: [
                laid(one, cloth(), rng.uniform(low, high), 0.03, rng) for _ in range(4)
            ]
            for one in cutouts
        }

    def strangers(label: str) -> list[Path]:
        return [owned[other][0] for other in shuffled(list(owned), rng) if other != label]

    def given(name: str, code: AdviceCode, teaching: Teaching) -> Outcomes:
        for lesson in _taught(new(), teaching).values():
            yield f"spoiled/{name}", any(one.code is code for one in lesson.advice)

    library = new()
    lessons: dict[str, Lesson] = {}
    for teaching, into in (
        ({label: photos[:4] for label, photos in owned.items()}, library),
        (office := {label: _by("webcam", alike[label], rng)[:4] for label in alike}, new()),
        (on_cloth(0.3, 0.6), new()),
    ):
        lessons |= _taught(into, teaching)
        for label in teaching:
            yield from _false_alarms(bundle, teaching, label, lessons[label])
    for label in office:
        named_kinds = (_kind(one.label) for one in lessons[label].advice)
        yield "spoiled/same kind", _kind(label) in named_kinds
    again = {f"{label}+": photos[4:8] for label, photos in owned.items() if len(photos) > 6}
    for label, lesson in _taught(library, again).items():
        expected = edge_case.Advice(AdviceCode.ALREADY_TAUGHT, label=label[:-1])
        yield "spoiled/already_taught", expected in lesson.advice
    labels = shuffled(list(owned), rng)
    for mine, untaught in permutations([labels[::2], labels[1::2]]):
        odd = {a: [*owned[a][:3], owned[b][0]] for a, b in zip(mine, cycle(untaught))}
        for lesson in _taught(new(), odd).values():
            named = (one.photos for one in lesson.advice if one.code is AdviceCode.UNLIKE_OTHERS)
            yield "spoiled/unlike_others", 3 in next(named, ())
    mixed = {label: strangers(label)[:4] for label in owned}
    yield from given("no_common_object", AdviceCode.NO_COMMON_OBJECT, mixed)
    frames = {label: load_frame(photos[0], 384) for label, photos in owned.items()}
    still = {label: [spoiling.held(one, rng) for _ in range(3)] for label, one in frames.items()}
    yield from given("same_view", AdviceCode.SAME_VIEW, still)
    yield from given("far", AdviceCode.TOO_SMALL, on_cloth(0.08, 0.14))
    for code, spoil in spoiling.SPOILERS.items():
        for photo in (photo for photos in owned.values() for photo in photos[:3]):
            yield (
                f"spoiled/{code}",
                fault_of(spoil(load_frame(photo, 384), rng), None, size) is code,
            )


def twins(library: Library, folder: Path, split: str, rng: Rng) -> Outcomes:
    """A look-alike is a twin if `find` takes most photos of it for the taught one of its kind."""
    pairs, webcam, asked = _pairs(folder, split, rng)
    _taught(library, {mine: webcam[mine][:4] for mine, _ in pairs})
    confused = [(mine, other) for mine, other in pairs if _takes(library, asked[other], mine)]
    lessons = _taught(library, {other: webcam[other][:4] for _, other in confused})
    for mine, other in confused:
        yield "spoiled/confusable", any(one.label == mine for one in lessons[other].advice)


def ignoring(library: Library, folder: Path, split: str, rng: Rng) -> Outcomes:
    """One object of each kind is taught and another is ignored. Both cameras ask."""
    pairs, webcam, asked = _pairs(folder, split, rng)
    calls: dict[str, Callable[[Path], list[str | None]]] = {
        "predict": lambda photo: [library.predict(photo).known_label],
        "find": lambda photo: [found.label for found in library.find(photo)],
    }

    def ask(when: str) -> Outcomes:
        for name, call in calls.items():
            for mine, other in pairs:
                yield from ((f"{name}/taught/{when}", mine in call(p)) for p in asked[mine])
                yield from ((f"{name}/refused/{when}", mine not in call(p)) for p in asked[other])

    _taught(library, {mine: webcam[mine][:5] for mine, _ in pairs})
    yield from ask("before")
    library.ignore([photo for _, other in pairs for photo in webcam[other][:3]])
    yield from ask("after")


def measure(bundle: edge_case.Bundle, folder: Path, data: Path, split: str) -> Results:
    """`coil100` is for reporting only, so `val` has no clips of it."""
    bundle.graphs.engine = Remembering(bundle.graphs.engine)
    trials = dict[str, list[float]]()
    # Each part has its own seed, so that a change to one leaves the others' photos as they are.
    for_advice, for_ignoring, for_twins, rng = np.random.default_rng(0).spawn(4)
    coil = list(folders.read_classes(data / "test-unseen/coil100").values())
    groups = [coil[first::_CLIP_EPISODES] for first in range(_CLIP_EPISODES)]

    def turned(thing: Thing) -> list[Image.Image]:
        return [laid(Thing([view]), cloth(), 0.7, 0.02, rng).reduce(2) for view in thing.views]

    with tempfile.TemporaryDirectory() as scratch:

        def new() -> Library:
            return Library(tempfile.mkdtemp(dir=scratch), bundle)

        parts = [advice(new, bundle, folder, split, for_advice) for _ in range(_ADVICE_EPISODES)]
        parts += [ignoring(new(), folder, split, for_ignoring) for _ in range(_IGNORE_EPISODES)]
        parts += [twins(new(), folder, split, for_twins) for _ in range(_TWIN_EPISODES)]
        for episode in range(_CLIP_EPISODES):
            cloth, drawn = things.woven(rng), shuffled(things.cutouts(folder, split), rng)[:20]
            parts.append(clips(bundle, "cut-outs", list(map(turned, drawn)), rng))
            if split == "test":
                both = groups[episode] + groups[episode - 1]
                views = [[load_frame(p, 128) for p in one] for one in both]
                parts.append(clips(bundle, "coil100", views, rng))
        for name, outcome in (pair for part in parts for pair in part):
            trials.setdefault(name, []).append(float(outcome))
    most_kept = int(max(trials.pop("kept")))
    return Results(
        figures={name: Estimate.of(outcomes) for name, outcomes in trials.items()},
        trials={name: len(outcomes) for name, outcomes in trials.items()},
        most_kept=most_kept,
    )


def _false_alarms(
    bundle: edge_case.Bundle, teaching: Teaching, label: str, lesson: Lesson
) -> Outcomes:
    """It is right to name an object of the same kind, or one that `find` takes the lesson for."""
    named = {one.code: one.label for one in lesson.advice if _kind(one.label) != _kind(label)}
    yield "good/another kind", AdviceCode.CONFUSABLE in named
    if other := named.get(AdviceCode.CONFUSABLE):
        rest = {one: photos for one, photos in teaching.items() if one != label}
        if _takes(bundle.adapt(rest, find=True), teaching[label], other):
            del named[AdviceCode.CONFUSABLE]
    yield from ((f"good/{code}", code in named) for code in AdviceCode)


def _takes(taught: Library | edge_case.Profile, photos: Sequence[Photo], label: str) -> bool:
    """Whether most of `photos` are found as `label`."""
    answers = [[found.label for found in taught.find(photo)] for photo in photos]
    return 2 * sum(label in labels for labels in answers) > len(answers)


def _pairs(folder: Path, split: str, rng: Rng) -> tuple[list[list[str]], Paths, Paths]:
    """Two look-alikes of each kind, each object's photos to teach from, and others to ask."""
    classes = folders.read_classes(folder / split / "lookalikes")
    kinds: dict[str | None, list[str]] = {}
    for label in shuffled(list(classes), rng):
        kinds.setdefault(_kind(label), []).append(label)
    webcam = {label: _by("webcam", photos, rng) for label, photos in classes.items()}
    asked = {label: webcam[label][5:7] + _by("dslr", classes[label], rng)[:3] for label in classes}
    return [labels[:2] for labels in kinds.values() if len(labels) > 1], webcam, asked


def _taught(library: Library, teaching: Teaching) -> dict[str, Lesson]:
    with library.edit():
        return {label: library.add(label, photos) for label, photos in teaching.items()}


def _by(camera: str, photos: list[Path], rng: Rng) -> list[Path]:
    return shuffled([photo for photo in photos if photo.parent.name == camera], rng)


def _kind(label: str | None) -> str | None:
    """Siblings are named as `mouse_2` and as `b_cups` are."""
    return label and re.sub(r"^[a-z]_|_\d+$", "", label)


def main(name: str, folder: Path, data: Path, split: str = "test") -> None:
    """A built-in model, with its defaults."""
    results = measure(edge_case.load(bundle_of(name), "onnx", 1), folder, data, split)
    save(result_path(name, split), results)


if __name__ == "__main__":
    typer.run(main)
