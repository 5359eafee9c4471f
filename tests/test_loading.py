"""What `load` checked is what runs, from whatever part of a bundle was copied."""

import importlib.metadata
import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import edge_case
from edge_case import DamagedFile, EngineUnavailable
from edge_case.runtime import engines
from edge_case.runtime.bundles.bundle_file import BundleFile
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.engines import coreml, executorch_private
from tests.support import cli, copy_bundle, snapshot

ENGINES = ["executorch", "onnx", *(["coreml"] if sys.platform == "darwin" else [])]


def format_of(folder, engine):
    return next(held for held in read_manifest(folder).formats if held.engine == engine)


def copy_for(engine, source, target, *others):
    own = [one.path for one in format_of(source, engine).files]
    for path in ("manifest.json", "background.safetensors", *others, *own):
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / path, target / path)
    return target


def overwrite(path):
    with path.open("r+b") as file:
        file.write(bytes(path.stat().st_size))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("change", [overwrite, lambda path: path.write_bytes(b""), Path.unlink])
def test_changed_files_do_not_reach_a_loaded_bundle(bundle_path, photos, tmp_path, engine, change):
    expected = edge_case.load(bundle_path, engine, 1).adapt(photos)
    bundle = edge_case.load(copy_for(engine, bundle_path, tmp_path), engine, 1)
    query = photos["red ball"][0]
    for path in snapshot(tmp_path):
        change(path)

    np.testing.assert_array_equal(bundle.adapt(photos).embed(query), expected.embed(query))


@pytest.mark.parametrize("engine", ENGINES)
def test_files_changed_just_after_their_check_do_not_run(
    bundle_path, photos, tmp_path, monkeypatch, engine
):
    expected = edge_case.load(bundle_path, engine, 1).adapt(photos).to_bytes()
    start = engines.start

    def late_start(*arguments, **options):
        for path in snapshot(tmp_path):
            overwrite(path)
        return start(*arguments, **options)

    monkeypatch.setattr(engines, "start", late_start)
    bundle = edge_case.load(copy_for(engine, bundle_path, tmp_path), engine, 1)
    assert bundle.adapt(photos).to_bytes() == expected


def test_core_ml_gets_a_private_copy_that_goes_with_the_engine(bundle_path, monkeypatch):
    held, given = format_of(bundle_path, "coreml"), []
    files = {file.path: file.read(bundle_path) for file in held.files}
    graphs = read_manifest(bundle_path).graphs

    def load(path, **_):
        given.append(Path(path))
        return SimpleNamespace(predict=lambda _: {"embedding": [0], "maxima": [0]})

    monkeypatch.setattr(coreml.coremltools.models, "MLModel", load)

    engine = coreml.start(files, held.entries, graphs, None)
    for _ in range(2):
        engine.run("inference", [np.zeros(one.shape) for one in graphs["inference"].inputs])

    folder = given[0].parent
    assert given == [folder / held.entries["inference"].path]  # No other graph was loaded.
    assert snapshot(folder) == {folder / path: data for path, data in files.items()}
    monkeypatch.setattr(coreml.os, "getpid", lambda: 0)
    with pytest.raises(EngineUnavailable, match="forked"):
        engine.run("inference", [])
    monkeypatch.undo()
    del engine
    assert not folder.exists()


def test_weights_that_the_manifest_does_not_list_are_not_run(bundle_path, tmp_path):
    held = format_of(bundle_path, "onnx")
    held = held.changed(files=tuple(file for file in held.files if file.path.endswith(".onnx")))
    with pytest.raises(DamagedFile, match=r"does not list weights\.onnx_data"):
        edge_case.load(copy_bundle(bundle_path, tmp_path / "b", formats=(held,)))


@pytest.mark.parametrize("engine", ENGINES)
def test_copy_for_one_engine_loads_on_it(bundle_path, tmp_path, engine):
    assert edge_case.load(copy_for(engine, bundle_path, tmp_path)).engine == engine


@pytest.mark.slow
def test_copy_for_one_engine_is_inspected_and_measured(bundle_path, tmp_path):
    copy_for("onnx", bundle_path, tmp_path)
    left_out = "executorch fp32, coreml fp16, reference.safetensors"
    assert f"Left out of this copy: {left_out}." in cli("inspect", tmp_path).stdout

    copy_for("onnx", bundle_path, tmp_path, "reference.safetensors")
    report = json.loads(cli("bench", tmp_path, "--photos", 2, "--json").stdout)
    assert [run["engine"] for run in report["runs"]] == ["onnx"]


def test_part_of_a_format_is_damage_and_so_is_a_named_one_that_is_absent(bundle_path, tmp_path):
    (copy_for("onnx", bundle_path, tmp_path) / "inference.onnx").unlink()
    with pytest.raises(DamagedFile, match=r"inference\.onnx is missing"):
        edge_case.load(tmp_path)
    with pytest.raises(DamagedFile, match=r"model\.pte is missing"):
        edge_case.load(tmp_path, "executorch")


@pytest.mark.parametrize(
    ("written", "found", "cause"),
    [
        (b"{\n\n}\n", b"{\r\n\r\n}\r\n", "line ends converted.*gitattributes"),
        (b"{\r\n}\r\n", b"{\n}\n", "line ends converted"),
        (b"{\n}\n", b"[\r\n]\r\n", "has 6 bytes, not 4"),
    ],
)
def test_converted_line_ends_are_named(tmp_path, written, found, cause):
    (path := tmp_path / "Manifest.json").write_bytes(written)
    file = BundleFile.of(path, tmp_path)
    path.write_bytes(found)
    with pytest.raises(DamagedFile, match=cause):
        file.verify(tmp_path)


@pytest.mark.parametrize(
    ("written", "installed", "runs"),
    [
        ("1.5.1", "1.5.1+cpu", True),
        ("1.5.1", "1.6.3", True),
        ("1.9.0", "1.10.0", True),
        ("1.5.1", "1.5.0", False),
        ("1.5.1", "0.7.0", False),
        ("1.5.1", "1.7.0.dev20270101", False),
        ("1.5.1", "2.5.1", False),
    ],
)
def test_executorch_of_another_release_is_passed_over(
    bundle_path, tmp_path, monkeypatch, written, installed, runs
):
    formats = (
        format_of(bundle_path, "executorch").changed(exporter={"executorch": written}),
        format_of(bundle_path, "onnx"),
    )
    copy = copy_bundle(bundle_path, tmp_path / "b", formats=formats)
    monkeypatch.setattr(importlib.metadata, "version", lambda _: installed)

    assert edge_case.load(copy).engine == ("executorch" if runs else "onnx")
    if not runs:
        with pytest.raises(EngineUnavailable, match=f"{written}.*{installed}"):
            edge_case.load(copy, "executorch")


def test_engine_that_cannot_be_imported_is_named(bundle_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "edge_case.runtime.engines.executorch", None)
    with pytest.raises(EngineUnavailable, match="executorch is installed, but cannot be imported"):
        edge_case.load(bundle_path, "executorch")


def test_executorchs_private_names_do_what_we_use_them_for(bundle_path):
    assert importlib.metadata.version("executorch").startswith("1.5."), "Read the bindings again."
    data = (bundle_path / "model.pte").read_bytes()
    assert executorch_private.load_program(data).num_methods() == 3
    for threads in (2, 1):
        edge_case.load(bundle_path, "executorch", threads).adapt({"a": np.zeros((9, 9, 3), "u1")})
        assert executorch_private.thread_count() == threads
