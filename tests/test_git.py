"""A bundle comes out of Git whole, whatever Git is told to do with line ends."""

import os
import shutil
import subprocess

import pytest

from edge_case.packaging.embedding import embed_for_ios
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.errors import DamagedFile


def cloned_as_on_windows(folder):
    def git(*arguments):
        settings = ("core.autocrlf=true", "user.name=test", "user.email=test@invalid")
        environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        options = [word for setting in settings for word in ("-c", setting)]
        subprocess.run(["git", *options, *arguments], cwd=folder, env=environment, check=True)

    (folder / "notes.txt").write_bytes(b"converted\n")
    git("init")
    git("add", ".")
    git("commit", "-mAdd")
    git("clone", ".", "clone")
    assert (folder / "clone/notes.txt").read_bytes() == b"converted\r\n"
    return folder / "clone"


def verify(bundle, engines=("coreml", "executorch", "onnx")):
    formats = [held for held in read_manifest(bundle).formats if held.engine in engines]
    assert [file.verify(bundle) for held in formats for file in held.files]


@pytest.mark.parametrize("rule", ["", "* text=auto eol=crlf", "* text"])
def test_a_bundle_and_its_copy_survive_and_can_still_be_replaced(bundle_path, tmp_path, rule):
    (tmp_path / ".gitattributes").write_text(rule)
    shutil.copytree(bundle_path, tmp_path / "bundle")
    embed_for_ios(bundle_path, tmp_path / "copy")

    clone = cloned_as_on_windows(tmp_path)

    verify(clone / "bundle")
    verify(clone / "copy", ["coreml"])
    for name in ("bundle", "copy"):
        embed_for_ios(bundle_path, clone / name, "executorch")


def test_it_is_the_attributes_that_save_a_core_ml_package(bundle_path, tmp_path):
    (shutil.copytree(bundle_path, tmp_path / "bundle") / ".gitattributes").unlink()
    clone = cloned_as_on_windows(tmp_path)
    verify(clone / "bundle", ["executorch", "onnx"])
    with pytest.raises(DamagedFile, match=r"Manifest\.json"):
        verify(clone / "bundle")


def test_the_gates_figures_need_no_attributes(exported, tmp_path):
    (shutil.copytree(exported("plain"), tmp_path / "bundle") / ".gitattributes").unlink()
    assert list(tmp_path.rglob("*.accuracy.json"))
    verify(cloned_as_on_windows(tmp_path) / "bundle")


@pytest.mark.slow
def test_looking_at_a_package_with_coremltools_leaves_it_whole(bundle_path, tmp_path):
    """coremltools 9 writes Manifest.json again as it closes, so that must keep its line ends."""
    import coremltools

    copy = shutil.copytree(bundle_path, tmp_path / "bundle")
    coremltools.utils.load_spec(str(copy / "context.mlpackage"))
    verify(copy)
