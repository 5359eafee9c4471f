"""Files that a release stored must open in every later one. Never write `tests/stored` again.

`671300c` is a whole set from that commit, which the Kotlin and Swift tests read too: a bundle of a
small random network, a profile, a library, and in `expected.json` their answers to `query.ppm`.
Its `int8-bundle` is of another such network, with fixed ranges.
"""

import json
import shutil

import pytest

import edge_case
from edge_case.model import load_model
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.library.library_store import Store
from edge_case.runtime.profiles import profile_file
from tests.support import RELEASED, ROOT, python, released_bundle

V1 = ROOT / "tests/stored/v1"
EXPECTED = json.loads((RELEASED / "expected.json").read_text())


@pytest.fixture(params=["onnx", "executorch"])
def released(request):
    return released_bundle(request.param)


def test_released_profile_answers_as_it_did(released):
    profile, expected = released.load_profile(RELEASED / "me.profile"), EXPECTED["profile"]
    result = profile.predict(RELEASED / "query.ppm")
    assert profile.photo_counts == EXPECTED["photo_counts"]
    assert (result.label, result.known) == (expected["label"], expected["known"])
    assert result.distance == pytest.approx(expected["distance"], abs=1e-4)
    assert result.scores == pytest.approx(expected["scores"], abs=1e-4)


def test_released_int8_backbone_computes_what_it_did():
    """Its shortcuts have the same weights. In a process of its own, it has XNNPACK's cache."""
    script = """
import pathlib, sys, edge_case
from edge_case.benchmark.host import check_reference
bundle = edge_case.load(folder := pathlib.Path(sys.argv[1]), "executorch")
print(check_reference(bundle.graphs.engine, bundle.manifest, folder, 1).error)
"""
    assert float(python("-c", script, RELEASED / "int8-bundle").stdout) < 0.15


def test_released_library_opens_whole_and_is_migrated(released, tmp_path):
    folder = shutil.copytree(RELEASED / "library", tmp_path / "library")
    library = edge_case.Library(folder, released)
    assert library.predict(RELEASED / "query.ppm").label == EXPECTED["library"]["label"]
    assert {one: len(library.photos(one)) for one in library.labels} == EXPECTED["photo_counts"]
    assert Store(folder).read_index().version == 2
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}


def test_released_library_with_a_damaged_photo_still_answers(released, tmp_path):
    folder = shutil.copytree(RELEASED / "library", tmp_path / "library")
    next(folder.glob("*.ppm")).write_bytes(b"torn")
    library = edge_case.Library(folder, released)
    assert library.predict(RELEASED / "query.ppm").label == EXPECTED["library"]["label"]
    assert Store(folder).read_index().version == 1


def test_manifest_library_and_profile_of_version_1(tmp_path):
    manifest, store = read_manifest(V1), Store(shutil.copytree(V1 / "library", tmp_path / "l"))
    index = store.read_index()
    profile = profile_file.read(store.folder / index.profile, manifest)
    assert all(map(store.find_whole, index.files))

    assert [held.engine for held in manifest.formats] == ["executorch", "coreml", "onnx"]
    assert profile.classifier.labels == tuple(index.objects) == ("blue square", "red ball")
    result = profile.classifier.classify(profile.classifier.examples.embeddings[1])
    assert (result.label, result.known) == ("red ball", True)
    assert result.distance == pytest.approx(0, abs=1e-5)


def test_identity_that_stored_profiles_name(shared):
    identity = load_model(shared / "upstream/efficientnet_b0_case.dat").identity()
    assert identity == "7f01d67418ab5fa8db237d917a9c198ebac2c9f9e3adade10158cee227035761"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("checkpoint", "identity"),
    [
        ("checkpoints/base-b0.safetensors", "b54174574b9cd32226e4e00da6b09f65"),
        ("tests/stored/v2/checkpoint.safetensors", "3a89af28b772a715cbd228c072247fed"),
    ],
    ids=["version 1", "version 2"],
)
def test_checkpoints_are_the_models_that_they_were(checkpoint, identity):
    assert load_model(ROOT / checkpoint).identity().startswith(identity)
