"""What Python finds, for the Kotlin and Swift tests to agree with, and the check of their profile.

    python -m tests.sdk_finding write FIXTURES            (`tests.sdk_fixtures` does this too)
    python -m tests.sdk_finding check FIXTURES WRITTEN

It runs FIXTURES/bundle. Every path in `expected.json` is relative to FIXTURES.

    finding/default.profile   the context, adapted with `find` and default settings
    finding/expected.json
        context   whole frames in the order given, each with its `label`, the `region` that the user
                  marked or null, and the `box` that is learned. There is a class of more than five,
                  a near-copy, a blank frame, a class with a region, and a lone photo
        queries   frames, each with what is `found` and the `candidates` at any distance, and the
                  `forwards` that this takes, that of the cells included
        regions   each a frame, a `region` of it, and what `predict` gives as `result`
        clip      frames in order, each with what one tracker answers as `found`, and its `forwards`
        pixels    each an upright `file`, its `squashed` at `size`, its `reduced`, and `crops`: each
                  a `box`, its `window` (left, top, right, bottom) and its `cropped` at `size`
        boxes     each a square of `gains`, by rows, and its best `box`
        matchers  each the details of `views`, their `classes`, the `turned` centres, and
                  `crops`: each its `details` and its `distances` to every class. There is a lone
                  class, and there are rivals below, between and above their bounds

A frame has a `file` (PPM, as a decoder gives it) and the EXIF `orientation` that turns it upright.
A box is [x0, y0, x1, y1]. What is found is a list of `label`, `distance` and `box`, best first.
Each query keeps its labels and boxes under a little noise.

WRITTEN must have `finding/default.profile`.
"""

import dataclasses
import itertools
import json
import shutil
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import safetensors.numpy
from PIL import Image

import edge_case
from edge_case import Box, Region, Tracker, pictures
from edge_case.runtime.adaptation.context import gather
from edge_case.runtime.finding import matcher
from edge_case.runtime.finding.cells import best_box
from edge_case.runtime.finding.marks import PEERS
from edge_case.runtime.finding.turns import TURNS
from edge_case.runtime.heads.vectors import unit
from edge_case.runtime.photos.frame import cropped, reduced, squashed
from edge_case.runtime.photos.photo import box_of, with_box
from tests.support import LABELS, STORED_AS, counted_runs, examples_of, grainy

PROFILE = "finding/default.profile"
THINGS = list(pictures.generate(0, 0))
SIZES = [(320, 240), (180, 320), (257, 257), (427, 240), (203, 301), (701, 523), (96, 72)]
COVERED = Image.new("RGB", (120, 90), (9, 6, 6))


def scene(places, size, seed):
    return Image.fromarray(pictures.scene(places, size, seed))


def teaching_frames():
    rng, sizes = np.random.default_rng(0), itertools.cycle(SIZES)

    def frame(thing):
        place = (*rng.uniform(0.35, 0.65, 2), rng.uniform(0.45, 0.65))
        return scene({thing: place}, next(sizes), rng.integers(1000))

    shots = zip(THINGS, (PEERS + 2, 3, 2, 1), strict=True)
    many, copied, marked, lone = ([frame(thing) for _ in range(count)] for thing, count in shots)
    copied += [grainy(copied[0], 1), grainy(COVERED, 4)]
    beside = {THINGS[2]: (0.22, 0.6, 0.5), THINGS[1]: (0.6, 0.4, 0.5)}
    marked.insert(1, Region(scene(beside, (400, 240), 0), (0.06, 0.33, 0.38, 0.87)))
    return dict(zip(LABELS, (many, copied, marked, lone), strict=True))


def asked_frames():
    rng, sizes = np.random.default_rng(1), itertools.cycle(SIZES)
    corners = [(0.27, 0.27), (0.73, 0.73), (0.73, 0.27), (0.27, 0.73)]
    for count in (1, 2, 3, 4, 2, 0) * 4:
        drawn = zip(rng.permutation(THINGS)[:count], rng.permutation(corners), strict=False)
        places = {thing: (*corner, rng.uniform(0.42, 0.55)) for thing, corner in drawn}
        yield scene(places, next(sizes), rng.integers(1000))
    yield from (Image.fromarray(pictures.stranger(200)), grainy(COVERED, 4, seed=1))


def clip_frames():
    """A thing lies still, the lens is covered, the camera moves, another joins, and both leave."""
    second, first = THINGS[:2]
    moved = {first: (0.7, 0.65, 0.55)}
    shots = [
        (scene({first: (0.3, 0.35, 0.55)}, (200, 150), 0), 15),
        (COVERED.resize((200, 150)), 1),
        (scene({first: (0.3, 0.35, 0.55)}, (200, 150), 0), 2),
        (scene(moved, (200, 150), 1), 3),
        (scene(moved | {second: (0.27, 0.3, 0.55)}, (200, 150), 2), 5),
        (scene({}, (200, 150), 2), 4),
    ]
    frames = [frame for frame, count in shots for _ in range(count)]
    return [grainy(frame, 1, seed) for seed, frame in enumerate(frames)]


def is_clear(finder, frame):
    def outline(photo):
        return [(one.label, one.box, one.distance <= 1) for one in finder.candidates(photo)]

    return all(outline(grainy(frame, 0.7, seed)) == outline(frame) for seed in range(3))


def pixel_cases(saved):
    rng = np.random.default_rng(2)
    boxes = [(0, 0, 1, 1), (0.25, 0.125, 0.75, 0.5), (0.9, 0, 1, 0.7), (0.5, 0.5, 0.501, 0.501)]
    for size in ((1, 1), (37, 53), (1000, 50), (3, 700), (641, 481), (1931, 1087)):
        frame = Image.fromarray(rng.integers(256, size=(40, 40, 3), dtype=np.uint8)).resize(size)
        frame = grainy(frame, 20)
        yield {
            "file": saved(frame),
            "size": 48,
            "squashed": saved(Image.fromarray(squashed(frame, 48))),
            "reduced": saved(reduced(frame)),
            "crops": [
                {
                    "box": box,
                    "window": box.window(*size),
                    "cropped": saved(Image.fromarray(cropped(frame, box, 48))),
                }
                for box in itertools.starmap(Box, boxes)
            ],
        }


def box_cases():
    """Whole numbers, so that ties are exact and are broken in one way."""
    rng = np.random.default_rng(3)
    squares = [rng.integers(-3, 3, (side, side)) for side in (1, 2, 3, 6, 6, 8, 22)]
    for gains in (*squares, np.zeros((4, 4)), -np.ones((4, 4)), np.ones((4, 4))):
        yield {"gains": gains.tolist(), "box": best_box(gains.astype(np.float32))}


def matcher_cases():
    """Each crop lies on the way from one view to another, so its rivals run from far to near."""
    rng, rivals = np.random.default_rng(4), []
    for counts in ((1,), (3,), (1, 2), (8, 3, 1)):
        classes = rng.permutation(np.repeat(range(len(counts)), counts))
        things = rng.normal(size=(3, 32))[: len(counts)]
        things[1:] -= things[0]
        views = (things[classes] + rng.normal(0, 0.4, (len(classes), 32))).clip(0)
        turned = things.repeat(TURNS, 0)
        turned = unit((turned + rng.normal(size=turned.shape)).clip(0)).astype(np.float32)
        fitted, crops = matcher.Matcher.fit(examples_of(views, classes), turned), []
        for share in np.linspace(0, 1, 12):
            start, end = rng.choice(views), rng.choice([*views, *(4 * turned)])
            details = unit(start + share * (end - start) + rng.normal(0, 0.1, 32)).astype(
                np.float32
            )
            likenesses = fitted.likenesses(details)
            distances = [fitted.distance(likenesses, index) for index in range(len(counts))]
            crops.append({"details": details.tolist(), "distances": distances})
            rivals += list((1 - likenesses) / fitted.span) if len(counts) == 2 else []
        arrays = {"views": views, "classes": classes, "turned": turned}
        yield {name: array.tolist() for name, array in arrays.items()} | {"crops": crops}
    sides = np.digitize(rivals, (matcher._NEAREST_RIVAL, 1))
    assert set(sides) == {0, 1, 2}, "the rivals must pass both bounds"


def write(out):
    shutil.rmtree(out / "finding", ignore_errors=True)
    (out / "finding").mkdir()
    bundle = edge_case.load(out / "bundle", "onnx", threads=1)
    assert len(bundle.background.cells), "the background must have cells"
    numbers, orientations = itertools.count(), itertools.cycle(range(1, 9))

    def saved(picture):
        picture.save(out / (name := f"finding/{next(numbers)}.ppm"))
        return name

    def entry(upright):
        turn = next(orientations)
        stored = upright.transpose(STORED_AS[turn]) if turn > 1 else upright
        return {"file": saved(stored), "orientation": turn}

    def answers(find, frame):
        with counted_runs(bundle) as runs:
            found = [dataclasses.asdict(one) for one in find(frame)]
        return {"found": found, "forwards": len(runs)}

    context = teaching_frames()
    profile = bundle.adapt(context, find=True)
    profile.save(out / PROFILE)
    ordered = gather(context, bundle.graphs.image_size, whole=True).photos
    learned = safetensors.numpy.load(profile.to_bytes())["find.boxes"].tolist()
    boxes = {id(photo): box for (_, photo), box in zip(ordered, learned, strict=True)}
    finder, tracker = profile.finder, Tracker(profile)
    queries = [frame for frame in asked_frames() if is_clear(finder, frame)]
    region = (0.05, 0.1, 0.55, 0.5)
    expected = {
        "context": [
            entry(with_box(photo, None))
            | {"label": label, "region": box_of(photo), "box": boxes[id(photo)]}
            for label in context
            for photo in context[label]
        ],
        "queries": [
            entry(frame)
            | answers(profile.find, frame)
            | {"candidates": answers(finder.candidates, frame)["found"]}
            for frame in queries
        ],
        "regions": [
            entry(frame)
            | {
                "region": region,
                "result": dataclasses.asdict(profile.predict(Region(frame, region))),
            }
            for frame in queries[:3]
        ],
        "clip": [entry(frame) | answers(tracker.update, frame) for frame in clip_frames()],
        "pixels": list(pixel_cases(saved)),
        "boxes": list(box_cases()),
        "matchers": list(matcher_cases()),
    }
    (out / "finding/expected.json").write_text(json.dumps(expected, indent=1))
    for name in ("queries", "clip"):
        counts = {min(len(one["found"]), 2) for one in expected[name]}
        assert counts == {0, 1, 2}, f"the {name} must show no thing, one, and several"
    assert any(one["candidates"] != one["found"] for one in expected["queries"]), "none is refused"
    with mock.patch("edge_case.runtime.finding.finder._CLOSE_CALL", 1):
        at_first = [answers(finder.candidates, frame)["found"] for frame in queries]
    assert at_first != [one["candidates"] for one in expected["queries"]], "no second look counts"
    assert {0, 1} < {one["forwards"] for one in expected["clip"]}, "the tracker must skip searches"


def check(fixtures, written):
    bundle = edge_case.load(fixtures / "bundle", "onnx")
    theirs, ours = (bundle.load_profile(folder / PROFILE) for folder in (written, fixtures))
    assert theirs.photo_counts == ours.photo_counts
    a, b = (safetensors.numpy.load_file(folder / PROFILE) for folder in (written, fixtures))
    assert a.keys() == b.keys()
    for name, tensor in b.items():
        if name.startswith("find."):
            tolerance = 0.01 * np.abs(tensor).max() if tensor.dtype == np.float32 else 0
            np.testing.assert_allclose(a[name], tensor, rtol=0, atol=tolerance, err_msg=name)
    queries = json.loads((fixtures / "finding/expected.json").read_text())["queries"]
    for query in queries:
        frame = Image.open(fixtures / query["file"])
        frame.getexif()[0x0112] = query["orientation"]
        found = theirs.find(frame)
        assert [one.label for one in found] == [one["label"] for one in query["found"]]
        for one, other in zip(found, query["found"], strict=True):
            np.testing.assert_allclose(one.box, other["box"], atol=0.01)
            np.testing.assert_allclose(one.distance, other["distance"], atol=0.02)
    print(f"With the SDK's profile, Python finds the same things in {len(queries)} frames.")


if __name__ == "__main__":
    {"write": write, "check": check}[sys.argv[1]](*map(Path, sys.argv[2:]))
