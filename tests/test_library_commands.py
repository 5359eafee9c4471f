"""`edge-case library`, and the other commands when they are given a library."""

import json

import numpy as np
import pytest
from PIL import Image, ImageColor

from edge_case import DamagedFile, EdgeCaseError, InvalidInput, Library, Region
from edge_case.cli import app, drawing, lessons, sheet
from edge_case.runtime.library.lesson import AdviceCode
from tests.support import cli, snapshot

ONNX = ("--engine", "onnx")


@pytest.fixture
def run(bundle_path, capsys, tmp_path, monkeypatch):
    """Run a command in this process, with the bundle, and give its JSON."""
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments):
        words = (command, bundle_path, *arguments, *ONNX, "--json")
        app(list(map(str, words)), standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def library(bundle, photos, tmp_path):
    library = Library(tmp_path / "things", bundle)
    with library.edit():
        for label in ("red ball", "yellow star"):
            library.add(label, photos[label])
    return library


def test_edits(run, bundle_path, photo_folder, tmp_path):
    ball, star = photo_folder / "red ball", photo_folder / "yellow star"
    for arguments, counts in (
        (("add", "ball", ball), {"ball": 3}),
        (("add", "鍵", star / "0.png", star), {"ball": 3, "鍵": 4}),
        (("rename", "ball", "my ball"), {"my ball": 3, "鍵": 4}),
        (("remove", "鍵", "--photo", 0), {"my ball": 3, "鍵": 3}),
        (("remove", "my ball"), {"鍵": 3}),
    ):
        assert run("library", "things", *arguments)["photos"] == counts
    command = ("library", bundle_path, tmp_path / "things")
    assert cli(*command, "list", *ONNX).stdout.split()[-2:] == ["鍵", "3"]
    assert "no objects" in cli(*command, "remove", "鍵", *ONNX).stdout
    with pytest.raises(InvalidInput, match="no objects"):
        run("predict", "things", ball)


def test_ignore_refuses_a_photo_until_it_is_undone(run, library, queries):
    Image.fromarray(queries["red ball"]).save("other.png")
    for edit, ignored in ((("ignore", "other.png"), 1), (("unignore",), 0)):
        run("library", "things", *edit)
        assert run("library", "things", "list")["ignored"] == ignored
        assert run("predict", "things", "other.png")[0]["known"] == (not ignored)


def test_advice_names_the_photo_and_its_index(run, library, bundle_path):
    Image.new("RGB", (300, 300)).save("night.png")
    text = cli("library", bundle_path, "things", "add", "red ball", "night.png", *ONNX).stdout
    lesson = run("library", "things", "add", "red ball", "night.png")["lesson"]

    assert "blank or too dark: #3 (night.png)" in text
    assert (lesson["first"], lesson["advice"][0]["code"]) == (4, "dark")
    assert lessons.WORDS.keys() == set(AdviceCode)


def test_animated_image_is_added_as_a_clip(run, photos):
    first, *others = map(Image.fromarray, photos["red ball"])
    first.save("clip.gif", append_images=others)
    assert run("library", "things", "add", "ball", "clip.gif")["lesson"]["seen"] == 3


def test_add_with_a_bad_photo_adds_nothing(run, library, photo_folder):
    (photo_folder / "blue square/torn.jpg").write_bytes(b"\xff\xd8\xff")
    with pytest.raises(InvalidInput, match=r"torn\.jpg"):
        run("library", "things", "add", "square", photo_folder / "blue square")
    assert library.labels == ("red ball", "yellow star")


def test_commands_answer_from_a_library_as_from_its_profile(run, library, photo_folder):
    library.profile.save("p")
    for command in (("predict", photo_folder), ("find", photo_folder), ("inspect",)):
        name, *rest = command
        assert run(name, "things", *rest) == run(name, "p", *rest)
    assert run("inspect", "things")["profile"]["can_find"]


@pytest.mark.parametrize(
    "command",
    ["library list", "library remove a", "library rename a b", "library recover", "inspect"]
    + [f"{name} photos" for name in ("predict", "find", "library ignore")],
)
def test_only_add_makes_a_library(run, command, photo_folder, tmp_path):
    (tmp_path / "empty").mkdir()
    name, *rest = command.split()
    before = set(tmp_path.rglob("*"))
    for folder in ("typo", "empty", photo_folder):
        with pytest.raises(EdgeCaseError, match=r"typo|no library|not a library"):
            run(name, folder, *rest)
    assert set(tmp_path.rglob("*")) == before


def test_recover_is_named_and_goes_on_after_damage(run, library, tmp_path):
    (tmp_path / "things/library.json").unlink()
    next((tmp_path / "things").glob("*.jpg")).write_bytes(b"torn")
    with pytest.raises(DamagedFile, match="edge-case library BUNDLE FOLDER recover"):
        run("library", "things", "list")

    counts = run("library", "things", "recover")["photos"]

    assert (list(counts), sum(counts.values())) == (["red ball", "yellow star"], 5)
    assert run("library", "things", "list")["photos"] == counts


def test_sheet_has_every_photo_with_its_box(bundle, tmp_path):
    library, shades = Library(tmp_path / "things", bundle), range(20, 160, 20)
    frames = [Image.new("RGB", (100, 100), (shade,) * 3) for shade in shades]
    library.add("鍵", [Region(frame, (0.5, 0.5, 1, 1)) for frame in frames])

    pixels = np.asarray(sheet.draw_sheet(library))

    assert all((pixels == shade).all(2).sum() > 0.9 * sheet._TILE**2 for shade in shades)
    first = pixels[sheet._GAP :, sheet._GAP :][: sheet._TILE, : sheet._TILE]
    drawn = np.argwhere((first == ImageColor.getrgb(drawing.COLORS[0])).all(2)) / sheet._TILE
    assert [*drawn.min(0), *drawn.max(0)] == pytest.approx([0.5, 0.5, 1, 1], abs=0.01)


def test_sheet_replaces_only_a_sheet_and_needs_a_library(run, library, photo_folder, tmp_path):
    for _ in range(2):
        run("inspect", "things", "--sheet", "sheet.png")
    assert Image.open("sheet.png").width > 1000
    library.profile.save("p")
    before = snapshot(tmp_path)
    for taught, target, cause in (
        ("things", photo_folder / "red ball/0.png", "left alone"),
        ("p", "other.png", "needs a library"),
    ):
        with pytest.raises(InvalidInput, match=cause):
            run("inspect", taught, "--sheet", target)
    assert snapshot(tmp_path) == before
