"""Each head against its dense textbook form."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from edge_case.runtime import heads
from edge_case.runtime.bundles.settings import UnknownSettings
from edge_case.runtime.heads import linear, unknown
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
    return np.cov(rows.astype(np.float64), rowvar=False, bias=True)


def dense_scores(name, examples, query):
    z, y, means = examples
    members = [z[y == k] for k in range(len(means))]
    if name == "euclidean":
        return [-np.sqrt(((query - mean) ** 2).sum()) for mean in means]
    if name == "cosine":
        return [query @ mean / np.sqrt((query @ query) * (mean @ mean)) for mean in means]
    scores = []
    for mean, rows in zip(means, members, strict=True):
        own, count = covariance(rows), len(rows)
        if name == "mahalanobis-shared":
            own, count = sum(len(m) * covariance(m) for m in members) / len(z), len(z) / len(means)
        weight = count / (count + 1)
        q = weight * own + (1 - weight) * covariance(z) + np.eye(len(query))
        inverse = np.linalg.inv(np.diag(np.diag(q)) if name == "mahalanobis-diagonal" else q)
        left_out = query @ inverse @ query if name == "mahalanobis-shared" else 0
        scores.append(left_out - (query - mean) @ inverse @ (query - mean))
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


@given(tasks())
def test_radii_are_between_the_offset_and_orthogonal(task):
    settings = UnknownSettings()
    radii = unknown.class_radii(task[0], settings)
    assert ((radii >= settings.offset) & (radii < 1.02)).all()


@pytest.mark.parametrize("shot", [1, 2, 5])
def test_radius_with_no_allowance_is_where_new_photos_really_lie(shot):
    rng = np.random.default_rng(0)
    photos = rng.normal(size=(30, 1, 2000)) * np.sqrt(0.7) + rng.normal(
        size=(30, 6, 2000)
    ) * np.sqrt(0.3)
    examples = examples_of(photos[:, :shot].reshape(-1, 2000), np.repeat(np.arange(30), shot))
    settings = UnknownSettings(prior_spread=0.3 if shot == 1 else 0.5, margin=0, offset=1e-9)
    observed = 1 - (heads.unit(photos[:, -1]) * heads.unit(examples.means)).sum(1)

    assert unknown.class_radii(examples, settings).mean() == pytest.approx(
        observed.mean(), rel=0.06
    )
