"""The commands, run as a user runs them."""

import json

import numpy as np
import pytest
from PIL import Image

from edge_case import InvalidInput
from edge_case.cli.plots import draw_gammas
from edge_case.cli.recipes import read_recipe
from edge_case.export import ExportRecipe
from tests.support import cli, python, write_classes

ONNX = ("--engine", "onnx")


def test_samples_adapt_predict(request, tmp_path):
    bundle_path = request.getfixturevalue(
        "bundle_path" if request.config.option.quick else "small_path"
    )
    cli("samples", tmp_path / "s")
    cli("adapt", bundle_path, tmp_path / "s/teach", "--out", tmp_path / "p", *ONNX)
    table = cli("predict", bundle_path, tmp_path / "p", tmp_path / "s/ask", *ONNX).stdout
    results = cli(
        "predict", bundle_path, tmp_path / "p", tmp_path / "s/ask", "--json", *ONNX
    ).stdout

    known = [result for result in json.loads(results) if result["known"]]
    assert [result["image"] for result in known] == [
        str(tmp_path / f"s/ask/{label}.png") for label in known[0]["scores"]
    ]
    assert all(result["image"].endswith(f"{result['label']}.png") for result in known)
    assert [line for line in table.splitlines() if "unknown" in line and "something else" in line]


@pytest.mark.slow
def test_inspect_describes_a_bundle_and_a_profile(bundle_path, profile, tmp_path):
    profile.save(tmp_path / "p")
    text = cli("inspect", bundle_path, tmp_path / "p", "--plot", tmp_path / "gammas.png").stdout
    document = json.loads(cli("inspect", bundle_path, tmp_path / "p", "--json").stdout)

    assert "left out: nothing" in text
    assert "yellow star" in text
    assert [row["photos"] for row in document["profile"]["classes"]] == [3] * 4
    assert document["profile"]["gammas"]["stem"]["max"] == profile.gammas[:16].max()
    with Image.open(tmp_path / "gammas.png") as plot:
        colours = np.asarray(plot.convert("RGB"), int)
    # Axes and text are grey, so what has a colour is data: medians above, and channels below.
    above, below = np.array_split(np.ptp(colours, axis=2) > 100, 2)
    assert min(above.sum(), below.sum()) > 100


def test_plot_shows_every_gamma_under_its_site():
    sites = {"stem": np.array([0.5, 0.75, 2]), "late": np.array([1, 1.25, 1.5, 1.75, 1.875])}

    boxes, channels = draw_gammas(sites).axes

    assert [label.get_text() for label in channels.get_xticklabels()] == list(sites)
    for depth, (gammas, dots) in enumerate(zip(sites.values(), channels.lines[:2], strict=True)):
        assert dots.get_ydata().tolist() == gammas.tolist()
        assert dots.get_xdata().mean() == pytest.approx(depth)
        assert [np.median(gammas)] * 2 in [list(line.get_ydata()) for line in boxes.lines]


@pytest.mark.slow
def test_predict_answers_for_the_good_photos_and_names_the_bad(
    bundle_path, profile, photo_folder, tmp_path
):
    profile.save(tmp_path / "p")
    (photo_folder / "red ball/0-torn.jpg").write_bytes(b"\xff\xd8\xff")
    (tmp_path / "empty").mkdir()
    images = (tmp_path / ("long" * 75), tmp_path / "empty", photo_folder / "red ball")
    command = ("predict", bundle_path, tmp_path / "p", *images, *ONNX)

    table, document = cli(*command, status=1), cli(*command, "--json", status=1)

    assert [result["label"] for result in json.loads(document.stdout)] == ["red ball"] * 3
    assert table.stdout.count(".png") == 3
    assert table.stderr == document.stderr
    for line, name in zip(table.stderr.splitlines(), ("empty", "longlong", "0-torn"), strict=True):
        assert name in line


@pytest.mark.slow
def test_labels_stay_text(bundle_path, photos, tmp_path):
    labels = ["[bold]keys :key:", "\x1b[2Jwiped", "鍵 clé"]
    folder = write_classes(tmp_path / "photos", dict(zip(labels, photos.values(), strict=False)))

    table = cli("adapt", bundle_path, folder, "--out", tmp_path / "p", *ONNX).stdout
    [result] = json.loads(
        cli(
            "predict", bundle_path, tmp_path / "p", folder / labels[1] / "0.png", "--json", *ONNX
        ).stdout
    )

    assert all(shown in table for shown in (labels[0], r"\x1b[2Jwiped", labels[2]))
    assert result["label"] == labels[1]


def test_refusal_is_a_message_without_a_traceback(bundle_path, photo_folder, tmp_path):
    (photo_folder / "red ball/torn.jpg").write_bytes(b"\xff\xd8\xff")
    result = cli("adapt", bundle_path, photo_folder, "--out", tmp_path / "p", *ONNX, status=1)
    assert "torn.jpg cannot be read" in result.stderr
    assert not (tmp_path / "p").exists()


def test_help_and_the_onnx_runtime_load_no_torch(bundle_path, photo_folder):
    script = (
        "import sys, edge_case.cli as cli, edge_case;"
        "cli.app(['export', '--help'], standalone_mode=False);"
        "edge_case.load(sys.argv[1], 'onnx').adapt(sys.argv[2]);"
        "print('torch' in sys.modules)"
    )
    assert python("-c", script, bundle_path, photo_folder).stdout.split()[-1] == "False"


def test_onnx_runtime_keeps_no_telemetry(bundle_path, photo_folder, tmp_path, monkeypatch):
    """With its telemetry on, it stores a device identifier and a queue of events under HOME."""
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    cli("adapt", bundle_path, photo_folder, "--out", tmp_path / "p", *ONNX)
    assert list(home.iterdir()) == []


def test_recipe_saved_on_windows_is_read_and_options_override_it(tmp_path):
    (tmp_path / "r.toml").write_bytes(b'\xef\xbb\xbfto = ["coreml"]\r\nios = 18\r\nsize = 96\r\n')
    recipe = read_recipe(tmp_path / "r.toml", ExportRecipe(), size=128, precision=None)
    assert recipe == ExportRecipe(to=("coreml",), ios=18, size=128)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"precison = 'fp16'", "precison: unknown key.*precision"),
        (b"size = 5", "size: .* 32"),
        (b"to = ['tflite']", r"'executorch', 'onnx' or 'coreml'\. A recipe"),
        (b"size: 96", "line 1"),
        ("size = 96".encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_recipe_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "r.toml").write_bytes(content)
    with pytest.raises(InvalidInput, match=cause):
        read_recipe(tmp_path / "r.toml", ExportRecipe())
