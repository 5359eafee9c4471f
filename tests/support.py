"""Files and commands that several test modules build."""

import json
import os
import shutil
import struct
import subprocess
import sys
import zlib
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import safetensors.numpy
from PIL import Image

import edge_case
from edge_case.runtime.bundles.bundle_file import BundleFile
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.heads import Examples
from edge_case.runtime.storage import schema

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("EDGE_CASE_SHARED", ROOT.parent / "shared")).resolve()
RELEASED = ROOT / "tests/stored/671300c"
SIZE = 64
SMALL = "mobilenetv3_small_100.lamb_in1k"
# Their order differs between UTF-8 and UTF-16, and two need escaping in JSON.
LABELS = ["\U0001f511 keys", "\ufb01le", 'the "good" mug', "Zoë/../x\\y"]
# For each EXIF orientation, what turns the upright photo into the stored one.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def released_bundle(engine="onnx"):
    return edge_case.load(RELEASED / "bundle", engine, threads=1)


@contextmanager
def counted_runs(bundle):
    """A list that gains the name of each graph that the bundle runs."""
    names, run = [], bundle.graphs.run

    def counted(graph, *arguments):
        names.append(graph)
        return run(graph, *arguments)

    with mock.patch.object(bundle.graphs, "run", counted):
        yield names


def examples_of(embeddings, classes):
    embeddings, classes = np.asarray(embeddings, np.float32), np.asarray(classes, np.int32)
    means = np.stack([embeddings[classes == k].mean(0) for k in range(classes.max() + 1)])
    return Examples(embeddings, classes, means)


def true_box(place, size):
    """The box of a thing that `pictures.scene` drew at `place`."""
    x, y, width = place
    across, down = (0.45 * width * min(size) / side for side in size)
    return edge_case.Box(x - across, y - down, x + across, y + down)


def grainy(photo, grain, seed=0):
    noise = np.random.default_rng(seed).normal(0, grain, np.shape(photo))
    return Image.fromarray((np.asarray(photo) + noise).clip(0, 255).astype(np.uint8))


def png(width, height, depth, color_type, rows):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def write_classes(folder, classes):
    for label, photos in classes.items():
        (folder / label).mkdir(parents=True)
        for number, pixels in enumerate(photos):
            Image.fromarray(pixels).save(folder / label / f"{number}.png")
    return folder


def copy_bundle(source, target, **changes):
    """A copy of a bundle, with `changes` to its manifest under a valid checksum."""
    shutil.copytree(source, target)
    manifest = read_manifest(source).model_copy(update=changes)
    (target / "manifest.json").write_bytes(schema.encode_json(manifest))
    return target


def replace_background(bundle, data):
    """Give a bundle another background file, under a valid manifest."""
    (path := bundle / "background.safetensors").write_bytes(data)
    manifest = read_manifest(bundle).changed(background=BundleFile.of(path, bundle))
    (bundle / "manifest.json").write_bytes(schema.encode_json(manifest))


def as_another_model(source, target):
    model = read_manifest(source).model.changed(identity="f" * 64)
    return copy_bundle(source, target, model=model)


def rewritten(source, edit):
    """A profile, or a checkpoint's bytes, as another writer has it, under a valid checksum."""
    data = source if isinstance(source, bytes) else source.to_bytes()
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    record = json.loads(header["__metadata__"]["edge_case"]) | {"checksum": schema.UNSEALED}
    tensors = safetensors.numpy.load(data)
    edit(record, tensors)
    return schema.seal(safetensors.numpy.save(tensors, {"edge_case": json.dumps(record)}))


def edit_json(path, edit):
    document = json.loads(path.read_text())
    edit(document)
    path.write_text(json.dumps(document))


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def cli(*arguments, status=0):
    """Run the real command. Success must leave standard error empty."""
    result = python("-m", "edge_case", *arguments, status=status)
    assert "Traceback" not in result.stderr
    assert status or result.stderr == ""
    return result


def python(*arguments, status=0, **options):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert result.returncode == status, result.stderr
    return result
