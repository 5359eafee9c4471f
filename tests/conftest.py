"""What the tests share, and the `--quick` selection."""

import os

import pytest
import torch
from hypothesis import HealthCheck, settings

import edge_case
from edge_case import pictures
from tests import bundles
from tests.models import mini_model, tiny_model
from tests.support import ROOT, SHARED, SIZE, cli, write_classes

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
torch.set_num_threads(1)


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="leave out slow tests and real photos, and use a model that needs no download",
    )


def pytest_collection_modifyitems(config, items):
    def is_slow(item):
        return item.get_closest_marker("slow") or {"shared", "exported"} & set(item.fixturenames)

    if config.option.quick:
        config.hook.pytest_deselected(items=[item for item in items if is_slow(item)])
        items[:] = [item for item in items if not is_slow(item)]


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        skip = pytest.fail if os.environ.get("EDGE_CASE_REQUIRE_SHARED") else pytest.skip
        skip("needs the real photos and reference checkpoint: set EDGE_CASE_SHARED")
    return SHARED


@pytest.fixture(scope="session")
def model(pytestconfig):
    return mini_model() if pytestconfig.option.quick else tiny_model()


@pytest.fixture(scope="session")
def exported():
    """From the name of a model in `tests.models` to its bundle."""
    return bundles.exported


@pytest.fixture(scope="session")
def bundle_path(pytestconfig):
    """That of `model`, in all three formats."""
    return bundles.exported("mini" if pytestconfig.option.quick else "tiny")


@pytest.fixture(scope="session")
def bundle(bundle_path):
    return edge_case.load(bundle_path, engine="onnx", threads=1)


@pytest.fixture(scope="session")
def small_path():
    """The built-in `small` on ONNX, for what only a trained model gets right."""
    return bundles.current(
        "small",
        lambda path: cli("export", "small", "--to", "onnx", "--out", path),
        (ROOT / "edge_case/model/weights/small.safetensors").read_bytes(),
    )


@pytest.fixture(scope="session")
def upstream_path(shared):
    """The CaSE authors' EfficientNet-B0, exported from the command line with default options."""
    source = shared / "upstream/efficientnet_b0_case.dat"
    return bundles.current(
        "upstream",
        lambda path: cli("export", source, "--size", 96, "--out", path),
        source.read_bytes(),
    )


@pytest.fixture(scope="session")
def photos():
    return pictures.generate(3, SIZE)


@pytest.fixture(scope="session")
def queries():
    return {label: photo for label, [photo] in pictures.generate(1, SIZE, seed=7).items()}


@pytest.fixture(scope="session")
def profile(bundle, photos):
    return bundle.adapt(photos)


@pytest.fixture(scope="session")
def finding_profile(bundle, photos):
    return bundle.adapt(photos, find=True)


@pytest.fixture(scope="session")
def small(small_path):
    return edge_case.load(small_path, threads=1)


@pytest.fixture(scope="session")
def small_profile(small):
    """It can find the generated things."""
    return small.adapt(pictures.generate(4, 256), find=True)


@pytest.fixture
def photo_folder(photos, tmp_path):
    return write_classes(tmp_path / "photos", photos)
