"""Exports take minutes, so the tests' bundles are kept until what decides them changes.

`python -m tests.bundles NAME...` brings those of `tests.models` up to date.
"""

import fcntl
import hashlib
import os
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from tests.support import ROOT, SIZE, SMALL

KEPT = ROOT / "build/test-bundles"
SOURCES = (
    "edge_case/export/**/*.py",
    "edge_case/model/**/*.py",
    "edge_case/packaging/staging.py",
    "edge_case/pictures.py",
    "edge_case/evaluation/calibration.py",
    "edge_case/evaluation/precision.py",
    "edge_case/runtime/bundles/*.py",
    "edge_case/runtime/storage/schema.py",
    "edge_case/training/background.py",
    "tests/models.py",
)
ONLY_READS = "edge_case/runtime/bundles/bundle.py"
EXPORTERS = ("coremltools", "executorch", "onnx", "onnxscript", "timm", "torch", "torchao")


def fingerprint(root=ROOT):
    """A hash of what decides every bundle."""
    paths = {path for pattern in SOURCES for path in root.glob(pattern)} - {root / ONLY_READS}
    sources = [(path.relative_to(root).as_posix(), path.read_bytes()) for path in sorted(paths)]
    versions = [version(package) for package in EXPORTERS]
    return hashlib.sha256(repr((sources, versions, SIZE, SMALL)).encode()).hexdigest()


def kept(path, stamp, make):
    """`path`, which `make(path)` writes unless it last did so, to the end, under this `stamp`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".stamp").open("a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)  # Suites that run side by side share the bundles.
        record.seek(0)
        if record.read() != stamp or not path.exists():
            record.truncate(0)
            shutil.rmtree(path, ignore_errors=True)
            make(path)
            record.write(stamp)
    return path


def current(name, make, source=b""):
    """The bundle that `make` writes. `source` is anything else that decides it."""
    if chosen := os.environ.get("EDGE_CASE_KEEP_BUNDLES"):
        if not (path := Path(chosen).resolve() / name).exists():
            make(path)
        return path
    return kept(KEPT / name, fingerprint() + hashlib.sha256(source).hexdigest(), make)


def exported(name):
    """The bundle of a model in `tests.models`."""

    def make(path):
        from tests.models import export_named  # Importing torch takes seconds.

        export_named(name, path)

    return current(name, make)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        exported(name)
