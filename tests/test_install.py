"""Installs in new environments outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from edge_case.model.loading import BUILT_IN
from tests.support import ROOT

pytestmark = pytest.mark.slow

ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, cwd, status=0):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, env=ENVIRONMENT)
    assert result.returncode == status, result.stderr
    return result


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the working tree's package, so that uncommitted work is what is tested."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "edge_case", folder / "edge_case")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@invalid",
        "commit",
        "-mTest",
        cwd=folder,
    )
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(find_uv_bin(), "build", "--wheel", "--out-dir", folder, cwd=repository)
    return next(folder.glob("*.whl"))


def test_wheel_has_the_built_in_adapters_and_no_backbone(wheel):
    with zipfile.ZipFile(wheel) as archive:
        sizes = {Path(file.filename).name: file.file_size for file in archive.filelist}
    assert {"py.typed", *(f"{name}.safetensors" for name in BUILT_IN)} <= sizes.keys()
    assert sum(sizes.values()) < 5e6


def install(requirement, folder):
    """The folder of programs of a new environment."""
    scripts = folder / "environment/bin"
    run(find_uv_bin(), "venv", "--python", sys.executable, scripts.parent, cwd=folder)
    run(find_uv_bin(), "pip", "install", "--python", scripts / "python", requirement, cwd=folder)
    return scripts


def test_main_job_with_the_export_extra(wheel, tmp_path):
    program = install(f"{wheel}[export]", tmp_path) / "edge-case"
    for arguments in (
        "export small --to onnx --size 128 --out b",
        "samples s",
        "adapt b s/teach --out p",
        "predict b p s/ask --json",
    ):
        result = run(program, *arguments.split(), cwd=tmp_path)
        assert result.stderr == ""
    answers = [one["label"] if one["known"] else None for one in json.loads(result.stdout)]
    assert answers == ["blue square", "red ball", None, "white flower", "yellow star"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_plain_install_teaches_and_finds_without_torch(
    source, wheel, repository, small_path, bundle_path, tmp_path
):
    scripts = install(wheel if source == "wheel" else f"git+{repository.as_uri()}", tmp_path)
    weights = scripts.parent.glob("lib/*/*/edge_case/model/weights/*.safetensors")
    assert {path.stem for path in weights} == set(BUILT_IN)

    def edge_case(*arguments, status=0):
        return run(scripts / "edge-case", *arguments, cwd=tmp_path, status=status)

    edge_case("samples", "s")
    adapted = edge_case("adapt", bundle_path, "s/teach", "--out", "p", "--json")
    predicted = edge_case("predict", bundle_path, "p", "s/ask/red ball.png", "--json")

    assert (
        "No module named 'torch'"
        in run(scripts / "python", "-c", "import torch", cwd=tmp_path, status=1).stderr
    )
    assert (json.loads(adapted.stdout)["engine"], adapted.stderr) == ("onnx", "")
    assert json.loads(predicted.stdout)[0]["label"] == "red ball"
    for label in ("red ball", "yellow star"):
        edge_case("library", small_path, "things", "add", label, f"s/teach/{label}")
    [desk] = json.loads(
        edge_case("find", small_path, "things", "s/find", "--draw", "d", "--json").stdout
    )
    boxes = {one["label"]: one["box"] for one in desk["found"]}
    for label, (x, y) in {"red ball": (0.8, 0.28), "yellow star": (0.76, 0.75)}.items():
        x0, y0, x1, y1 = boxes[label]
        assert x0 < x < x1
        assert y0 < y < y1
    assert (tmp_path / desk["drawing"]).stat().st_size > 0
    edge_case("eval", bundle_path, "s/teach", "--episodes", "1", "--report", "r.html")
    assert "<svg" in (tmp_path / "r.html").read_text(encoding="utf-8")
    for extra, arguments in (
        ("export", ("eval", "small", "s/teach")),
        ("export", ("export", "--out", "b")),
        ("export", ("train", "s/teach", "--val", "s/teach", "--out", "m")),
        ("export", ("predict", bundle_path, "p", "s/ask", "--engine", "executorch")),
        ("plot", ("inspect", bundle_path, "p", "--plot", "g.png")),
    ):
        assert f'pip install ".[{extra}]"' in edge_case(*arguments, status=1).stderr
