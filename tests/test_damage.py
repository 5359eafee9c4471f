"""Damaged and foreign files are refused with their cause, before a native runtime sees them."""

import codecs
import json
import os
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save

import edge_case
from edge_case import (
    DamagedFile,
    EdgeCaseError,
    InvalidInput,
    LimitExceeded,
    ModelMismatch,
    StorageError,
    UnsupportedVersion,
)
from edge_case.runtime import engines, limits
from edge_case.runtime.bundles.manifest import read_manifest
from tests.support import as_another_model, edit_json, replace_background, rewritten


@pytest.fixture
def copy(bundle_path, tmp_path, monkeypatch):
    """A copy of the bundle to damage. Starting an engine fails the test."""
    monkeypatch.setattr(
        engines, "start", lambda *_, **__: pytest.fail("a native runtime was started")
    )
    return shutil.copytree(bundle_path, tmp_path / "bundle")


@st.composite
def damages(draw, data, reach):
    """`data` cut short, or with one byte changed or inserted, mostly within the first `reach`."""
    at = draw(st.integers(0, reach - 1) | st.integers(0, len(data) - 1))
    byte = bytes([data[at] ^ draw(st.integers(1, 255))])
    return draw(
        st.sampled_from(
            [data[:at], data[:at] + byte + data[at + 1 :], data[:at] + byte + data[at:]]
        )
    )


@pytest.mark.parametrize(
    ("engine", "name"),
    [
        ("executorch", "model.pte"),
        ("onnx", "weights.onnx_data"),
        ("onnx", "background.safetensors"),
    ],
)
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "missing"),
        (lambda path: os.truncate(path, 1000), "truncated"),
        (lambda path: path.write_bytes(b"?" + path.read_bytes()[1:]), "altered"),
    ],
)
def test_damaged_model_file(copy, engine, name, damage, cause):
    damage(copy / name)
    with pytest.raises(DamagedFile, match=f"{name} .*{cause}"):
        edge_case.load(copy, engine)


@pytest.mark.parametrize(
    "write",
    [
        lambda rooms: b"no tensors",
        lambda rooms: save({"other": rooms}),
        lambda rooms: save({"embeddings": rooms[0]}),
        lambda rooms: save({"embeddings": rooms[:, 1:].copy()}),
        lambda rooms: save({"embeddings": rooms.astype(np.int32)}),
        lambda rooms: save({"embeddings": rooms * np.float32("nan")}),
    ],
)
def test_background_that_was_written_wrongly(bundle, copy, write):
    replace_background(copy, write(bundle.background.embeddings))
    with pytest.raises(DamagedFile, match=r"background\.safetensors is damaged"):
        edge_case.load(copy, "onnx")


@pytest.mark.parametrize("path", ["../model.pte", "/model.pte", "a/../../b", "..\\b", "C:b", ""])
def test_manifest_that_points_outside(copy, path):
    edit_json(copy / "manifest.json", lambda m: m["formats"][0]["files"][0].update(path=path))
    with pytest.raises(DamagedFile, match="outside"):
        edge_case.load(copy)


@pytest.mark.parametrize(
    ("edit", "error", "cause"),
    [
        (lambda m: m.update(format_version=3, more=1), UnsupportedVersion, "Upgrade"),
        (lambda m: m["defaults"].update(strength=0.5), DamagedFile, "checksum"),
        (lambda m: m["preprocessing"].update(size=96), DamagedFile, "do not fit"),
        (lambda m: m["formats"][0].update(files=[]), DamagedFile, "not among the files"),
        (lambda m: m.update(extra=1), DamagedFile, "checksum"),
        (lambda m: m.update(extra="x" * limits.MANIFEST_BYTES), LimitExceeded, "bytes"),
    ],
)
def test_edited_manifest(copy, edit, error, cause):
    edit_json(copy / "manifest.json", edit)
    with pytest.raises(error, match=cause):
        edge_case.load(copy)


def test_manifest_survives_windows_line_ends_and_reindenting(copy, bundle_path):
    text = json.dumps(json.loads((copy / "manifest.json").read_text()), indent="\t")
    (copy / "manifest.json").write_bytes(codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode())
    assert read_manifest(copy) == read_manifest(bundle_path)


@given(st.data())
def test_fuzzed_manifest(bundle_path, tmp_path, data):
    original = (bundle_path / "manifest.json").read_bytes()
    damaged = data.draw(
        damages(original, 400).filter(lambda d: b"".join(d.split()) != b"".join(original.split()))
    )
    (tmp_path / "manifest.json").write_bytes(damaged)
    with pytest.raises((DamagedFile, UnsupportedVersion)):
        read_manifest(tmp_path)


@given(st.data())
def test_fuzzed_profile(bundle, profile, tmp_path, data):
    (tmp_path / "p").write_bytes(data.draw(damages(profile.to_bytes(), 900)))
    with pytest.raises((DamagedFile, UnsupportedVersion)):
        bundle.load_profile(tmp_path / "p")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda r, t: r.update(format_version=3), "version 3"),
        (lambda r, t: r.update(head="knn"), "head"),
        (lambda r, t: r["labels"].reverse(), "out of order"),
        (lambda r, t: r["labels"].pop(), "class_means"),
        (lambda r, t: t.pop("head_bias"), "tensors"),
        (lambda r, t: t.update(gammas=t["gammas"][1:]), "gammas"),
        (lambda r, t: t.update(gammas=t["gammas"] * np.float32("nan")), "not finite"),
        (lambda r, t: t.update(classes=t["classes"] + 1), "classes"),
        (lambda r, t: t.update(radii=t["radii"] * 0), "radii"),
        (lambda r, t: t.pop("directions"), "directions"),
        (lambda r, t: t.pop("views"), "views"),
        (lambda r, t: t.update(views=t["views"] + 1), "views"),
        (lambda r, t: t["views"].fill(0), "views"),
        (lambda r, t: t["views"].fill(-1), "views"),
        (lambda r, t: np.put(t["views"], 0, -2), "views"),
    ],
)
def test_profile_that_was_written_wrongly(bundle, profile, tmp_path, edit, cause):
    (tmp_path / "p").write_bytes(rewritten(profile, edit))
    with pytest.raises(EdgeCaseError, match=cause):
        bundle.load_profile(tmp_path / "p")


def test_profile_of_another_model(bundle_path, profile, tmp_path):
    profile.save(tmp_path / "p")
    other = edge_case.load(as_another_model(bundle_path, tmp_path / "other"), "onnx")
    with pytest.raises(ModelMismatch):
        other.load_profile(tmp_path / "p")


def test_missing_files_are_named(bundle, tmp_path):
    with pytest.raises(InvalidInput, match="nowhere is not a bundle"):
        edge_case.load(tmp_path / "nowhere")
    with pytest.raises(StorageError, match="nowhere"):
        bundle.load_profile(tmp_path / "nowhere")


def test_profile_holds_no_paths(bundle, photo_folder):
    data = bundle.adapt(photo_folder).to_bytes()
    assert str(photo_folder).encode() not in data
    assert b".png" not in data


def test_saving_replaces_a_profile_and_nothing_else(profile, tmp_path):
    (tmp_path / "p").write_bytes(profile.to_bytes()[:-10])
    profile.save(tmp_path / "p")
    assert (tmp_path / "p").read_bytes() == profile.to_bytes()

    (tmp_path / "photo.jpg").write_text("mine")
    for path in (tmp_path / "photo.jpg", tmp_path):
        with pytest.raises(InvalidInput, match="left alone"):
            profile.save(path)
    assert (tmp_path / "photo.jpg").read_text() == "mine"


def test_write_that_runs_out_of_room_leaves_the_earlier_profile(bundle, profile, photos, tmp_path):
    resource = pytest.importorskip("resource")
    profile.save(tmp_path / "p")
    newer, limit = bundle.adapt(photos, head="cosine"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(newer.to_bytes()) // 2, limit[1]))
    try:
        with pytest.raises(StorageError):
            newer.save(tmp_path / "p")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [profile.to_bytes()]
