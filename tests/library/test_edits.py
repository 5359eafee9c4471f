"""A library is always the profile of exactly the photos that it holds."""

import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageSequence

import edge_case
from edge_case import InvalidInput, Library
from tests.library.conftest import as_stored, never
from tests.support import as_another_model, snapshot


def test_empty_library_answers_unknown(folder, bundle, queries):
    library = Library(folder, bundle)
    result = library.predict(queries["red ball"])
    assert (result.label, result.known, result.scores, library.profile) == (None, False, {}, None)


def test_library_equals_adapting_on_its_photos_and_reopens_without_adapting(
    library, folder, bundle, stored_profile, queries
):
    reopened = Library(folder, bundle, progress=never)
    assert library.profile.to_bytes() == reopened.profile.to_bytes() == stored_profile.to_bytes()
    assert reopened.predict(queries["red ball"]).label == "red ball"


def test_add_appends(library, photos, queries):
    library.add("red ball", queries["red ball"])
    np.testing.assert_array_equal(
        library.photos("red ball"), as_stored([*photos["red ball"], queries["red ball"]])
    )


def test_removing_leaves_no_photos_and_no_influence(library, folder, bundle, stored):
    library.remove("red ball")
    library.remove_photo("blue square", 1)

    rest = {label: members for label, members in stored.items() if label != "red ball"}
    rest["blue square"] = stored["blue square"][::2]
    assert library.profile.to_bytes() == bundle.adapt(rest, find=True).to_bytes()
    assert len(list(folder.glob("*.jpg"))) == 8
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
    np.testing.assert_array_equal(library.photos("twin"), as_stored(photos["red ball"]))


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
    with editing.edit():
        editing.rename("red ball", "tomato")
        editing.remove("blue square")
    assert answers == {"red ball"}
    assert editing.predict(queries["red ball"]).label == "tomato"


def test_concurrent_edits_are_all_kept(folder, bundle, photos, stored_profile):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda label: Library(folder, bundle).add(label, photos[label]), photos))
    assert Library(folder, bundle).profile.to_bytes() == stored_profile.to_bytes()


def test_another_model_adapts_again_by_itself(library, folder, bundle_path, queries, tmp_path):
    other = edge_case.load(as_another_model(bundle_path, tmp_path / "other"), "onnx")
    assert Library(folder, other).predict(queries["red ball"]).label == "red ball"
    assert Library(folder, other, progress=never).labels == library.labels


def test_reused_buffer_gives_each_frame(folder, bundle, photos):
    def camera():
        buffer = np.empty_like(photos["red ball"][0])
        for frame in photos["red ball"]:
            buffer[:] = frame
            yield buffer

    library = Library(folder, bundle)
    library.add("ball", camera())
    np.testing.assert_array_equal(library.photos("ball"), as_stored(photos["red ball"]))


def test_image_sequence_gives_each_frame(folder, bundle, photos, tmp_path):
    first, *rest = map(Image.fromarray, photos["red ball"])
    first.save(tmp_path / "frames.tiff", save_all=True, append_images=rest)
    library = Library(folder, bundle)
    with Image.open(tmp_path / "frames.tiff") as frames:
        library.add("ball", ImageSequence.Iterator(frames))
    np.testing.assert_array_equal(library.photos("ball"), as_stored(photos["red ball"]))


def test_frames_are_not_held(folder, bundle):
    frames = []

    def camera():
        for shade in range(0, 50, 10):
            assert sum(frame() is not None for frame in frames) <= 1
            frames.append(weakref.ref(frame := np.full((300, 400, 3), shade, np.uint8)))
            yield frame

    Library(folder, bundle).add("grey", camera())
    assert len(list(folder.glob("*.jpg"))) == 5


def test_error_of_the_callers_iterator_comes_back_as_it_is(library, folder, queries):
    def camera():
        yield queries["red ball"]
        raise BrokenPipeError

    files = snapshot(folder)
    with pytest.raises(BrokenPipeError):
        library.add("new", camera())
    assert snapshot(folder) == files


def test_progress_callback_sees_the_last_commit_and_cannot_edit(library, folder, bundle, photos):
    seen = []

    def progress(*_):
        seen.append(len(editing.photos("red ball")))
        with pytest.raises(InvalidInput, match="progress callback"):
            library.remove("blue square")

    editing = Library(folder, bundle, progress=progress)
    editing.remove_photo("red ball", 0)
    assert set(seen) == {3}
    assert library.profile.photo_counts == dict.fromkeys(photos, 3) | {"red ball": 2}


@pytest.mark.parametrize("identity", ["same", "other"])
def test_second_library_follows_the_first(
    library, folder, bundle_path, queries, tmp_path, identity
):
    path = bundle_path if identity == "same" else as_another_model(bundle_path, tmp_path / "other")
    second = Library(folder, edge_case.load(path, "onnx", 1))
    library.remove("red ball")
    files = snapshot(folder)
    assert "red ball" not in second.predict(queries["red ball"]).scores
    assert second.labels == library.labels
    assert snapshot(folder) == files


def test_readers_never_fail_beside_edits(library, folder, bundle, queries):
    def edit():
        for _ in range(4):
            library.add("red ball", queries["red ball"])
            library.remove_photo("red ball", 3)

    reader = Library(folder, bundle)
    with ThreadPoolExecutor(1) as pool:
        editing = pool.submit(edit)
        while not editing.done():
            assert len(reader.photos("red ball")) in (3, 4)
        editing.result()
    assert reader.profile.to_bytes() == library.profile.to_bytes()


def test_files_are_private_in_a_folder_that_is_not(folder, bundle, photos):
    def progress(*_):
        assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}

    umask = os.umask(0)
    try:
        folder.mkdir()
        Library(folder, bundle, progress=progress).add("ball", photos["red ball"])
    finally:
        os.umask(umask)
    progress()


def test_folder_of_other_files_is_left_alone(photo_folder, bundle):
    files = snapshot(photo_folder)
    with pytest.raises(InvalidInput, match="not a library"):
        Library(photo_folder, bundle, recover=True)
    assert snapshot(photo_folder) == files
