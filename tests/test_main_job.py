"""From a model to predictions: the CaSE authors' on real photos, and ours on generated ones."""

import json
import shutil
import sys

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.numpy import load_file

import edge_case
from edge_case import pictures
from edge_case.model import load_model
from edge_case.model.model import as_batch
from edge_case.runtime.photos import folders
from edge_case.runtime.photos.photo import load_pixels
from edge_case.runtime.profiles.classifier import Classifier
from tests.support import SIZE, cli, examples_of, python, write_classes


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
def test_bundle_reproduces_the_authors_code(shared, upstream_path, engine):
    expected = load_file(shared / "upstream/efficientnet_b0_case_expected.safetensors")
    photos = {str(k): expected["context_images"][expected["context_labels"] == k] for k in range(3)}

    profile = edge_case.load(upstream_path, engine).adapt(photos, passes=8)

    assert np.abs(profile.gammas - expected["gammas"]).max() < 1e-3
    for part in ("context", "query"):
        embeddings = np.stack([profile.embed(image) for image in expected[f"{part}_images"]])
        reference = expected[f"{part}_embeddings"]
        assert np.abs(embeddings - reference).max() < 1e-3 * np.abs(reference).max()


@torch.no_grad()
def against_whole_batch(model, bundle, photos):
    """With five photos a class taught, whether each other photo gets whole-batch CaSE's label.

    There is a row for two passes, and one for the default.
    """
    context = [photo for members in photos.values() for photo in members[:5]]
    queries = [photo for members in photos.values() for photo in members[5:]]
    embeddings = model(as_batch(context + queries), len(context)).embeddings.numpy()
    examples = examples_of(embeddings[: len(context)], np.arange(len(context)) // 5)
    defaults, blank = bundle.manifest.defaults, np.zeros(len(context), bool)
    whole = Classifier.fit((*photos,), examples, blank, defaults.head, defaults, bundle.background)
    labels = [whole.classify(embedding).label for embedding in embeddings[len(context) :]]

    taught = {label: members[:5] for label, members in photos.items()}
    profiles = bundle.adapt(taught, passes=2), bundle.adapt(taught)

    return np.array([[one.predict(query).label for query in queries] for one in profiles]) == labels


def test_agreement_with_whole_batch_on_real_photos(shared, upstream_path):
    model = load_model(shared / "upstream/efficientnet_b0_case.dat")
    bundle = edge_case.load(upstream_path, "onnx", threads=1)
    agreed = []
    for classes in folders.read_domains(shared / "data/val").values():
        photos = {
            label: [load_pixels(path, 96) for path in paths[:15]]
            for label, paths in list(classes.items())[:10]
        }
        agreed.append(against_whole_batch(model, bundle, photos))
    two_passes, default = np.hstack(agreed)
    assert len(default) > 400
    assert two_passes.mean() >= 0.99
    assert default.mean() >= 0.97  # Measured: 0.978, with a sample of 12 of up to 50 photos.


def test_agreement_with_whole_batch_on_generated_pictures(model, bundle):
    """Each thing is two classes, so that every label is a close call."""
    photos = {
        f"{label} {half}": members[half::2]
        for label, members in pictures.generate(40, SIZE).items()
        for half in range(2)
    }
    two_passes, default = against_whole_batch(model, bundle, photos)
    assert two_passes.mean() >= 0.95
    assert default.mean() >= 0.95


def accuracy_from_the_command_line(bundle_path, data, scratch):
    queries = []
    for label, paths in folders.read_classes(data).items():
        (scratch / "teach" / label).mkdir(parents=True)
        for path in paths[:5]:
            shutil.copy(path, scratch / "teach" / label)
        queries += paths[5:15]

    adapted = cli("adapt", bundle_path, scratch / "teach", "--out", scratch / "p", "--json")
    results = json.loads(cli("predict", bundle_path, scratch / "p", *queries, "--json").stdout)

    assert json.loads(adapted.stdout)["engine"] == "executorch"
    pairs = zip(results, queries, strict=True)
    return np.mean([result["label"] == path.parent.name for result, path in pairs])


def test_groceries_from_the_command_line(shared, upstream_path, tmp_path):
    data = shared / "data/val/grocery"
    assert accuracy_from_the_command_line(upstream_path, data, tmp_path) > 0.7  # Chance is 0.09.


def test_generated_pictures_from_the_command_line(bundle_path, tmp_path):
    data = write_classes(tmp_path / "data", pictures.generate(10, 2 * SIZE))
    assert accuracy_from_the_command_line(bundle_path, data, tmp_path) == 1


PEAK = """
import re, sys, edge_case
bundle = edge_case.load(sys.argv[1], "onnx", threads=1)
for count in (5, 50):
    bundle.adapt({str(label): [sys.argv[2]] * count for label in range(10)})
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_does_not_grow_with_the_photos(bundle_path, tmp_path):
    Image.fromarray(pictures.stranger(256)).save(photo := tmp_path / "photo.png")
    few, many = map(int, python("-c", PEAK, bundle_path, photo).stdout.split())
    # Holding 450 more decoded photos would take 88 MB.
    assert many - few < 25_000
