"""An edit runs the networks only for what is new, and ends where teaching at once would."""

import tempfile
from collections import Counter

import numpy as np
import pytest
from safetensors.numpy import load

import edge_case
from edge_case import Library, Region, pictures
from edge_case.runtime.adaptation import update
from edge_case.runtime.finding.details import details_of
from edge_case.runtime.finding.turns import TURNS
from edge_case.runtime.heads.vectors import unit
from edge_case.runtime.library import contents
from edge_case.runtime.library.library_store import Store
from edge_case.runtime.photos.photo import load_pixels, with_box
from tests.support import SIZE, snapshot

MANY = pictures.generate(7, SIZE, seed=3)
NEW = pictures.generate(6, SIZE, seed=4)["red ball"]
SAMPLED, NOT_SAMPLED = 0, 6


@pytest.fixture
def calls():
    return Counter()


@pytest.fixture
def counting(bundle_path, calls, monkeypatch):
    bundle = edge_case.load(bundle_path, "onnx", 1)
    run = bundle.graphs.engine.run
    monkeypatch.setattr(
        bundle.graphs.engine, "run", lambda *job: calls.update(job[:1]) or run(*job)
    )
    return bundle


@pytest.fixture
def large(folder, counting, calls):
    """Opened anew, so that it has only what was stored."""
    with (library := Library(folder, counting)).edit():
        for label, photos in MANY.items():
            library.add(label, photos)
    assert (calls["inference"], calls["cells"]) == (2 * 28 + 4 * 3 * TURNS, 28)
    calls.clear()
    return Library(folder, counting)


def fresh(library, bundle):
    return bundle.adapt({label: library.photos(label) for label in library.labels}, find=True)


def tensors(profile):
    return load(profile.to_bytes())


@pytest.mark.parametrize("size", ["library", "large"])
def test_rename_runs_no_network_and_reads_no_photo(size, request, folder, counting, calls, queries):
    request.getfixturevalue(size)
    library = Library(folder, counting)
    before, boxes = library.predict(queries["blue square"]), library.boxes("blue square")
    for path in folder.glob("*.jpg"):
        path.write_bytes(b"torn")
    calls.clear()
    library.rename("blue square", "zebra")
    assert not calls
    assert library.boxes("zebra") == boxes
    after = library.predict(queries["blue square"])
    assert (after.label, after.distance) == ("zebra", pytest.approx(before.distance, abs=1e-4))


def test_new_photo_costs_itself_and_its_peers_cells(large, calls):
    large.add("red ball", NEW[0])
    assert calls == {"inference": 2, "cells": 1 + 5}


def test_removing_a_photo_that_gave_nothing_runs_no_network(large, calls):
    large.remove_photo("red ball", NOT_SAMPLED)
    assert not calls


def test_removing_a_photo_that_gave_the_gammas_leaves_no_trace(large, bundle):
    large.add("yellow star", NEW[0])
    large.remove_photo("red ball", SAMPLED)
    assert large.profile.to_bytes() == fresh(large, bundle).to_bytes()


@pytest.mark.parametrize("fit", [True, False])
def test_gammas_are_checked_once_enough_has_changed(large, bundle, calls, monkeypatch, fit):
    monkeypatch.setattr(update, "CHECK_AFTER", 0.05)
    monkeypatch.setattr(update, "TOLERANCE", 9 if fit else 0)
    before = large.profile
    large.add("red ball", NEW[0])
    assert tensors(large.profile)["notes.drift"] == pytest.approx(1 / (4 * 8))
    assert not calls["context"]

    large.add("red ball", NEW[1])
    assert calls["context"] >= 12
    assert tensors(large.profile)["notes.drift"] == 0
    if fit:
        assert (calls["inference"], large.profile.gammas.tolist()) == (4, before.gammas.tolist())
    else:
        assert large.profile.to_bytes() == fresh(large, bundle).to_bytes()


def test_gammas_may_differ_more_where_a_sample_leaves_classes_out():
    assert list(map(update.tolerance, (1, 12, 24))) == pytest.approx([0.25, 0.25, 0.45])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_random_edits_keep_every_row_right(large, folder, bundle, seed):
    """Whichever gammas were kept, all else is what a fresh library has under them."""
    rng, pool = np.random.default_rng(seed), [*NEW, np.zeros_like(NEW[0])]
    for step in range(10):
        label, photo = rng.choice(large.labels).item(), pool[rng.integers(len(pool))]
        match rng.integers(4):
            case 0:
                large.add(label, photo)
            case 1:
                large.add(f"{step}", [photo, Region(NEW[0], (0, 0, 0.9, 0.7))])
            case 2:
                large.remove_photo(label, rng.integers(len(large.photos(label))))
            case 3:
                large.rename(label, f"{rng.random()}")
    ours, store = tensors(large.profile), Store(folder)
    frames = [
        photo for _, photo in contents.stored(bundle, store, store.read_index()).context.photos
    ]
    for at, photo in enumerate(frames):
        crop = load_pixels(Region(with_box(photo, None), ours["find.boxes"][at]), SIZE)
        cropped = details_of(bundle.graphs, crop, ours["find.gammas"])
        np.testing.assert_array_equal(ours["embeddings"][at], large.profile.embed(photo))
        np.testing.assert_array_equal(ours["find.details"][at], cropped)
    for index, centres in enumerate(np.split(ours["find.turned"], len(large.labels))):
        own = np.flatnonzero(ours["classes"] == index).tolist()
        shown = ([at for at in own if not ours["crop_notes.blank"][at]] or own)[:3]
        crops = [Region(with_box(frames[at], None), ours["find.boxes"][at]) for at in shown]
        for turn, centre in enumerate(centres, start=1):
            turned = (np.rot90(load_pixels(crop, SIZE), turn) for crop in crops)
            rows = [details_of(bundle.graphs, one, ours["find.gammas"]) for one in turned]
            np.testing.assert_allclose(centre, unit(sum(rows)), atol=1e-6)

    next(folder.glob("*.profile")).unlink()
    theirs = tensors(Library(folder, bundle).profile)
    for name in ("find.boxes", "find.prototypes", "notes.blank", "crop_notes.blank"):
        np.testing.assert_array_equal(ours[name], theirs[name])


@pytest.mark.parametrize("index", range(7))
def test_what_a_removed_photo_showed_changes_nothing(tmp_path, bundle, index):
    """It may have been in the sample, or have helped to place the box of a photo that was."""

    def profile_after(secret):
        with (library := Library(tempfile.mkdtemp(dir=tmp_path), bundle)).edit():
            for label, photos in MANY.items():
                own = label == "red ball"
                library.add(
                    label, [*photos[:index], secret, *photos[index:6]] if own else photos[:3]
                )
            library.ignore(NEW[1])
        library.remove_photo("red ball", index)
        return library.profile.to_bytes()

    assert profile_after(NEW[0]) == profile_after(np.roll(MANY["blue square"][6], SIZE // 3, 0))


def test_removed_object_is_in_no_file(large, folder, monkeypatch):
    monkeypatch.setattr(update, "CHECK_AFTER", 9)
    large.add("a secret", NEW)
    ours = tensors(large.profile)
    assert not ours["notes.sampled"][0]
    rows = [ours[name][0].tobytes() for name in ("embeddings", "find.details", "find.turned")]
    large.remove("a secret")
    assert not any(trace in data for data in snapshot(folder).values() for trace in rows)
    assert len(list(folder.glob("*.jpg"))) == 28
