"""Folders as people have them."""

import os

import pytest

from edge_case import InvalidInput, StorageError
from edge_case.runtime.photos import folders

CLUTTER = [
    ".DS_Store",
    "._0.png",
    "Thumbs.db",
    "desktop.ini",
    "__MACOSX/._0.png",
    "@eaDir/0.png/SYNOPHOTO_THUMB_M.jpg",
    ".thumbnails/0.png",
    "0.png.json",
    "0.png:Zone.Identifier",
    "0.XMP",
    "0.AAE",
    "0.MOV",
    "clip.mp4",
    "notes.txt",
    "README",
]


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def names(classes):
    return {label: [path.name for path in paths] for label, paths in classes.items()}


def test_clutter_changes_nothing(bundle, profile, photo_folder):
    touch(photo_folder, *CLUTTER)
    touch(photo_folder / "red ball", *CLUTTER)
    assert bundle.adapt(photo_folder).to_bytes() == profile.to_bytes()


def test_subfolders_and_links_are_followed_and_loops_end(tmp_path):
    touch(tmp_path, "photos/keys/b.jpg", "photos/keys/a/c.jpg", "elsewhere/d.jpg")
    (tmp_path / "photos/mug").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "photos/keys/e.jpg").symlink_to(tmp_path / "elsewhere/d.jpg")
    (tmp_path / "photos/keys/a/loop").symlink_to(tmp_path / "photos/keys")
    (tmp_path / "photos/keys/up").symlink_to(tmp_path / "photos")

    assert names(folders.read_classes(tmp_path / "photos")) == {
        "keys": ["c.jpg", "b.jpg", "e.jpg"],
        "mug": ["d.jpg"],
    }


def test_labels_keep_their_script_and_accents_from_a_mac_are_composed(tmp_path):
    touch(tmp_path, "cafe\u0301 cre\u0300me/1.jpg", "鍵/1.jpg", "v1.txt/1.jpg", "license/1.jpg")
    assert list(folders.read_classes(tmp_path)) == ["café crème", "license", "v1.txt", "鍵"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([".DS_Store"], "is empty"),
        (["keys/1.jpg", "mug/clip.mov"], "mug has no photos"),
        (["keys/1.jpg", "stray.jpg"], "stray.jpg is in no class"),
    ],
)
def test_nothing_is_dropped_silently(tmp_path, files, cause):
    with pytest.raises(InvalidInput, match=cause):
        folders.read_classes(touch(tmp_path, *files))


@pytest.mark.parametrize(
    "make", [lambda path: path.write_text("RAW"), lambda path: path.symlink_to("gone"), os.mkfifo]
)
def test_unreadable_photo_is_named(bundle, photo_folder, make):
    make(photo_folder / "red ball/IMG_1.CR3")
    with pytest.raises(InvalidInput, match=r"IMG_1\.CR3"):
        bundle.adapt(photo_folder)


def test_missing_folder_is_named(tmp_path):
    with pytest.raises(StorageError, match="nowhere"):
        folders.read_classes(tmp_path / "nowhere")


def test_data_is_a_folder_of_domains_or_is_one(tmp_path):
    touch(tmp_path, "food/fig/1.jpg", "food/pea/more/1.jpg", "tools/saw/1.jpg", "tools/README")
    assert {name: list(classes) for name, classes in folders.read_domains(tmp_path).items()} == {
        "food": ["fig", "pea"],
        "tools": ["saw"],
    }
    assert list(folders.read_domains(tmp_path / "food")) == ["food"]


def test_stray_photo_in_a_domain_does_not_turn_domains_into_classes(tmp_path):
    touch(tmp_path, "food/fig/1.jpg", "food/pea/1.jpg", "food/stray.jpg")
    touch(tmp_path, "tools/saw/1.jpg", "tools/awl/1.jpg")
    with pytest.raises(InvalidInput, match=r"stray\.jpg is in no class"):
        folders.read_domains(tmp_path)
