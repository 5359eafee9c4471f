"""What a later release adds to a file is passed over, unless the file requires it."""

import shutil

import onnx
import pytest

import edge_case
from edge_case import DamagedFile, EngineUnavailable, Library, UnsupportedVersion
from edge_case.benchmark.host import check_reference
from edge_case.runtime.bundles.bundle_file import BundleFile
from edge_case.runtime.bundles.manifest import read_manifest
from tests.extensions import FEATURE, extend_bundle, extend_library, extend_profile, reseal
from tests.support import snapshot


@pytest.fixture
def library(bundle, photos, tmp_path):
    Library(tmp_path / "library", bundle).add("red ball", photos["red ball"])
    return tmp_path / "library"


def test_bundle(bundle_path, photos, profile, tmp_path):
    later = edge_case.load(extend_bundle(bundle_path, tmp_path / "later"), "onnx", 1)
    assert later.manifest.formats == read_manifest(bundle_path).formats
    assert later.adapt(photos).to_bytes() == profile.to_bytes()
    with pytest.raises(UnsupportedVersion, match=FEATURE):
        edge_case.load(extend_bundle(bundle_path, tmp_path / "requires", [FEATURE]))


def test_profile(bundle, profile, tmp_path):
    profile.save(tmp_path / "p")
    later = bundle.load_profile(extend_profile(tmp_path / "p", tmp_path / "later"))
    assert later.to_bytes() == profile.to_bytes()
    with pytest.raises(UnsupportedVersion, match=FEATURE):
        bundle.load_profile(extend_profile(tmp_path / "p", tmp_path / "requires", [FEATURE]))


def test_library(library, bundle, tmp_path):
    later = extend_library(library, tmp_path / "later")
    files, opened = snapshot(later), Library(later, bundle)
    assert opened.profile.to_bytes() == Library(library, bundle).profile.to_bytes()
    assert snapshot(later) == files
    opened.rename("red ball", "tomato")
    assert b"later" not in (later / "library.json").read_bytes()


@pytest.mark.parametrize("recover", [False, True])
@pytest.mark.parametrize("option", ["requires", "profile_requires"])
def test_library_that_requires_more_is_left_alone(library, bundle, tmp_path, option, recover):
    later = extend_library(library, tmp_path / "later", **{option: [FEATURE]})
    files = snapshot(later)
    with pytest.raises(UnsupportedVersion, match=FEATURE):
        Library(later, bundle, recover=recover)
    assert snapshot(later) == files


def test_tensors_are_found_by_name_beside_unknown_outputs(bundle_path, photos, profile, tmp_path):
    later = shutil.copytree(bundle_path, tmp_path / "later")

    def edit(manifest):
        [held] = [held for held in manifest["formats"] if held["engine"] == "onnx"]
        for name, signature in manifest["graphs"].items():
            path = later / held["entries"][name]["path"]
            model = onnx.load(path, load_external_data=False)
            model.graph.node.append(onnx.helper.make_node("Shape", ["image"], ["later"]))
            model.graph.output.append(
                onnx.helper.make_tensor_value_info("later", onnx.TensorProto.INT64, [4])
            )
            signature["outputs"].append({"name": "later", "shape": ["any"]})
            for tensors in (model.graph.input, model.graph.output, *signature.values()):
                tensors.reverse()
            path.write_bytes(model.SerializeToString())
        held["files"] = [
            BundleFile.of(later / f["path"], later).model_dump() for f in held["files"]
        ]

    reseal(later / "manifest.json", edit)
    bundle = edge_case.load(later, "onnx", 1)
    assert bundle.adapt(photos).to_bytes() == profile.to_bytes()
    assert check_reference(bundle.graphs.engine, bundle.manifest, later, 1e-3).passed


@pytest.mark.parametrize(
    ("edit", "error"),
    [
        (
            lambda m: m["graphs"]["inference"]["inputs"].append(
                {"name": "later", "shape": [1, 1], "description": ""}
            ),
            DamagedFile,
        ),
        (lambda m: m["graphs"]["context"]["outputs"][1].update(name="later"), DamagedFile),
        (lambda m: m["graphs"].update(later=m["graphs"].pop("context")), DamagedFile),
        (lambda m: m["formats"][0]["entries"].update(context=1), DamagedFile),
        (lambda m: m["graphs"].pop("inference"), DamagedFile),
        (lambda m: m["formats"][0]["entries"].pop("inference"), DamagedFile),
        (lambda m: m["graphs"].pop("cells"), DamagedFile),
        (lambda m: m["graphs"]["inference"]["outputs"].pop(), DamagedFile),
        (lambda m: m["formats"][-1]["entries"].pop("cells"), DamagedFile),
        (lambda m: m["graphs"]["cells"]["outputs"][0].update(name="later"), DamagedFile),
        (lambda m: m["graphs"]["cells"]["outputs"][0].update(shape=[1, 8, 3, 2]), DamagedFile),
        (lambda m: m["graphs"]["cells"]["inputs"][0].update(shape=[1, 3, 9999, 9999]), DamagedFile),
        (lambda m: m.update(requires=FEATURE), DamagedFile),
        (lambda m: m.update(formats=[{"engine": "later"}]), EngineUnavailable),
    ],
)
def test_what_cannot_be_passed_over(bundle_path, tmp_path, edit, error):
    shutil.copy(bundle_path / "manifest.json", tmp_path)
    reseal(tmp_path / "manifest.json", edit)
    with pytest.raises(error):
        read_manifest(tmp_path)
