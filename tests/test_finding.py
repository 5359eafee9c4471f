"""`find` on the real engines. Where answers must be right, the model is the built-in `small`."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import safetensors.numpy
from PIL import Image

import edge_case
from edge_case import Box, DamagedFile, EngineUnavailable, InvalidInput, Region, Tracker, pictures
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.finding.marks import PEERS
from edge_case.runtime.finding.matcher import Matcher
from edge_case.runtime.photos.frame import cropped
from edge_case.runtime.photos.photo import load_pixels
from edge_case.runtime.profiles import knowledge_tensors
from tests.support import (
    STORED_AS,
    copy_bundle,
    counted_runs,
    grainy,
    released_bundle,
    rewritten,
    true_box,
)

BALL, STAR = "red ball", "yellow star"
PLACES = {BALL: (0.2, 0.3, 0.35), STAR: (0.75, 0.7, 0.4)}
DESK = pictures.scene(PLACES, (480, 360), 9)
IMPOSSIBLE = {"find.views": 0, "find.boxes": 0}
COVERED = np.asarray(grainy(Image.new("RGB", (120, 90), (9, 6, 6)), 4))


def learned(profile, name):
    return safetensors.numpy.load(profile.to_bytes())[f"find.{name}"]


def candidates(profile, photo):
    return profile.finder.candidates(profile.finder.frame(photo))


def assert_finds(found, places, size):
    assert sorted(one.label for one in found) == sorted(places)
    assert [one.distance for one in found] == sorted(one.distance for one in found)
    for one in found:
        assert 0 <= one.distance <= 1
        assert one.box.overlap(true_box(places[one.label], size)) > 0.3


@pytest.mark.slow
@pytest.mark.parametrize("size", [(480, 360), (360, 640), (1920, 1080)])
@pytest.mark.parametrize("labels", [(), (BALL,), (BALL, STAR)])
def test_finds_the_things_in_view_and_no_others(small_profile, labels, size):
    places = {label: PLACES[label] for label in labels}
    assert_finds(small_profile.find(pictures.scene(places, size, 9)), places, size)


@pytest.mark.slow
def test_untaught_pattern_is_not_found(small_profile):
    assert small_profile.find(pictures.stranger(300)) == []


@pytest.mark.slow
def test_learned_boxes_lie_on_the_thing(small):
    places, size = [(0.3, 0.4, 0.4), (0.7, 0.6, 0.45), (0.5, 0.3, 0.35)], (400, 300)
    frames = [
        pictures.scene({STAR: one}, size, seed, clutter=15) for seed, one in enumerate(places)
    ]

    boxes = learned(small.adapt({STAR: frames}, find=True), "boxes")

    for box, place in zip(boxes, places, strict=True):
        assert Box(*box).overlap(true_box(place, size)) > 0.4


@pytest.mark.slow
@pytest.mark.parametrize("lesson", ["one photo", "copies", "with blanks"])
def test_one_object_from_a_poor_lesson(small, lesson):
    first, second = pictures.generate(2, 256)[STAR]
    photos = {
        "one photo": [first],
        "copies": [first] * (PEERS + 2),
        "with blanks": [COVERED, first, COVERED, second],
    }
    profile, places = small.adapt({STAR: photos[lesson]}, find=True), {STAR: PLACES[STAR]}
    assert_finds(profile.find(pictures.scene(places, (480, 360))), places, (480, 360))
    assert profile.find(pictures.scene({}, (480, 360))) == []


@pytest.mark.slow
def test_regions_tell_apart_two_things_in_one_photo(small):
    context = {label: Region(DESK, true_box(one, (480, 360))) for label, one in PLACES.items()}
    swapped = dict(zip(PLACES, reversed(PLACES.values()), strict=True))

    profile = small.adapt(context, find=True)

    np.testing.assert_allclose(learned(profile, "boxes"), [one.box for one in context.values()])
    assert_finds(profile.find(pictures.scene(swapped, (480, 360))), swapped, (480, 360))
    assert [profile.predict(region).label for region in context.values()] == list(context)


@pytest.mark.slow
def test_one_thing_in_view_takes_few_forwards(small, small_profile):
    with counted_runs(small) as runs:
        small_profile.find(pictures.scene({BALL: PLACES[BALL]}, (480, 360)))
    assert runs in (["cells", "inference"], ["cells", "inference", "inference"])


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_thing_is_learned_at_each_quarter_turn(small, shared, quarters):
    photo = min((shared / "data/val/dreambooth").rglob("*.jpg"))
    square, whole = load_pixels(photo, 224), Box(0, 0, 1, 1)
    finder = small.adapt({BALL: Region(square, whole)}, find=True).finder

    distance = finder.distance(finder.frame(np.rot90(square, quarters)), BALL, whole)

    # It matches in full, so only the price of a turn is left, over a lone photo's radius.
    matcher = finder._matcher
    radius = matcher.radii[0] / matcher.span + 0.37 * 0.615
    assert distance == pytest.approx(0.05 / radius, abs=1e-3)


@pytest.mark.parametrize(
    ("looks", "expected"),
    [([1.0], 1.0), ([1.26], 1.26), ([1.01, 0.7], 0.7), ([1.25, 1.1], 1.1), ([1.1, 2.0], 1.1)],
)
def test_only_a_close_call_gets_a_second_look_at_its_core(
    finding_profile, monkeypatch, looks, expected
):
    finder, answers, boxes = finding_profile.finder, iter(looks), []
    monkeypatch.setattr(Matcher, "distance", lambda *_: next(answers))
    monkeypatch.setattr(
        "edge_case.runtime.finding.finder.cropped",
        lambda frame, box, size: boxes.append(box) or cropped(frame, box, size),
    )

    distance = finder.distance(finder.frame(pictures.stranger(64)), BALL, Box(0, 0.5, 1, 1))

    assert distance == expected
    np.testing.assert_allclose(boxes, [(0, 0.5, 1, 1), (0.2, 0.6, 0.8, 0.9)][: len(looks)])


def test_blank_frame_gives_nothing_and_runs_nothing(bundle, finding_profile):
    with counted_runs(bundle) as runs:
        assert finding_profile.find(COVERED) == []
    assert runs == []


@pytest.mark.parametrize("orientation", STORED_AS)
def test_boxes_are_those_of_the_upright_photo(finding_profile, orientation, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = orientation
    near = pictures.scene({BALL: (0.4, 0.45, 0.8)}, (480, 360), 9)
    Image.fromarray(near).transpose(STORED_AS[orientation]).save(tmp_path / "p.png", exif=exif)
    assert (
        candidates(finding_profile, tmp_path / "p.png") == candidates(finding_profile, near) != []
    )


@pytest.mark.parametrize(
    "photo",
    [
        COVERED,
        DESK[:1, :1],
        DESK[100:124],
        DESK[:, 90:108],
        Region(DESK, (0, 0, 1, 1)),
        Region(DESK, (0.99999, 0.99999, 1, 1)),
        Region(DESK[:1, :1], (0.2, 0.2, 0.3, 0.3)),
    ],
    ids=["blank", "a pixel", "wide", "tall", "all marked", "a speck marked", "in a pixel"],
)
@pytest.mark.parametrize("others", [{}, {"desk": [DESK]}], ids=["alone", "with another"])
@pytest.mark.filterwarnings("error")
def test_odd_frames_teach_and_are_searched(bundle, photo, others, tmp_path):
    bundle.adapt({"odd": [photo, photo], **others}, find=True).save(tmp_path / "p")
    profile = bundle.load_profile(tmp_path / "p")  # It would refuse a value that is not finite.

    found = [one for frame in (photo, DESK) for one in candidates(profile, frame)]

    for box in (*learned(profile, "boxes"), *(one.box for one in found)):
        Box.checked(box)
    assert all(0 <= one.distance < np.inf for one in found)


def test_later_photos_change_no_earlier_box(bundle):
    photos = pictures.generate(PEERS + 2, 96)[STAR]
    few, more = (
        learned(bundle.adapt({STAR: some}, find=True), "boxes") for some in (photos[:PEERS], photos)
    )
    np.testing.assert_array_equal(few, more[:PEERS])


def test_finding_changes_no_prediction(profile, finding_profile, queries):
    for query in queries.values():
        assert finding_profile.predict(query) == profile.predict(query)


@pytest.mark.parametrize("marked", [False, True])
def test_iterator_may_reuse_one_buffer(bundle, marked):
    frames = [pictures.scene({STAR: (x, 0.5, 0.5)}, (200, 150)) for x in (0.3, 0.5, 0.7)]

    def given(frame):
        return Region(frame, (0.1, 0.2, 0.9, 0.8)) if marked else frame

    def camera():
        buffer = np.empty_like(frames[0])
        for frame in frames:
            buffer[:] = frame
            yield given(buffer)
        buffer[:] = 0

    streamed, listed = (
        bundle.adapt({STAR: photos}, find=True) for photos in (camera(), [*map(given, frames)])
    )
    assert streamed.to_bytes() == listed.to_bytes()


def test_threads_share_a_profile(bundle, finding_profile, tmp_path):
    finding_profile.save(tmp_path / "p")
    fresh = bundle.load_profile(tmp_path / "p")
    frames = [pictures.scene(PLACES, (160, 120), seed) for seed in range(12)]

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda frame: candidates(fresh, frame), frames))

    assert answers == [candidates(finding_profile, frame) for frame in frames]
    assert any(answers)
    assert fresh.to_bytes() == finding_profile.to_bytes()


def test_every_engine_finds_the_same(bundle_path, finding_profile, photos, tmp_path):
    finding_profile.save(tmp_path / "p")
    other = edge_case.load(bundle_path, "executorch", 1)
    for profile in (other.load_profile(tmp_path / "p"), other.adapt(photos, find=True)):
        for label in photos:
            frame = pictures.scene({label: (0.35, 0.5, 0.7)}, (160, 120))
            found, first = candidates(profile, frame)[0], candidates(finding_profile, frame)[0]
            assert (found.label, found.box) == (first.label, first.box)
            assert found.distance == pytest.approx(first.distance, abs=0.01)


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
def test_int8_finds_with_a_profile_from_either_engine(exported, engine, photos, queries, tmp_path):
    """This model has random weights, so its boxes are close calls and only its labels are sure."""
    regions = {
        label: [Region(one, (0.1, 0.1, 0.9, 0.9)) for one in photos[label]] for label in photos
    }
    edge_case.load(exported("plain"), engine, 1).adapt(regions, find=True).save(tmp_path / "p")
    for other in ("executorch", "onnx"):
        profile = edge_case.load(exported("plain"), other, 1).load_profile(tmp_path / "p")
        assert [profile.find(query)[0].label for query in queries.values()] == list(queries)


@pytest.mark.parametrize("name", knowledge_tensors.NAMES)
@pytest.mark.parametrize(
    "damage",
    [
        lambda tensors, name: tensors.pop(name),
        lambda tensors, name: tensors.update({name: tensors[name][1:]}),
        lambda tensors, name: tensors.update({name: tensors[name].astype(np.float64)}),
        lambda tensors, name: tensors[name].fill(0 if name[5:] in ("views", "boxes") else np.nan),
    ],
    ids=["missing", "short", "float64", "impossible"],
)
def test_damaged_tensor_is_refused(bundle, finding_profile, name, damage, tmp_path):
    (tmp_path / "p").write_bytes(rewritten(finding_profile, lambda _, all_: damage(all_, name)))
    with pytest.raises(DamagedFile):
        bundle.load_profile(tmp_path / "p")


def test_profile_that_cannot_find_says_what_to_do(profile):
    assert not profile.can_find
    for attempt in (lambda: profile.find(DESK), lambda: Tracker(profile)):
        with pytest.raises(InvalidInput, match="find=True"):
            attempt()


def test_bundle_that_cannot_find_says_so_before_it_reads_a_photo():
    with pytest.raises(EngineUnavailable, match="--no-find"):
        released_bundle().adapt({"keys": ["missing.jpg"]}, find=True)


def test_finding_profile_still_predicts_with_a_bundle_that_cannot_find(
    bundle_path, finding_profile, tmp_path
):
    manifest = read_manifest(bundle_path)
    graphs = {name: one for name, one in manifest.graphs.items() if name != "cells"}
    formats = tuple(
        held.changed(entries={name: held.entries[name] for name in graphs})
        for held in manifest.formats
        if held.engine == "onnx"
    )
    folder = copy_bundle(bundle_path, tmp_path / "b", graphs=graphs, formats=formats)
    finding_profile.save(tmp_path / "p")

    profile = edge_case.load(folder, "onnx", 1).load_profile(tmp_path / "p")

    assert (finding_profile.can_find, profile.can_find) == (True, False)
    assert profile.predict(DESK) == finding_profile.predict(DESK)
    with pytest.raises(EngineUnavailable, match="--no-find"):
        profile.find(DESK)
