"""`find`, its drawings and `eval --find`, run as a user runs them."""

import json
from pathlib import Path

import pytest
from PIL import Image, ImageColor

from edge_case import Box, Found, InvalidInput, pictures
from edge_case.cli import drawing
from edge_case.evaluation import Protocol
from edge_case.evaluation.boxes import read_boxes
from edge_case.evaluation.domains import Domain
from edge_case.evaluation.finding import Ask, Episode, score
from edge_case.evaluation.finding_trials import evaluate_finding, leaving_untaught
from tests.support import RELEASED, cli, snapshot, true_box, write_classes

ONNX = ("--engine", "onnx")
BOX = Box(0.25, 0.5, 0.75, 1)
PHOTOS = [Path("data/clé/a, b.jpg"), Path("data/mug/1.jpg")]


@pytest.mark.slow
def test_sample_things_are_found_in_the_sample_scene(small_path, tmp_path):
    cli("samples", tmp_path / "s")
    cli("adapt", small_path, tmp_path / "s/teach", "--find", "--out", tmp_path / "p")
    command = ("find", small_path, tmp_path / "p", tmp_path / "s/find")

    [result] = json.loads(cli(*command, "--json").stdout)
    table = cli(*command, "--draw", tmp_path / "drawn").stdout

    assert sorted(one["label"] for one in result["found"]) == list(pictures.generate(0, 0))
    assert all(one["label"] in table for one in result["found"])
    assert str(tmp_path / "drawn/desk.jpg") in table


@pytest.mark.slow
def test_drawing_replaces_nothing_and_bad_photos_are_named(bundle_path, finding_profile, tmp_path):
    finding_profile.save(tmp_path / "p")
    shades = {"a/x.jpg": 40, "a/x.png": 100, "b/x.jpg": 160, f"b/{'é' * 125}.jpg": 220}
    for name, shade in shades.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.new("L", (40, 30), shade).save(tmp_path / name)
    (tmp_path / "a/torn.jpg").write_bytes(b"\xff\xd8\xff")
    before, folders = snapshot(tmp_path), (tmp_path / "a", tmp_path / "b")
    command = ("find", bundle_path, tmp_path / "p", *folders, *ONNX)

    table = cli(*command, status=1)
    results = json.loads(cli(*command, "--draw", folders[0], "--json", status=1).stdout)

    assert table.stdout.count(" nothing ") == len(shades)
    assert "torn.jpg cannot be read" in table.stderr
    assert before.items() <= snapshot(tmp_path).items()
    drawn = [Image.open(result["drawing"]).getpixel((0, 0))[0] for result in results]
    assert drawn == pytest.approx(list(shades.values()), abs=2)


@pytest.mark.parametrize("size", [(800, 600), (1, 1), (4000, 1), (30, 600)])
def test_box_is_drawn_on_the_upright_photo_without_its_metadata(size, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", size[::-1]).save(tmp_path / "p.jpg", exif=exif, comment="private")

    path = drawing.draw_found(tmp_path / "p.jpg", [Found("鍵\n\x1b", 0.5, BOX)], tmp_path)

    picture = Image.open(path)
    assert (picture.width >= picture.height) == (size[0] >= size[1])
    assert not picture.getexif()
    assert b"private" not in path.read_bytes()
    if size == (800, 600):
        color = ImageColor.getrgb(drawing.COLORS[0])
        assert picture.getpixel((201, 450)) == pytest.approx(color, abs=60)
        assert picture.getpixel((400, 450)) == (0, 0, 0)


@pytest.mark.parametrize(
    ("label", "shown"),
    [
        ("Zoë's\nkeys", "2 Zoe's keys"),
        ("鍵", "2"),
        ("\x1b[2J", "2"),
        ("a" * 99, f"2 {'a' * 21}..."),
    ],
)
def test_caption_has_only_letters_that_the_font_can_draw(label, shown):
    assert drawing.caption(2, label) == shown


@pytest.mark.slow
def test_what_cannot_find_is_refused_once(bundle_path, profile, photo_folder, tmp_path):
    profile.save(tmp_path / "p")
    result = cli("find", bundle_path, tmp_path / "p", photo_folder, *ONNX, status=1)
    assert result.stderr.count("--find") == 1
    result = cli("eval", RELEASED / "bundle", photo_folder, "--find", *ONNX, status=1)
    assert "--no-find" in result.stderr


def test_score_counts_first_results_and_judges_only_their_boxes():
    answers = {
        "exact": [Found("a", 0.1, BOX)],
        "loose": [Found("a", 0.1, Box(0, 0.2, 1, 1))],
        "beside": [Found("a", 0.1, Box(0, 0, 0.2, 0.2))],
        "second": [Found("b", 0.1, BOX), Found("a", 0.2, BOX)],
        "nothing": [],
    }
    episode = Episode({}, [Ask("a", name, BOX) for name in answers], ["second", "nothing"])
    assert score(answers.get, episode) == pytest.approx(
        {"found": 3 / 5, "centred": 2 / 3, "overlapping": 1 / 3, "untaught": 1 / 2}
    )


@pytest.mark.parametrize(
    ("classes", "strangers", "way"), [(2, 10, 1), (10, 10, 7), (10, 0, 10), (40, 10, 10)]
)
def test_some_classes_stay_untaught(classes, strangers, way):
    domain = Domain("things", [PHOTOS] * classes)
    assert leaving_untaught(Protocol(strangers=strangers), domain).way == way


@pytest.mark.slow
def test_eval_finds_off_centre_things_and_judges_their_boxes(small_path, tmp_path):
    places, size = [(x, 0.5, 0.5) for x in (0.25, 0.4, 0.6, 0.75)], (320, 200)
    classes = {
        label: [pictures.scene({label: place}, size, seed) for seed, place in enumerate(places)]
        for label in pictures.generate(0, 0)
    }
    rows = [
        f"{label}/{number}.png,{','.join(map(str, true_box(place, size)))}"
        for label in classes
        for number, place in enumerate(places)
    ]
    (tmp_path / "boxes.csv").write_text("\n".join(["path,x0,y0,x1,y1", *rows]))
    data = write_classes(tmp_path / "things", classes)
    command = ("eval", small_path, data, "--find", "--episodes", 2)

    result = json.loads(cli(*command, "--boxes", tmp_path / "boxes.csv", "--json").stdout)

    row = result["domains"]["things"]
    assert (row["way"], row["shot"], row["queries"]) == (3, 3, 1)
    for figures in (row["adapted"], row["frozen"]):
        assert figures["found"] == figures["centred"] == {"mean": 100, "ci95": 0}
        assert "untaught" in figures


def test_eval_is_seeded_and_its_frozen_column_is_strength_zero(bundle, photo_folder):
    protocol = Protocol(episodes=2)
    usual, frozen = (
        evaluate_finding(bundle, photo_folder, protocol, strength=strength).domains["photos"]
        for strength in (None, 0)
    )
    assert usual.frozen == frozen.frozen == frozen.adapted
    assert frozen.gain.mean == 0


@pytest.mark.slow
def test_eval_prints_box_figures_only_with_boxes(bundle_path, photo_folder):
    command = ("eval", bundle_path, photo_folder, "--episodes", 1, *ONNX)
    table = cli(*command, "--find").stdout
    assert "Untaught accepted" in table
    assert "Box" not in table
    assert "needs --find" in cli(*command, "--boxes", "b.csv", status=1).stderr


@pytest.mark.parametrize(
    "text",
    [
        'path,x0,y0,x1,y1\n"clé/a, b.jpg",0.25,0.5,0.75,1\n',
        "\ufeffPath;X0;Y0;X1;Y1\r\nclé\\a, b.jpg;0,25;0,5;0,75;1\r\n;;;;\r\n",
        "My boxes\n\nnote\tx0\tx1\ty0\ty1\tpath\nok\t.25\t.75\t.5\t1\t./cle\u0301/a, b.jpg",
    ],
)
def test_boxes_as_people_save_them(text, tmp_path):
    (tmp_path / "b.csv").write_bytes(text.encode())
    assert read_boxes(tmp_path / "b.csv", Path("data"), PHOTOS) == {PHOTOS[0]: BOX}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (b"mug/2.jpg,0,0,1,1", "line 2: 'mug/2.jpg' is not a photo in data"),
        (b"mug/1.jpg,10,20,300,400", "line 2: .* not in pixels"),
        (b"mug/1.jpg,0,0,1", "line 2: A box is four numbers"),
        (b"mug/1.jpg,0,0,1,1\nmug/1.jpg,0,0,1,0.5", "line 3: .* another box"),
        (b"cl\xe9/1.jpg,0,0,1,1", "not UTF-8"),
        (b"", "no boxes"),
    ],
)
def test_bad_boxes_are_refused_with_their_line(rows, cause, tmp_path):
    (tmp_path / "b.csv").write_bytes(b"path,x0,y0,x1,y1\n" + rows)
    with pytest.raises(InvalidInput, match=cause):
        read_boxes(tmp_path / "b.csv", Path("data"), PHOTOS)
