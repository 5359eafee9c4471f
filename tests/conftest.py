"""Exports take minutes, so each bundle is made once for the whole run."""

import os
from pathlib import Path

import pytest
import torch
from hypothesis import HealthCheck, settings

import edge_case
from edge_case import pictures
from tests.models import export_named, tiny_model
from tests.support import SHARED, SIZE, cli, write_classes

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
torch.set_num_threads(1)


def _made(tmp_path_factory, name, make):
    """While working on the runtime, set EDGE_CASE_KEEP_BUNDLES to a folder to skip the exports."""
    path = Path(os.environ.get("EDGE_CASE_KEEP_BUNDLES") or tmp_path_factory.getbasetemp()) / name
    if not path.exists():
        make(path)
    return path


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        skip = pytest.fail if os.environ.get("EDGE_CASE_REQUIRE_SHARED") else pytest.skip
        skip("needs the real photos and reference checkpoint: set EDGE_CASE_SHARED")
    return SHARED


@pytest.fixture(scope="session")
def model():
    return tiny_model()


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """From the name of a model in `tests.models` to its bundle, in all three formats."""
    return lambda name: _made(tmp_path_factory, name, lambda path: export_named(name, path))


@pytest.fixture(scope="session")
def bundle_path(exported):
    return exported("tiny")


@pytest.fixture(scope="session")
def bundle(bundle_path):
    return edge_case.load(bundle_path, engine="onnx", threads=1)


@pytest.fixture(scope="session")
def upstream_path(shared, tmp_path_factory):
    """The CaSE authors' EfficientNet-B0, exported from the command line with default options."""
    arguments = ("export", shared / "upstream/efficientnet_b0_case.dat", "--size", 96)
    return _made(tmp_path_factory, "upstream", lambda path: cli(*arguments, "--out", path))


@pytest.fixture(scope="session")
def photos():
    return pictures.generate(3, SIZE)


@pytest.fixture(scope="session")
def queries():
    return {label: photo for label, [photo] in pictures.generate(1, SIZE, seed=7).items()}


@pytest.fixture(scope="session")
def profile(bundle, photos):
    return bundle.adapt(photos)


@pytest.fixture
def photo_folder(photos, tmp_path):
    return write_classes(tmp_path / "photos", photos)
