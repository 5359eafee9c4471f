"""The docs' examples run, their links lead somewhere, and their tables are those of the results."""

import re

import pytest

from benchmarks import tables
from benchmarks.files import RESULTS
from edge_case.benchmark.report import Report
from edge_case.training import TrainingRecipe
from tests.support import ROOT, cli


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture
def workspace(bundle_path, tmp_path, monkeypatch):
    """What the examples start from. The bundle stands for `export`, which `make demo` runs."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bundle").symlink_to(bundle_path)
    return tmp_path


@pytest.mark.slow
def test_readme_examples(workspace, capsys):
    commands = [
        line.partition("#")[0].split() for line in "".join(blocks("README.md", "sh")).splitlines()
    ]
    for command in commands:
        if command[:1] == ["edge-case"] and command[1] != "export":
            cli(*command[1:])
    exec("".join(blocks("README.md", "python")), {})
    assert (workspace / "me.profile").exists()
    assert capsys.readouterr().out == "red ball\n"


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
def test_links_and_tables_are_current(page):
    text = page.read_text()
    assert tables.filled(text) == text, "run: python -m benchmarks.tables"
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_training_key_is_documented():
    text = (ROOT / "docs/training.md").read_text()
    assert [key for key in TrainingRecipe.model_fields if f"`{key}" not in text] == []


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
