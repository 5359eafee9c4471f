"""The docs' examples run, their links lead somewhere, and their tables are those of the results."""

import re
import shlex

import pytest
from PIL import Image

import edge_case
from benchmarks import tables
from benchmarks.files import RESULTS
from edge_case import pictures
from edge_case.benchmark.report import Report
from edge_case.runtime.bundles.format import present_in
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.training import TrainingRecipe
from edge_case.training.recipe import SceneRecipe
from tests import bundles
from tests.support import ROOT, cli

GUIDE = "docs/guide.md"
PAGES = (*tables.PAGES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("[a-z]*/README.md")))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def commands(page):
    """The arguments of each `edge-case` command on a page."""
    lines = (shlex.split(line, comments=True) for line in "".join(blocks(page, "sh")).splitlines())
    return [words[1:] for words in lines if words[:1] == ["edge-case"]]


def run_after_export(page):
    """What a page's commands print. The workspace has the bundle that the first would write."""
    export, *others = commands(page)
    assert export[:3] == ["export", "--out", "bundle"]
    return {arguments[0]: cli(*arguments).stdout for arguments in others}


@pytest.fixture
def workspace(bundle_path, tmp_path, monkeypatch):
    """What the examples start from. The tests' small bundle stands for an export."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bundle").symlink_to(bundle_path)
    return tmp_path


@pytest.fixture
def newcomer(tmp_path, monkeypatch):
    """A workspace with the default model, as the guide's own command exports it."""
    export = commands(GUIDE)[0]
    path = bundles.current(
        "guide",
        lambda path: cli(*(path if word == "bundle" else word for word in export)),
        repr(export).encode() + (ROOT / "edge_case/model/weights/base.safetensors").read_bytes(),
    )
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bundle").symlink_to(path)
    return tmp_path


@pytest.mark.slow
def test_readme_leads_to_its_picture(newcomer, capsys):
    printed = run_after_export("README.md")
    exec("".join(blocks("README.md", "python")), {})

    for label in pictures.generate(1, 32):
        assert label in printed["find"]
    with Image.open("found/desk.jpg") as drawn, Image.open(ROOT / "docs/find.jpg") as shown:
        assert drawn.size == shown.size
    *found, predicted = capsys.readouterr().out.splitlines()
    assert {line.partition(" Box")[0] for line in found} == {"red ball", "yellow star"}
    assert predicted == "red ball"


def write_guide_photos(folder):
    """Generated things under the guide's names. The stapler is not taught."""
    names = ("keys", "mug", "wallet", "stapler")
    for name, (thing, views) in zip(names, pictures.generate(3, 256).items(), strict=True):
        scene = pictures.scene({thing: (0.3, 0.6, 0.4)}, (640, 480), clutter=20)
        for part, photos in {"teach": [] if name == "stapler" else views, "ask": [scene]}.items():
            for number, pixels in enumerate(photos, 1):
                (folder / part / name).mkdir(parents=True, exist_ok=True)
                Image.fromarray(pixels).save(folder / part / name / f"{number}.jpg")


@pytest.mark.slow
def test_guide_leads_from_photos_to_apps(newcomer, capsys):
    write_guide_photos(newcomer / "photos")

    printed = run_after_export(GUIDE)
    exec("".join(blocks(GUIDE, "python")), {})

    assert re.fullmatch(r"keys Box.*\n", capsys.readouterr().out)
    assert (newcomer / "sheet.png").exists()
    assert len(list(newcomer.glob("found/*.jpg"))) == 4
    assert re.search(r"Threshold +Found +Mistaken +Untaught accepted", printed["eval"])
    assert re.search(r"^0\.90 +100\.0 ", printed["eval"], re.MULTILINE)
    assert "stapler" in (newcomer / "report.html").read_text(encoding="utf-8")
    for assets in ("android_demo/app/src/onnx/assets", "MyApp/app/src/main/assets"):
        library = edge_case.Library("my-things", edge_case.load(f"{assets}/edge-case"))
        assert library.find("photos/ask/mug/1.jpg")[0].label == "mug"
    for copy in (newcomer / "ios_demo/App/EdgeCaseBundle", newcomer / "MyProject/EdgeCaseBundle"):
        assert [held.engine for held in present_in(copy, read_manifest(copy).formats)] == ["coreml"]


@pytest.mark.slow
def test_usage_examples(workspace):
    cli("samples", "pictures")
    exec("".join(blocks("docs/usage.md", "python")), {})
    assert (workspace / "my-things/library.json").exists()


@pytest.mark.slow
def test_finding_examples(workspace):
    for line in "".join(blocks("docs/finding.md", "sh")).splitlines():
        cli(*line.split()[1:], *(() if "samples" in line else ("--engine", "onnx")))
    exec("".join(blocks("docs/finding.md", "python")), {})
    assert (workspace / "found/desk.jpg").exists()


@pytest.mark.parametrize("page", tables.PAGES, ids=lambda page: page.name)
def test_tables_are_current(page):
    text = page.read_text()
    assert tables.filled(text) == text, "run: python -m benchmarks.tables"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_pictures_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|<img src=")(?!https:)([^)"#]*)#?([^)"]*)', page.read_text())
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_training_key_is_documented():
    text = (ROOT / "docs/training.md").read_text()
    keys = [*TrainingRecipe.model_fields, *SceneRecipe.model_fields]
    assert [key for key in keys if f"`{key}`" not in text] == []


def test_result_from_a_phone_drops_into_the_table(tmp_path, monkeypatch):
    report = Report.model_validate_json(next(RESULTS.glob("devices/*.json")).read_bytes())
    phone = report.device.changed(platform="android", name="Test | <phone>")
    (tmp_path / "devices").mkdir()
    (tmp_path / "devices/phone.json").write_text(report.changed(device=phone).model_dump_json())
    monkeypatch.setattr(tables.speed, "RESULTS", tmp_path)

    table = tables.filled("<!-- table: devices -->\n<!-- end -->")

    assert r"| Test \| \<phone\> |" in table
    assert "iPhone | not measured" in table
    assert "Android phone" not in table
