"""Folders as people have them."""

import os

import pytest
from PIL import Image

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
    "notes.odt",
    "talk.pptx",
    "00001.m2ts",
    "0.CR3",
    "edit.psd",
    "Makefile",
    "a format.of-tomorrow",
    ".git/objects/0.png",
    ".venv/lib/icon.png",
    ".ipynb_checkpoints/0-checkpoint.png",
    ".Trash-1000/0.png",
    ".picasaoriginals/0.png",
    ".AppleDouble/0.png",
    ".@__thumb/0.png",
    ".trashed-1700000000-my photo.png",
    "._my photo.png",
    "System Volume Information/0.png",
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
    ("name", "make"),
    [
        ("IMG_1.JPG", lambda path: path.write_text("version https://git-lfs")),
        ("IMG_1.jpg", lambda path: path.symlink_to("gone")),
        ("IMG_1", lambda path: path.symlink_to("gone")),
        ("IMG_1.png", os.mkfifo),
        ("IMG_1.jxl", lambda path: path.write_bytes(b"\xff\x0a")),
        ("IMG_1.download", lambda path: path.write_bytes(b"\xff\xd8\xff")),
    ],
)
def test_unreadable_photo_is_named(bundle, photo_folder, name, make):
    make(photo_folder / "red ball" / name)
    with pytest.raises(InvalidInput, match=name):
        bundle.adapt(photo_folder)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM"])
def test_photo_counts_under_any_name_and_text_does_not(tmp_path, kind):
    photos = [tmp_path / name for name in (".22 round.jpg", "a", "b.jpg_large", "c.txt", "d 1.5")]
    for path in (*photos, tmp_path / "MVI_1.THM"):
        Image.new("RGB", (9, 9)).save(path, kind)
    (tmp_path / "car").write_text("BMW keys, in the drawer by the door")
    (tmp_path / "list").write_text("P1 buy milk")
    os.mkfifo(tmp_path / "pipe")
    assert folders.read_photos(tmp_path) == photos


@pytest.mark.parametrize(
    ("name", "tags"), [("a.NEF", {}), ("a.unheard-of", {254: 1}), ("a", {50706: b"\1\4\0\0"})]
)
def test_raw_files_preview_is_no_photo(profile, tmp_path, name, tags):
    Image.new("RGB", (160, 120)).save(tmp_path / name, "TIFF", tiffinfo=tags)
    with pytest.raises(InvalidInput, match=f"no photos but camera raw files, such as {name}"):
        folders.read_photos(tmp_path)
    with pytest.raises(InvalidInput, match="raw file"):
        profile.predict(tmp_path / name)
    Image.new("RGB", (9, 9)).save(tmp_path / "exported.dng", "JPEG")
    assert folders.read_photos(tmp_path) == [tmp_path / "exported.dng"]


def test_class_may_start_with_a_dot(tmp_path):
    labels = [".22 ammo", ".308", ".NET", ".thumb drive", "mug"]
    touch(tmp_path, *CLUTTER, *(f"{label}/1.jpg" for label in labels), ".308/.45 box/2.jpg")
    assert names(folders.read_classes(tmp_path)) == {label: ["1.jpg"] for label in labels} | {
        ".308": ["2.jpg", "1.jpg"]
    }
    assert list(folders.read_domains(tmp_path)[tmp_path.name]) == labels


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
