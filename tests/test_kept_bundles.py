"""The tests' own bundles are made again when they must be, and only then."""

import shutil

import pytest

from tests import bundles
from tests.support import ROOT


def test_every_pattern_still_finds_its_sources():
    patterns = (*bundles.SOURCES, bundles.ONLY_READS)
    assert [pattern for pattern in patterns if not any(ROOT.glob(pattern))] == []


def test_the_fingerprint_follows_what_writes_a_bundle_and_nothing_else(tmp_path, monkeypatch):
    for folder in ("edge_case", "tests"):
        ignored = shutil.ignore_patterns("__pycache__", "weights", "stored")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignored, copy_function=shutil.copy)
    assert bundles.fingerprint(tmp_path) == bundles.fingerprint()

    def matters(name):
        before = bundles.fingerprint(tmp_path)
        (tmp_path / name).write_text("edited")
        return bundles.fingerprint(tmp_path) != before

    assert matters("edge_case/export/backends/onnx.py")
    assert matters("edge_case/model/model.py")
    assert matters("edge_case/runtime/bundles/manifest.py")
    assert matters("tests/models.py")
    assert not matters("edge_case/runtime/bundles/bundle.py")
    assert not matters("edge_case/runtime/library/library.py")
    before = bundles.fingerprint()
    monkeypatch.setattr(bundles, "version", lambda _: "0")
    assert bundles.fingerprint() != before


def test_a_bundle_is_made_again_if_it_is_stale_unfinished_or_gone(tmp_path):
    path, made = tmp_path / "bundle", []

    def make(path):
        path.mkdir()
        made.append(path)

    def fail(path):
        path.mkdir()
        raise RuntimeError

    def is_made(stamp):
        made.clear()
        assert bundles.kept(path, stamp, make) == path
        return bool(made)

    assert [is_made(stamp) for stamp in "aabb"] == [True, False, True, False]
    with pytest.raises(RuntimeError):
        bundles.kept(path, "c", fail)
    assert is_made("b")
    path.rmdir()
    assert is_made("b")
