"""Whatever happens to a library's files, it deletes no photo that it was not told to remove."""

import json
from contextlib import suppress

import numpy as np
import pytest

from edge_case import DamagedFile, InvalidInput, Library, UnsupportedVersion
from edge_case.runtime.library.library_store import Store
from tests.library.conftest import as_stored
from tests.support import edit_json, snapshot


def paths_of(folder, label):
    objects = json.loads((folder / "library.json").read_text())["objects"]
    [photos] = [taught["photos"] for taught in objects if taught["label"] == label]
    return [folder / photo["file"] for photo in photos]


def test_damaged_profile_is_made_again(library, folder, bundle, stored_profile):
    [path] = folder.glob("*.profile")
    path.write_bytes(b"torn")
    assert (
        Library(folder, bundle).profile.to_bytes() == path.read_bytes() == stored_profile.to_bytes()
    )


def test_damaged_photo_is_named_and_dropped_only_on_request(library, folder, bundle):
    damaged = paths_of(folder, "red ball")[0]
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"?")
    with pytest.raises(DamagedFile, match=damaged.name):
        library.remove("blue square")
    assert sum(Library(folder, bundle, drop_damaged=True).profile.photo_counts.values()) == 11
    assert damaged.exists()


def test_damaged_photo_can_be_removed(library, folder):
    damaged = paths_of(folder, "red ball")[1]
    damaged.write_bytes(b"torn")
    library.remove_photo("red ball", 1)
    assert not damaged.exists()


@pytest.mark.parametrize("by", ["opening", "an edit"])
def test_photos_still_being_copied_in_come_back(library, folder, bundle, stored_profile, by):
    late = {path: path.read_bytes() for path in paths_of(folder, "red ball")}
    half = paths_of(folder, "blue square")[0]
    for path in late:
        path.unlink()
    late[half] = half.read_bytes()
    half.write_bytes(late[half][:99])

    early = Library(folder, bundle, drop_damaged=True)
    assert "red ball" not in early.labels
    assert len(early.photos("blue square")) == 2
    assert half.read_bytes() == late[half][:99]

    for path, data in late.items():
        path.write_bytes(data)
    Library(folder, bundle) if by == "opening" else early.rename("red ball", "red ball")
    assert early.profile.to_bytes() == stored_profile.to_bytes()


def test_indices_count_only_the_photos_that_were_shown(library, folder, bundle, stored):
    first = paths_of(folder, "red ball")[0]
    data = first.read_bytes()
    first.unlink()
    library = Library(folder, bundle, drop_damaged=True)
    first.write_bytes(data)
    library.remove_photo("red ball", 0)
    np.testing.assert_array_equal(library.photos("red ball"), stored["red ball"][::2])


def test_set_aside_photos_go_with_their_object(library, folder, bundle):
    balls, squares = paths_of(folder, "red ball"), paths_of(folder, "blue square")
    for path in (*balls, *squares[:2]):
        path.write_bytes(b"torn")
    library = Library(folder, bundle, drop_damaged=True)
    with pytest.raises(InvalidInput, match="no object"):
        library.photos("red ball")
    library.remove("red ball")
    library.remove_photo("blue square", 0)
    assert not any(path.exists() for path in (*balls, *squares))


def traces(folder, label):
    return [path.name for path, data in snapshot(folder).items() if label.encode() in data]


@pytest.fixture
def restored(library, folder, queries):
    """The index is from before "new" and the last photo of "red ball"."""
    backup = (folder / "library.json").read_bytes()
    with library.edit():
        library.add("new", [queries["blue square"]])
        library.add("red ball", [queries["red ball"]])
    (folder / "library.json").write_bytes(backup)


@pytest.mark.parametrize("then", ["nothing", "edits", "edits, and the index is lost"])
def test_photos_later_than_a_restored_index_keep_their_labels(
    restored, folder, bundle, stored, queries, then
):
    label = "red ball" if then == "nothing" else "toy"
    if then != "nothing":
        library = Library(folder, bundle)
        library.rename("red ball", label)
        library.remove_photo("blue square", 0)
    if "lost" in then:
        (folder / "library.json").unlink()
    recovered = Library(folder, bundle, recover=True)
    np.testing.assert_array_equal(recovered.photos("new"), as_stored([queries["blue square"]]))
    np.testing.assert_array_equal(
        recovered.photos(label), stored["red ball"] + as_stored([queries["red ball"]])
    )
    assert Library(folder, bundle).labels == recovered.labels


class Killed(BaseException):
    pass


@pytest.mark.parametrize("killed_at", [0, 1, 2, None])
def test_removal_after_a_restore_forgets_only_its_own_label(
    restored, folder, bundle, queries, monkeypatch, killed_at
):
    library, replace, done = Library(folder, bundle), Store._replace, []
    (folder / "library.damaged.json").write_text("red ball")

    def replace_until_killed(store, name, data):
        if len(done) == killed_at:
            raise Killed
        replace(store, name, data)
        done.append(name)

    with monkeypatch.context() as patch, suppress(Killed):
        patch.setattr(Store, "_replace", replace_until_killed)
        library.remove("red ball")
    assert bool(traces(folder, "red ball")) == ("library.json" not in done)
    recovered = Library(folder, bundle, recover=True)
    np.testing.assert_array_equal(recovered.photos("new"), as_stored([queries["blue square"]]))


def test_ordinary_edit_does_not_read_the_spare(library, folder):
    edit_json(folder / "library.spare.json", lambda index: index.update(format_version=3))
    library.remove("red ball")
    assert (folder / "library.spare.json").read_bytes() == (folder / "library.json").read_bytes()


def test_users_own_files_stay(library, folder, bundle):
    names = [".x.partial", ".notes.pending", "notes.txt", "a" * 64 + ".ppm", "my.profile"]
    for name in names:
        (folder / name).write_text("mine")
    library = Library(folder, bundle, drop_damaged=True, recover=True)
    for label in library.labels:
        library.remove(label)
    assert all((folder / name).read_text() == "mine" for name in names)


DAMAGES = {
    "lost": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "edited": lambda path: edit_json(path, lambda index: index["objects"].pop()),
    "spaced": lambda path: path.write_text(path.read_text().replace("red ball", "redb all")),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_unreadable_index_is_refused_until_it_is_recovered(
    library, folder, bundle, stored_profile, damage
):
    photo = next(folder.glob("*.jpg"))
    photo.rename(folder / f".{photo.name}.pending")
    DAMAGES[damage](folder / "library.json")
    files = snapshot(folder)
    for use in (lambda: Library(folder, bundle), lambda: library.remove("red ball")):
        with pytest.raises(DamagedFile, match=r"library\.json .*recover=True"):
            use()
    assert snapshot(folder) == files

    Library(folder, bundle, recover=True)
    assert library.profile.to_bytes() == stored_profile.to_bytes()
    assert snapshot(folder).get(folder / "library.damaged.json") == files.get(
        folder / "library.json"
    )


def test_photos_are_recovered_without_any_index(library, folder, bundle, stored):
    photo = next(folder.glob("*.jpg"))
    photo.rename(folder / f".{photo.name}.pending")
    for path in folder.glob("*.json"):
        path.unlink()
    recovered = Library(folder, bundle, recover=True).photos("Recovered")
    taught = [photo for some in stored.values() for photo in some]
    assert sorted(one.tobytes() for one in recovered) == sorted(one.tobytes() for one in taught)


@pytest.mark.parametrize("recover", [False, True])
def test_later_version_is_not_damage(library, folder, bundle, recover):
    edit_json(folder / "library.json", lambda index: index.update(format_version=3))
    files = snapshot(folder)
    with pytest.raises(UnsupportedVersion):
        Library(folder, bundle, recover=recover)
    assert snapshot(folder) == files


def test_index_survives_windows_line_ends_and_reindenting(library, folder, bundle):
    library.rename("red ball", 'a \\" b \\')
    path = folder / "library.json"
    path.write_text(json.dumps(json.loads(path.read_text()), indent="\t"), newline="\r\n")
    assert 'a \\" b \\' in Library(folder, bundle).labels
