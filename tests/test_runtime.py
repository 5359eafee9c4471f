"""Adapting and predicting through the public API, on the real engines."""

import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from PIL import Image, ImageSequence

import edge_case
from edge_case import EngineUnavailable, InvalidInput, pictures
from edge_case.model.model import as_batch
from edge_case.runtime import heads
from edge_case.runtime.adaptation import context
from edge_case.runtime.bundles.manifest import read_manifest
from tests.support import SIZE, copy_bundle

ENGINES = ["executorch", "onnx"]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("strength", [1.0, 0.5])
def test_streaming_converges_on_whole_batch(model, bundle_path, photos, engine, strength):
    pixels = [photo for members in photos.values() for photo in members]
    with torch.no_grad():
        expected = model(as_batch(pixels), strength=strength)

    profile = edge_case.load(bundle_path, engine).adapt(photos, passes=8, strength=strength)

    np.testing.assert_allclose(profile.gammas, expected.gammas[0], atol=1e-4)
    np.testing.assert_allclose(profile.embed(pixels[0]), expected.embeddings[0], atol=2e-3)


def test_strength_zero_is_the_frozen_backbone(bundle, photos):
    assert (bundle.adapt(photos, strength=0).gammas == 1).all()


@pytest.mark.parametrize("head", heads.FIT)
def test_every_head_recognises_and_survives_a_change_of_engine(
    bundle, bundle_path, photos, queries, tmp_path, head
):
    made = bundle.adapt(photos, head=head)
    made.save(tmp_path / "me.profile")
    loaded = edge_case.load(bundle_path, "executorch").load_profile(tmp_path / "me.profile")

    assert (loaded.head, loaded.labels) == (head, made.labels)
    for label, query in queries.items():
        before, after = made.predict(query), loaded.predict(query)
        assert (before.label, before.known) == (after.label, after.known) == (label, True)
        assert after.scores == pytest.approx(before.scores, abs=1e-3)
        assert sum(after.scores.values()) == pytest.approx(1)


@pytest.mark.parametrize("head", heads.FIT)
@pytest.mark.parametrize("counts", [(1,), (3,), (1, 1, 1), (1, 3, 2)])
def test_one_photo_one_class_and_unequal_classes(bundle, photos, head, counts):
    chosen = {label: photos[label][:count] for label, count in zip(photos, counts, strict=False)}
    profile = bundle.adapt(chosen, head=head)
    for label, members in chosen.items():
        result = profile.predict(members[0])
        assert (result.label, result.known) == (label, True)


@pytest.mark.parametrize("head", heads.FIT)
def test_profile_with_copies_and_a_blank_photo_loads_as_it_was(bundle, photos, tmp_path, head):
    [first, second, third] = photos["red ball"]
    made = bundle.adapt(photos | {"red ball": [first * 0, first, first, second]}, head=head)
    made.save(tmp_path / "me.profile")
    assert bundle.load_profile(tmp_path / "me.profile").predict(third) == made.predict(third)


@pytest.mark.parametrize("way", [1, 4])
def test_something_else_is_unknown(bundle, photos, way):
    result = bundle.adapt(dict(list(photos.items())[:way])).predict(pictures.stranger(SIZE))
    assert not result.known
    assert result.distance > 1
    assert result.label in photos
    assert result.known_label is None


@pytest.mark.parametrize("head", heads.FIT)
def test_blank_and_duplicate_photos_give_finite_results(bundle, head):
    black, white = (np.full((SIZE, SIZE, 3), level, np.uint8) for level in (0, 255))
    result = bundle.adapt({"a": [black] * 3, "b": [black, white]}, head=head).predict(white)
    assert np.isfinite([result.distance, *result.scores.values()]).all()


def test_folders_paths_images_and_arrays_are_the_same_context(
    bundle, profile, photos, photo_folder
):
    forms = [
        photo_folder,
        str(photo_folder),
        {label: photo_folder / label for label in photos},
        {label: sorted((photo_folder / label).iterdir()) for label in reversed(photos)},
        {label: map(Image.fromarray, members) for label, members in photos.items()},
        {label: np.asfortranarray(np.stack(members)) for label, members in photos.items()},
    ]
    for form in forms:
        assert bundle.adapt(form).to_bytes() == profile.to_bytes()


@pytest.mark.parametrize("side", [SIZE, 100])
def test_frames_in_one_reused_buffer_are_distinct_photos(bundle, side):
    photos = pictures.generate(3, side)
    buffer = np.empty((side, side, 3), np.uint8)

    def camera(frames):
        for buffer[:] in frames:
            yield buffer

    streamed = bundle.adapt({label: camera(frames) for label, frames in photos.items()})
    assert streamed.to_bytes() == bundle.adapt(photos).to_bytes()


def test_pages_of_an_image_sequence_are_distinct_photos(photos, tmp_path):
    label, frames = next(iter(photos.items()))
    first, *rest = map(Image.fromarray, frames)
    first.save(tmp_path / "pages.tiff", save_all=True, append_images=rest)
    with Image.open(tmp_path / "pages.tiff") as pages:
        gathered = context.gather({label: ImageSequence.Iterator(pages)}, SIZE)
    np.testing.assert_array_equal([photo for _, photo in gathered.photos], frames)


def test_large_frames_of_an_iterator_are_not_held():
    frames = (np.full((1000, 1000, 3), value, np.uint8) for value in range(20))
    tracemalloc.start()
    context.gather({"mug": frames}, SIZE)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * 1000 * 1000 * 3


def test_context_is_round_robin_over_labels_in_utf8_order():
    gathered = context.gather(
        {"\U0001f511": ["k"], "\ufb01": ["f1", "f2"], "Z": ["z1", "z2", "z3"]}, SIZE
    )
    assert gathered.labels == ("Z", "\ufb01", "\U0001f511")
    assert [photo for _, photo in gathered.photos] == ["z1", "f1", "k", "z2", "f2", "z3"]


@pytest.mark.parametrize(
    ("photos", "options", "cause"),
    [
        ({}, {}, "no photos"),
        ({"keys": []}, {}, "'keys' has no photos"),
        ({" ": ["a.png"]}, {}, "not blank"),
        ({3: ["a.png"]}, {}, "must be text"),
        ({"\udc80": ["a.png"]}, {}, "Unicode"),
        ({"caf\u00e9": ["a.png"], "cafe\u0301": ["a.png"]}, {}, "twice"),
        ({"keys": ["missing.png"]}, {}, "missing.png"),
        ({"keys": [None]}, {}, "NoneType"),
        ({"keys": 3}, {}, "must be a list"),
        ({"keys": [np.zeros((8, 8, 3))]}, {}, "uint8"),
        (["a.png"], {}, "mapping"),
        ({"keys": ["a.png"]}, {"passes": 0}, "passes"),
        ({"keys": ["a.png"]}, {"passes": 1.5}, "passes"),
        ({"keys": ["a.png"]}, {"strength": float("nan")}, "strength"),
        ({"keys": ["a.png"]}, {"head": "knn"}, "cosine"),
    ],
)
def test_bad_input_is_refused_with_its_cause(bundle, photos, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        bundle.adapt(photos, **options)


def test_progress_counts_every_photo_of_every_pass(bundle, photos):
    calls = []
    bundle.adapt(photos, passes=3, progress=lambda _, *counts: calls.append(counts))
    assert calls == [(done, 36) for done in range(1, 37)]


def test_profile_is_immutable(profile):
    with pytest.raises(ValueError, match="read-only"):
        profile.gammas[0] = 5
    with pytest.raises(AttributeError):
        profile.labels = ()


@pytest.mark.parametrize("engine", ENGINES)
def test_threads_can_share_a_bundle(bundle_path, photos, queries, engine):
    bundle = edge_case.load(bundle_path, engine)

    def work(label):
        return bundle.adapt({label: photos[label]}).embed(queries[label])

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(work, list(photos) * 3))
    np.testing.assert_array_equal(together, [work(label) for label in photos] * 3)


def test_executorch_bundles_with_other_thread_counts_live_side_by_side(
    bundle_path, photos, queries
):
    profiles = [edge_case.load(bundle_path, "executorch", n).adapt(photos) for n in (2, 1, 3)]
    for profile in profiles * 2:
        assert profile.predict(queries["red ball"]).label == "red ball"


def test_load_takes_the_first_engine_that_the_bundle_holds_and_can_run(bundle_path, tmp_path):
    formats = tuple(
        held for held in read_manifest(bundle_path).formats if held.engine != "executorch"
    )
    without = copy_bundle(bundle_path, tmp_path / "bundle", formats=formats)

    assert edge_case.load(bundle_path).engine == "executorch"
    assert edge_case.load(without).engine == "onnx"
    with pytest.raises(EngineUnavailable, match="no executorch model"):
        edge_case.load(without, "executorch")
    with pytest.raises(InvalidInput, match="executorch, onnx, coreml"):
        edge_case.load(without, "tflite")


def test_core_ml_runs_on_macos_and_says_so_elsewhere(bundle_path, photos, queries):
    if sys.platform == "darwin":
        profile = edge_case.load(bundle_path, "coreml").adapt(photos)
        assert profile.predict(queries["red ball"]).label == "red ball"
    else:
        with pytest.raises(EngineUnavailable, match="macOS"):
            edge_case.load(bundle_path, "coreml")
