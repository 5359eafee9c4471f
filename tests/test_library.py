"""A library is always the profile of exactly the photos that it holds."""

import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import edge_case
from edge_case import DamagedFile, InvalidInput, Library, UnsupportedVersion
from tests.support import as_another_model, edit_json, python, snapshot


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "library"


@pytest.fixture
def library(folder, bundle, photos):
    library = Library(folder, bundle)
    for label, members in photos.items():
        library.add(label, members)
    return library


def never(*_):
    pytest.fail("the library adapted again")


def test_empty_library_answers_unknown(folder, bundle, queries):
    library = Library(folder, bundle)
    result = library.predict(queries["red ball"])
    assert (result.label, result.known, result.scores, library.profile) == (None, False, {}, None)


def test_library_equals_adapting_on_its_photos_and_reopens_without_adapting(
    library, folder, bundle, profile, queries
):
    reopened = Library(folder, bundle, progress=never)
    assert library.profile.to_bytes() == reopened.profile.to_bytes() == profile.to_bytes()
    assert reopened.predict(queries["red ball"]).label == "red ball"


def test_add_appends(library, photos, queries):
    library.add("red ball", queries["red ball"])
    np.testing.assert_array_equal(
        library.photos("red ball"), [*photos["red ball"], queries["red ball"]]
    )


def test_removing_leaves_no_photos_and_no_influence(library, folder, bundle, photos):
    library.remove("red ball")
    library.remove_photo("blue square", 1)

    rest = {label: members for label, members in photos.items() if label != "red ball"}
    rest["blue square"] = photos["blue square"][::2]
    assert library.profile.to_bytes() == bundle.adapt(rest).to_bytes()
    assert len(list(folder.glob("*.ppm"))) == 8
    assert not any(b"red ball" in data for data in snapshot(folder).values())


def test_removing_the_last_photo_empties_the_library(folder, bundle, queries):
    library = Library(folder, bundle)
    library.add("one", [queries["red ball"]])
    library.remove_photo("one", 0)
    assert library.labels == Library(folder, bundle).labels == ()
    assert {path.name for path in folder.iterdir()} <= {
        ".lock",
        "library.json",
        "library.spare.json",
    }


def test_photo_that_two_objects_share_outlives_one_of_them(library, photos):
    library.add("twin", photos["red ball"])
    library.remove("red ball")
    np.testing.assert_array_equal(library.photos("twin"), photos["red ball"])


@pytest.mark.parametrize("label", ["../up", "a/b", "CON", "鍵 🔑", "line\nbreak", '"', "0" * 64])
def test_labels_are_data(library, folder, bundle, queries, label):
    library.rename("red ball", label)
    assert Library(folder, bundle).predict(queries["red ball"]).label == label
    assert list(folder.parent.iterdir()) == [folder]


def test_accents_match_however_they_are_typed(library, queries):
    library.rename("red ball", "caf\u00e9")
    library.add("cafe\u0301", [queries["red ball"]])
    assert library.profile.photo_counts["caf\u00e9"] == 4


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda library, photo: library.add("new", [photo, "missing.jpg"]), "missing.jpg"),
        (lambda library, photo: library.add("", [photo]), "blank"),
        (lambda library, _: library.add("new", []), "no photos"),
        (lambda library, _: library.remove("new"), "no object"),
        (lambda library, _: library.remove_photo("red ball", 3), "no photo 3"),
        (lambda library, _: library.rename("red ball", "blue square"), "already"),
    ],
)
def test_refused_edit_changes_nothing(library, folder, queries, edit, cause):
    files, profile = snapshot(folder), library.profile
    with pytest.raises(InvalidInput, match=cause):
        edit(library, queries["red ball"])
    assert snapshot(folder) == files
    assert library.profile is profile


def test_old_profile_serves_during_an_edit(library, folder, bundle, queries):
    answers = set()
    editing = Library(
        folder, bundle, progress=lambda *_: answers.add(editing.predict(queries["red ball"]).label)
    )
    editing.rename("red ball", "tomato")
    assert answers == {"red ball"}
    assert editing.predict(queries["red ball"]).label == "tomato"


def test_concurrent_edits_are_all_kept(folder, bundle, photos, profile):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda label: Library(folder, bundle).add(label, photos[label]), photos))
    assert Library(folder, bundle).profile.to_bytes() == profile.to_bytes()


def test_another_model_adapts_again_by_itself(library, folder, bundle_path, queries, tmp_path):
    other = edge_case.load(as_another_model(bundle_path, tmp_path / "other"), "onnx")
    assert Library(folder, other).predict(queries["red ball"]).label == "red ball"
    assert Library(folder, other, progress=never).labels == library.labels


def test_large_photos_are_stored_small(folder, bundle):
    library = Library(folder, bundle)
    library.add("large", [np.zeros((900, 1200, 3), np.uint8)])
    assert [photo.size for photo in library.photos("large")] == [(224, 224)]


def test_damaged_profile_is_made_again(library, folder, bundle, profile):
    next(folder.glob("*.profile")).write_bytes(b"torn")
    assert Library(folder, bundle).profile.to_bytes() == profile.to_bytes()


def test_damaged_photo_is_named_and_dropped_only_on_request(library, folder, bundle, queries):
    damaged = next(folder.glob("*.ppm"))
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"?")
    with pytest.raises(DamagedFile, match=damaged.name):
        library.add("new", [queries["red ball"]])
    assert sum(Library(folder, bundle, drop_damaged=True).profile.photo_counts.values()) == 11


@pytest.mark.parametrize(
    ("edit", "error"),
    [
        (lambda index: index["objects"].pop(), DamagedFile),
        (lambda index: index.update(format_version=3), UnsupportedVersion),
    ],
)
def test_unreadable_index_is_refused_and_no_photo_is_deleted(library, folder, bundle, edit, error):
    edit_json(folder / "library.json", edit)
    files = snapshot(folder)
    with pytest.raises(error):
        Library(folder, bundle)
    assert snapshot(folder) == files


def test_lost_index_deletes_no_photo(library, folder, bundle):
    (folder / "library.json").unlink()
    with pytest.raises(DamagedFile, match=r"library\.json"):
        library.remove("red ball")
    with pytest.raises(DamagedFile, match="recover=True"):
        Library(folder, bundle)
    assert len(list(folder.glob("*.ppm"))) == 12


KILLED_EDIT = """
import os, signal, sys, numpy, edge_case
folder, bundle, left = sys.argv[1], sys.argv[2], int(sys.argv[3])
def die_in_time(event, _):
    global left
    if event in ("os.rename", "os.remove") and (left := left - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
library = edge_case.Library(folder, edge_case.load(bundle, "onnx"))
sys.addaudithook(die_in_time)
library.add("new", [numpy.zeros((64, 64, 3), "uint8")])
"""


def test_kill_at_any_step_of_an_edit_leaves_the_old_library_or_the_new(
    library, folder, bundle, bundle_path, tmp_path
):
    outcomes = set()
    for steps in range(7):
        copy = shutil.copytree(folder, tmp_path / str(steps))
        python("-c", KILLED_EDIT, copy, bundle_path, steps, status=-signal.SIGKILL)
        photos = sum(Library(copy, bundle, progress=never).profile.photo_counts.values())
        assert len([path for path in copy.iterdir() if path.name != ".lock"]) == photos + 2
        outcomes.add(photos)
    assert outcomes == {12, 13}
