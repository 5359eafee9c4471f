"""Whatever happens to a library's files, it deletes no photo that it was not told to remove."""

import json

import numpy as np
import pytest

from edge_case import DamagedFile, InvalidInput, Library, UnsupportedVersion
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


@pytest.mark.parametrize("label", ["new", "Recovered"])
def test_restored_index_deletes_no_later_photo(library, folder, bundle, queries, label):
    backup = (folder / "library.json").read_bytes()
    library.add("new", [queries["red ball"]])
    (folder / "library.json").write_bytes(backup)
    if label == "Recovered":  # These replace the spare index, which knew the label.
        Library(folder, bundle, drop_damaged=True).remove("blue square")
    recovered = Library(folder, bundle, recover=True)
    np.testing.assert_array_equal(recovered.photos(label), as_stored([queries["red ball"]]))
    assert Library(folder, bundle).labels == recovered.labels


def test_users_own_files_stay(library, folder, bundle):
    names = [".x.partial", ".notes.pending", "notes.txt", "a" * 64 + ".ppm", "b" * 64 + ".profile"]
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
