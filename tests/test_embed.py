"""`edge-case embed` copies what an app needs, and loses nothing."""

import shutil

import pytest

import edge_case
from edge_case.packaging.embedding import embed_for_android, embed_for_ios
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.errors import DamagedFile, EngineUnavailable, InvalidInput, StorageError
from tests.support import cli, copy_bundle, python, snapshot

COMMON = {".gitattributes", "background.safetensors", "manifest.json", "reference.safetensors"}


def contents(folder):
    return {path.relative_to(folder).as_posix(): data for path, data in snapshot(folder).items()}


def assert_copy(folder, bundle_path, names):
    copied, whole = contents(folder), contents(bundle_path)
    assert copied.keys() == COMMON | set(names)
    assert all(copied[name] == whole[name] for name in copied.keys() - {".gitattributes"})


def test_android_gets_one_engines_files_in_place_of_anothers(bundle_path, tmp_path, photos):
    (tmp_path / "font.ttf").write_text("mine")
    copy = tmp_path / "edge-case"
    said = cli("embed", bundle_path, "--android", tmp_path, "--engine", "onnx").stdout
    assert "onnx fp32" in said
    assert_copy(
        copy, bundle_path, ["cells.onnx", "context.onnx", "inference.onnx", "weights.onnx_data"]
    )
    assert set(edge_case.load(copy, engine="onnx").adapt(photos).labels) == set(photos)

    embed_for_android(bundle_path, tmp_path)
    assert_copy(copy, bundle_path, ["model.pte"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["edge-case", "font.ttf"]


def test_ios_gets_core_ml_unless_asked(bundle_path, tmp_path):
    copy = tmp_path / "app/EdgeCaseBundle"
    without_torch = (
        "import sys; sys.modules['torch'] = None; from edge_case.cli import main; main()"
    )
    python("-c", without_torch, "embed", bundle_path, "--ios", copy)
    packages = [name for name in contents(bundle_path) if ".mlpackage/" in name]
    assert packages
    assert_copy(copy, bundle_path, packages)

    (copy / ".DS_Store").touch()
    embed_for_ios(bundle_path, copy, "executorch")
    assert_copy(copy, bundle_path, ["model.pte"])


def test_android_takes_the_first_precision_and_ios_all_unless_asked(bundle_path, tmp_path):
    [first] = (held for held in read_manifest(bundle_path).formats if held.engine == "executorch")
    second = first.changed(precision="fp16")
    both = copy_bundle(bundle_path, tmp_path / "both", formats=(first, second))
    app = tmp_path / "app"
    assert embed_for_android(both, app / "assets").formats == [first]
    assert embed_for_android(both, app / "assets", None, "fp16").formats == [second]
    assert embed_for_ios(both, app / "ios", "executorch").formats == [first, second]
    assert embed_for_ios(both, app / "ios", "executorch", "fp16").formats == [second]


def test_a_linked_destination_stays_a_link_and_the_copy_holds_real_files(bundle_path, tmp_path):
    source, real, link = tmp_path / "source", tmp_path / "real", tmp_path / "link"
    source.mkdir()
    for path in bundle_path.iterdir():
        (source / path.name).symlink_to(path)
    real.mkdir()
    link.symlink_to(real)
    embed_for_ios(source, link, "executorch")
    assert link.is_symlink()
    assert not any(path.is_symlink() for path in real.iterdir())
    assert_copy(real, bundle_path, ["model.pte"])


def test_a_refusal_changes_nothing(bundle_path, tmp_path):
    copy = embed_for_ios(bundle_path, tmp_path / "edge-case").folder

    def refused(kind, message, embed, *arguments):
        before = snapshot(tmp_path), set(tmp_path.rglob("*"))
        with pytest.raises(kind, match=message):
            embed(*arguments)
        assert (snapshot(tmp_path), set(tmp_path.rglob("*"))) == before

    refused(InvalidInput, "the bundle itself", embed_for_ios, copy, copy / ".." / copy.name)
    refused(InvalidInput, "inside it", embed_for_ios, copy, copy / "app")
    refused(InvalidInput, "left alone", embed_for_ios, copy, tmp_path)
    refused(InvalidInput, "not a bundle", embed_for_ios, tmp_path / "nothing", copy)
    refused(DamagedFile, "missing", embed_for_ios, copy, tmp_path / "a/b", "executorch")
    refused(EngineUnavailable, "runs coreml and exec", embed_for_ios, bundle_path, copy, "onnx")
    refused(EngineUnavailable, "Android", embed_for_android, bundle_path, tmp_path, "coreml")
    refused(EngineUnavailable, "int8", embed_for_ios, bundle_path, copy, None, "int8")
    refused(InvalidInput, "tflite", embed_for_ios, bundle_path, copy, "tflite")

    for name in ("notes.txt", ".gitattributes"):
        (copy / name).write_text("mine")
        refused(InvalidInput, name, embed_for_ios, bundle_path, copy)
        refused(InvalidInput, name, embed_for_android, bundle_path, tmp_path)
        refused(InvalidInput, name, embed_for_ios, bundle_path, copy / name)
        refused(StorageError, name, embed_for_android, bundle_path, copy / name)
        (copy / name).unlink()


def test_an_altered_file_does_not_replace_a_good_copy(bundle_path, tmp_path):
    copy = embed_for_android(bundle_path, tmp_path / "assets").folder
    altered = shutil.copytree(copy, tmp_path / "altered")
    (altered / "model.pte").write_bytes((copy / "model.pte").read_bytes()[::-1])
    with pytest.raises(DamagedFile, match=r"altered.model\.pte was altered"):
        embed_for_android(altered, tmp_path / "assets")
    assert_copy(copy, bundle_path, ["model.pte"])


@pytest.mark.parametrize("places", [(), ("--android", "--ios")])
def test_it_takes_exactly_one_platform(bundle_path, tmp_path, places):
    arguments = [word for option in places for word in (option, tmp_path / "app")]
    assert "one of --android" in cli("embed", bundle_path, *arguments, status=1).stderr
    assert not any(tmp_path.iterdir())
