"""Input past a limit is refused at once: each case runs with little memory and time to spend."""

import sys

import pytest
from PIL import Image

from tests.support import png, python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

CAPPED = """
import resource, sys, edge_case
from edge_case.runtime.photos.photo import load_pixels
bundle = edge_case.load(sys.argv[1], "onnx", threads=1)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 150_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
try:
    print(eval(sys.argv[2]))
except edge_case.LimitExceeded as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("bundle.adapt({'a': ['huge.png']})", "3,600,000,000 pixels"),
        ("bundle.adapt({'a': iter(lambda: 'never opened', None)})", "10,000 photos"),
        ("bundle.adapt({'a': ['never opened'] * 10_000, 'b': ['nor this']})", "10,001 photos"),
        ("bundle.adapt({str(n): ['never opened'] for n in range(1001)})", "1,001 classes"),
        ("bundle.adapt({'a' * 1001: ['never opened']})", "1,001 bytes"),
        ("bundle.load_profile('huge.profile')", "huge.profile has 40,000,000,000 bytes"),
        ("edge_case.load('.')", "manifest.json has 40,000,000,000 bytes"),
        ("edge_case.Library('.', bundle)", "library.json has 40,000,000,000 bytes"),
    ],
)
@pytest.mark.slow
def test_refusal(bundle_path, tmp_path, call, cause):
    (tmp_path / "huge.png").write_bytes(png(60_000, 60_000, 8, 2, bytes(1000)))
    for name in ("huge.profile", "manifest.json", "library.json"):
        with (tmp_path / name).open("wb") as sparse:
            sparse.truncate(40_000_000_000)
    assert cause in python("-c", CAPPED, bundle_path, call, cwd=tmp_path).stdout


def test_200_megapixels_are_within_the_limit_and_the_cap(bundle_path, tmp_path):
    Image.new("L", (16_320, 12_240), 77).save(tmp_path / "phone.jpg")
    result = python("-c", CAPPED, bundle_path, "load_pixels('phone.jpg', 224).mean()", cwd=tmp_path)
    assert (float(result.stdout), result.stderr) == (77, "")


def test_photo_too_large_for_the_free_memory_is_named(bundle_path, tmp_path):
    (tmp_path / "scan.png").write_bytes(png(10_000, 10_000, 8, 2, bytes(1000)))
    result = python("-c", CAPPED, bundle_path, "load_pixels('scan.png', 224)", cwd=tmp_path)
    assert "scan.png is too large for the memory" in result.stdout
