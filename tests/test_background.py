"""What empty rooms look like, on its way from a model to a profile."""

import shutil

import numpy as np
import safetensors.torch
import torch

import edge_case
from edge_case import pictures
from edge_case.model.model import as_batch
from edge_case.training.background import fit_background
from tests.support import SIZE, copy_bundle, replace_background


@torch.no_grad()
def test_background_is_the_means_of_clusters_of_rooms(model):
    rooms = [room for some in pictures.generate(9, SIZE).values() for room in some]
    gammas = model(as_batch(rooms[::3])).gammas
    units = torch.nn.functional.normalize(model.embed(as_batch(rooms), gammas))

    means = fit_background(model, rooms)["embeddings"]

    nearest = torch.cdist(units, means).argmin(1)
    assert len(means) == 24
    for cluster, mean in enumerate(means):
        torch.testing.assert_close(mean, units[nearest == cluster].mean(0), atol=1e-4, rtol=0)


def test_copies_of_one_room_are_one_cluster(model):
    assert len(fit_background(model, [pictures.stranger(SIZE)] * 9)["embeddings"]) == 1


def test_bundle_has_the_models_background(model, bundle):
    expected = model.background["embeddings"]
    np.testing.assert_allclose(bundle.background.embeddings, expected, atol=1e-4)


def test_background_moves_distances_and_no_scores(bundle_path, profile, photos, tmp_path):
    without = edge_case.load(copy_bundle(bundle_path, tmp_path / "b", background=None), "onnx", 1)
    before, after = (
        one.predict(pictures.stranger(SIZE)) for one in (without.adapt(photos), profile)
    )
    assert len(without.background.embeddings) == 0
    assert before.scores == after.scores
    assert before.distance != after.distance


def test_unknown_tensors_are_passed_over(bundle, bundle_path, tmp_path):
    rooms = torch.tensor(bundle.background.embeddings)
    later = {"embeddings": rooms, "later": torch.full((2,), torch.nan, dtype=torch.bfloat16)}
    replace_background(shutil.copytree(bundle_path, tmp_path / "b"), safetensors.torch.save(later))
    assert edge_case.load(tmp_path / "b", "onnx").background.embeddings.tolist() == rooms.tolist()
