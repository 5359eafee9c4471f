"""Clips, advice and ignoring among the SDKs' fixtures. Paths are relative to FIXTURES.

lessons/expected.json
    frames    each a PPM `file`, whether it is `dark`, its `sharpness`, and its `fault` (a code
              or null) with no box, at the image size of `bundle/`
    clips     each its `frames`, as indices into the above, and the places in it that are `kept`
    advice    lessons that need no network, each a `name`, the `advice` (each a `code`, `photos`
              and `label`), and a safetensors `file` with `embeddings`, `classes`, `views` and,
              if it can find, the `crops`' details, `boxes`, `prototypes` and `surroundings`.
              The labels are "a", "b" and "c". The lesson is all of "a", whose
              photos are the first rows, and none has a fault
    ignoring  a `library` of PPM photos for `bundle/`, with one object and some ignored photos,
              and `queries`, each a PPM `file`, its `prediction` and the labels `found`
"""

import dataclasses
import json
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from PIL import Image, ImageFilter

from edge_case import Advice, Lesson, Library, pictures
from edge_case import AdviceCode as Code
from edge_case.runtime.heads import Examples
from edge_case.runtime.library import advice
from edge_case.runtime.library.library_index import IGNORED, StoredPhoto
from edge_case.runtime.library.library_store import Store
from edge_case.runtime.photos.choice import Choice
from edge_case.runtime.photos.quality import Quality
from tests.sdk_library import as_ppm


class Case(NamedTuple):
    """Three objects of four photos each, of which the first is the lesson."""

    advice: tuple[Advice, ...]
    things: tuple[int, ...] = (0, 0, 0, 0)
    """What each photo of the lesson shows. The other objects show 1 and 2."""
    crops: tuple[int, ...] | None = None
    """What their boxes show, if that is something else."""
    likeness: float = 0
    """The cosine between things 0 and 1."""
    views: tuple[int, ...] = (0, 1, 2, 3)
    side: float = 0.5
    """Of the first box."""
    merging: tuple[float, ...] = (0.2, 0.2, 0.2, 0.2)
    """The cosine between each photo's prototype and its surroundings."""
    shared: float = 0
    """How much of one more thing each whole photo of the lesson shows."""
    finds: bool = True


CASES = {
    "good": Case((), likeness=0.4),
    "same view": Case((Advice(Code.SAME_VIEW),), views=(0, 0, 0, 0)),
    "small box": Case((Advice(Code.TOO_SMALL, (0,)),), side=0.1),
    "merging": Case((Advice(Code.TOO_SMALL, (0,)),), merging=(0.9, 0.2, 0.2, 0.2)),
    "filling its frame": Case((), merging=(0.9, 0.2, 0.2, 0.2), side=0.9),
    "four things": Case((Advice(Code.NO_COMMON_OBJECT),), things=(0, 3, 4, 5)),
    "two strangers": Case((Advice(Code.UNLIKE_OTHERS, (2, 3)),), things=(0, 0, 3, 4)),
    "a little in common": Case((), things=(0, 3, 4, 5), shared=1.6),
    "only a table in common": Case(
        (Advice(Code.NO_COMMON_OBJECT),), things=(0, 3, 4, 5), shared=1.6, merging=(0.6,) * 4
    ),
    "a stranger": Case((Advice(Code.UNLIKE_OTHERS, (2,)),), things=(0, 0, 3, 0)),
    "a stranger twice": Case(
        (Advice(Code.UNLIKE_OTHERS, (2, 3)),), things=(0, 0, 3, 3), views=(0, 1, 2, 2)
    ),
    "taught": Case((Advice(Code.ALREADY_TAUGHT, label="c"),), things=(2, 2, 2, 2)),
    "a wrong box": Case((Advice(Code.CONFUSABLE, label="b"),), crops=(0, 0, 1, 0), likeness=0.45),
    "a little alike": Case((), likeness=0.5),
    "more alike than the others": Case((Advice(Code.CONFUSABLE, label="b"),), likeness=0.65),
    "alike": Case((Advice(Code.CONFUSABLE, label="b"),), likeness=0.75),
    "alike, without finding": Case((), likeness=0.86, finds=False),
    "taught, without finding": Case(
        (Advice(Code.ALREADY_TAUGHT, label="b"),), likeness=1, finds=False
    ),
}


def tensors_of(case):
    """Two photos of one thing have the cosine 0.8, and crops of any two things share 0.65."""
    axes = np.eye(19, dtype=np.float32)
    things = axes[:6].copy()
    things[0] = case.likeness * axes[1] + (1 - case.likeness**2) ** 0.5 * axes[0]

    def embedded(shown):
        return 2 * things[[*shown, *[1] * 4, *[2] * 4]] + axes[6:18]

    tensors = {
        "embeddings": embedded(case.things) + np.outer(np.arange(12) < 4, case.shared * axes[18]),
        "classes": np.arange(3, dtype=np.int32).repeat(4),
        "views": np.array([*case.views, *(max(case.views) + np.arange(1, 9))], np.int32),
    }
    sides, cosines = np.array([case.side] + [0.5] * 11), np.array([*case.merging, *[0.2] * 8])
    marks = {
        "crops": 0.07**0.5 * embedded(case.crops or case.things) + 0.65**0.5 * axes[18],
        "boxes": np.outer(sides, (0, 0, 1, 1)),
        "prototypes": np.tile((2, 0), (12, 1)),
        "surroundings": np.column_stack([cosines, np.sqrt(1 - cosines**2)]),
    }
    return tensors | {name: one.astype(np.float32) for name, one in marks.items() if case.finds}


def advice_on(case):
    held, labels, names = SimpleNamespace(**tensors_of(case)), "abc", "0123456789AB"
    examples = Examples.of(held.embeddings, held.classes)
    held.details = held.crops if case.finds else None
    data = SimpleNamespace(
        classifier=SimpleNamespace(labels=labels, examples=examples, views=held.views),
        knowledge=held if case.finds else None,
    )
    context = SimpleNamespace(labels=labels, classes=held.classes, names=names)
    review = advice.Review(Lesson(4, 4, 0, ()), "a", names[:4], [None] * 4)
    advice.complete([review], SimpleNamespace(context=context, data=data))
    return review.lesson.advice


def look_alikes():
    """Photos of a ball, and of one that is a little more orange."""
    balls = np.array(pictures.generate(7, 128)["red ball"])
    orange = balls[4:].copy()
    orange[..., 1][orange[..., 0] > 180] += 40
    return list(balls[:4]), list(orange)


def frames():
    things = [one for some in pictures.generate(12, 96).values() for one in some]
    sharp = [Image.fromarray(one[12:84]) for one in things]
    large = Image.fromarray(pictures.stranger(300)).resize((500, 300))
    spoiled = [one.filter(ImageFilter.GaussianBlur(3)) for one in (*sharp[:8], large)]
    dark = [Image.fromarray(things[0] // 8), Image.new("RGB", (40, 30), "white")]
    return [*sharp, *spoiled, large, sharp[0].reduce(6), *dark]


def kept(clip):
    choice = Choice()
    for frame in clip:
        choice.offer(frame)
    return [one.number for one in choice.chosen()]


def write(out, bundle):
    (out / "lessons").mkdir()

    def saved(name, frame):
        frame.save(out / (file := f"lessons/{name}.ppm"))
        return {"file": file}

    def case(number, name):
        file = f"lessons/{number}.safetensors"
        (out / file).write_bytes(safetensors.numpy.save(tensors_of(CASES[name])))
        given = list(map(dataclasses.asdict, advice_on(CASES[name])))
        return {"name": name, "file": file, "advice": given}

    pool, (mine, other) = frames(), look_alikes()
    rng, count = np.random.default_rng(0), len(pool)
    clips = [[0] * 30, [count - 1, count - 2], [*range(48, 56), *range(8, 16)], [*range(32)]]
    clips += [rng.integers(count, size=n).repeat(k).tolist() for n, k in ((33, 1), (150, 2))]
    with (store := Store(out / "lessons/library")).locked():
        objects = {
            label: [StoredPhoto(file=store.put(as_ppm(photo), ".ppm")) for photo in photos]
            for label, photos in {"mine": mine[1:], IGNORED: other[1:]}.items()
        }
        store.commit(store.read_index(), objects, None)
    library = Library(store.folder, bundle)
    queries = [
        saved(f"query-{number}", Image.fromarray(photo))
        | {
            "prediction": dataclasses.asdict(library.predict(photo)),
            "found": [found.label for found in library.find(photo)],
        }
        for number, photo in enumerate(mine + other)
    ]
    assert {one["prediction"]["known"] for one in queries} == {True, False}
    assert {len(one["found"]) for one in queries} == {0, 1}
    expected = {
        "frames": [
            saved(number, frame)
            | Quality.of(frame)._asdict()
            | {"fault": advice.fault_of(frame, None, bundle.graphs.image_size)}
            for number, frame in enumerate(pool)
        ],
        "clips": [{"frames": clip, "kept": kept(pool[at] for at in clip)} for clip in clips],
        "advice": [case(number, name) for number, name in enumerate(CASES)],
        "ignoring": {"library": "lessons/library", "queries": queries},
    }
    (out / "lessons/expected.json").write_text(json.dumps(expected, indent=1))
