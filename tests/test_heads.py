"""Each head against its dense textbook form."""

import statistics
from statistics import harmonic_mean

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from edge_case.runtime import heads
from edge_case.runtime.heads import linear
from tests.support import examples_of


@st.composite
def tasks(draw):
    """One class or several, of unequal sizes from one photo up, with N on both sides of D."""
    counts = draw(st.lists(st.integers(1, 9), min_size=1, max_size=5))
    size, rng = draw(st.integers(2, 40)), np.random.default_rng(draw(st.integers(0, 2**32)))
    classes = rng.permutation(np.repeat(np.arange(len(counts)), counts))
    embeddings = 2 + rng.normal(size=(len(counts), size))[classes] * 2
    embeddings += rng.normal(size=embeddings.shape)
    return examples_of(embeddings, classes), rng.normal(2, 2, size).astype(np.float32)


def covariance(rows):
    centred = rows - rows.mean(0, dtype=np.float64)
    return centred.T @ centred / len(rows)


def dense_shared_scores(members, query):
    """Every class is given an axis of its own, along which only its mean is moved."""
    counts = np.array([len(rows) for rows in members])
    noise = [np.trace(covariance(rows)) * len(rows) / max(len(rows) - 1, 1) for rows in members]
    excess = np.maximum(1 / statistics.median_low(counts) - 1 / counts, 0)
    moves = np.diag(np.sqrt(0.6 * np.array(noise) * excess))
    moved = [
        np.hstack([rows, np.tile(move, (len(rows), 1))])
        for rows, move in zip(members, moves, strict=True)
    ]
    means, x = np.array([rows.mean(0) for rows in moved]), np.pad(query, (0, len(members)))
    within = np.mean([covariance(rows) for rows in moved], axis=0)
    weight = harmonic_mean(counts.tolist()) / (harmonic_mean(counts.tolist()) + 1)
    q = weight * within + (1 - weight) * (within + covariance(means)) + np.eye(len(x))
    inverse = np.linalg.inv(q)
    return [x @ inverse @ x - (x - mean) @ inverse @ (x - mean) for mean in means]


def dense_scores(name, examples, query):
    z, y, means = examples
    members = [z[y == k] for k in range(len(means))]
    if name == "euclidean":
        return [-np.sqrt(((query - mean) ** 2).sum()) for mean in means]
    if name == "cosine":
        return [query @ mean / np.sqrt((query @ query) * (mean @ mean)) for mean in means]
    if name == "mahalanobis-shared":
        return dense_shared_scores(members, query)
    scores = []
    for mean, rows in zip(means, members, strict=True):
        own, count = covariance(rows), len(rows)
        weight = count / (count + 1)
        q = weight * own + (1 - weight) * covariance(z) + np.eye(len(query))
        inverse = np.linalg.inv(np.diag(np.diag(q)) if name == "mahalanobis-diagonal" else q)
        scores.append(-(query - mean) @ inverse @ (query - mean))
    return scores


@pytest.mark.parametrize("name", [name for name in heads.FIT if name != "linear"])
@given(tasks())
def test_head_equals_its_dense_form(name, task):
    examples, query = task
    scores = heads.FIT[name](examples).scores(query)
    np.testing.assert_allclose(scores, dense_scores(name, examples, query), rtol=1e-4, atol=1e-3)


def test_linear_head_equals_torchs_adam_on_the_same_batches():
    rng = np.random.default_rng(0)
    classes = np.repeat([0, 1, 2], [1, 4, 7])
    examples = examples_of(rng.normal(size=(12, 20)) + classes[:, None], classes)
    layer = torch.nn.Linear(20, 3)
    for parameter in layer.parameters():
        torch.nn.init.zeros_(parameter)
    optimizer = torch.optim.Adam(layer.parameters(), weight_decay=1e-5)
    batches = np.random.default_rng(linear.SEED).integers(12, size=(500, 128))
    for batch, rate in zip(batches, np.linspace(1e-3, 1e-5, 500), strict=True):
        optimizer.param_groups[0]["lr"] = rate
        optimizer.zero_grad()
        logits = layer(torch.tensor(examples.embeddings[batch]))
        torch.nn.functional.cross_entropy(logits, torch.tensor(classes[batch])).backward()
        optimizer.step()

    weight, bias = linear.fit_linear(examples)

    np.testing.assert_allclose(weight, layer.weight.detach(), atol=1e-4)
    np.testing.assert_allclose(bias, layer.bias.detach(), atol=1e-4)


@pytest.mark.parametrize("name", heads.FIT)
@pytest.mark.parametrize("value", [0.0, 3.0])
def test_identical_embeddings_give_finite_scores(name, value):
    examples = examples_of(np.full((4, 8), value), [0, 0, 1, 1])
    assert np.isfinite(heads.FIT[name](examples).scores(examples.means[0])).all()


def test_class_of_one_view_handicaps_no_other(monkeypatch):
    classes = np.repeat(range(6), [1, 5, 5, 5, 5, 4])
    examples = examples_of(np.random.default_rng(0).normal(size=(len(classes), 50)), classes)
    fitted = heads.mahalanobis.fit_shared(examples)

    monkeypatch.setattr(heads.mahalanobis, "HANDICAP", 0)

    np.testing.assert_array_equal(fitted.bias, heads.mahalanobis.fit_shared(examples).bias)


def test_class_of_200_does_not_take_the_queries_of_classes_of_2():
    """The classes lie so close that a third of the queries go astray, whatever their sizes."""
    rng = np.random.default_rng(0)
    photos = rng.normal(0, 0.3, (8, 1, 256)) + rng.normal(size=(8, 300, 256))

    def accuracy(counts):
        context = np.vstack([members[:n] for members, n in zip(photos, counts, strict=True)])
        head = heads.FIT["mahalanobis-shared"](examples_of(context, np.repeat(range(8), counts)))
        return np.mean([head.scores(q).argmax() == k for k in range(1, 8) for q in photos[k, 200:]])

    assert accuracy([200] + [2] * 7) > accuracy([2] * 8) - 0.05
