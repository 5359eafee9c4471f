"""Paths and streams that the operating system refuses give a refusal, and never a traceback."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import edge_case
from edge_case import EdgeCaseError
from edge_case.cli import app
from tests.support import cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's names and devices")

ODD = {"long": "n" * 300, "loop": "loop", "in a file": "profile/x"}
CALLS = {
    "load": lambda bundle, profile, path: edge_case.load(path),
    "adapt": lambda bundle, profile, path: bundle.adapt(path),
    "adapt a class": lambda bundle, profile, path: bundle.adapt({"a": path}),
    "load_profile": lambda bundle, profile, path: bundle.load_profile(path),
    "predict": lambda bundle, profile, path: profile.predict(path),
    "save": lambda bundle, profile, path: profile.save(path),
    "Library": lambda bundle, profile, path: edge_case.Library(path, bundle),
    "add": lambda bundle, profile, path: edge_case.Library("things", bundle).add("a", path),
}
COMMANDS = [
    "adapt ODD photos --out out",
    "adapt bundle ODD --out out --engine onnx",
    "adapt bundle photos --out ODD --engine onnx",
    "bench ODD",
    "embed ODD --ios out",
    "embed bundle --android ODD",
    "embed bundle --ios ODD",
    "eval bundle ODD --engine onnx",
    "eval bundle photos --find --boxes ODD --engine onnx",
    "export ODD --out out",
    "export --out out --recipe ODD",
    "find bundle ODD photos --engine onnx",
    "find bundle profile photos --draw ODD --engine onnx",
    "inspect ODD",
    "inspect bundle ODD",
    "inspect bundle profile --plot ODD/plot.png",
    "library bundle ODD list --engine onnx",
    "library bundle ODD add a photos --engine onnx",
    "library bundle things add a ODD --engine onnx",
    "predict bundle ODD photos --engine onnx",
    "samples ODD",
    "train ODD --val photos --out out",
    "train photos --val photos --out ODD --episodes 1",
]


@pytest.fixture
def _workplace(bundle_path, finding_profile, photo_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bundle").symlink_to(bundle_path)
    Path("loop").symlink_to("loop")
    finding_profile.save("profile")


@pytest.mark.usefixtures("_workplace")
@pytest.mark.parametrize("call", CALLS)
def test_api_refuses_an_impossible_path(bundle, profile, call):
    for path in (*ODD.values(), "a\0b", "\ud800"):
        with pytest.raises(EdgeCaseError):
            CALLS[call](bundle, profile, path)


@pytest.mark.usefixtures("_workplace")
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.slow
def test_command_refuses_an_impossible_path(command):
    for path in ODD.values():
        with pytest.raises(EdgeCaseError, match=path[:4]):
            app(command.replace("ODD", path).split(), standalone_mode=False)


@pytest.mark.slow
def test_paths_need_not_be_utf8(bundle_path, photo_folder, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    bundle = shutil.copytree(bundle_path, folder / "bundle")
    photos = photo_folder.rename(folder / "photos")

    edge_case.load(bundle, "executorch").adapt(photos).save(folder / "p")

    table = cli("predict", bundle, folder / "p", photos / "red ball", "--engine", "onnx").stdout
    assert table.count(r"caf\udce9") == 3
    assert "passed" in cli("bench", bundle, "--photos", 2, "--engine", "onnx").stdout


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ('inspect "$1" >&-', 1, "Cannot write to standard output: Bad file descriptor."),
        ('inspect "$1" >/dev/full', 1, "Cannot write to standard output: No space left"),
        ('inspect "$1" --json >/dev/full', 1, "Cannot write to standard output: No space left"),
        ("--help >/dev/full", 1, "No space left"),
        ('inspect "$1" --json >&$2', 1, ""),
        ("inspect nowhere 2>/dev/full", 1, ""),
        ('adapt "$1" photos --out p --engine onnx 2>&-', 0, ""),
    ],
)
@pytest.mark.slow
def test_closed_or_full_stream(bundle_path, photo_folder, command, status, message):
    reader, unread = os.pipe()
    os.close(reader)
    result = subprocess.run(
        ["bash", "-c", f'"$0" -m edge_case {command}', sys.executable, bundle_path, str(unread)],
        capture_output=True,
        text=True,
        cwd=photo_folder.parent,
        pass_fds=[unread],
    )
    os.close(unread)
    assert result.returncode == status
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == bool(message)
