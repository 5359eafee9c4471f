"""Files that a release stored must open in every later one. Never write `tests/stored` again."""

import shutil

import pytest

from edge_case.model import load_model
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.library.library_store import Store
from edge_case.runtime.profiles import profile_file
from tests.support import ROOT

V1 = ROOT / "tests/stored/v1"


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


@pytest.mark.parametrize(
    ("checkpoint", "identity"),
    [
        ("edge_case/model/weights/base.safetensors", "b54174574b9cd32226e4e00da6b09f65"),
        ("tests/stored/v2/checkpoint.safetensors", "3a89af28b772a715cbd228c072247fed"),
    ],
    ids=["version 1", "version 2"],
)
def test_checkpoints_are_the_models_that_they_were(checkpoint, identity):
    assert load_model(ROOT / checkpoint).identity().startswith(identity)
