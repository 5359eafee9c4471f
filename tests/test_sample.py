"""The default adaptation, whose gammas come from a sample."""

from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load

import edge_case
from edge_case import pictures
from edge_case.model.model import as_batch
from edge_case.runtime.adaptation.sample import choose
from tests.support import SIZE, copy_bundle

BLACK = np.zeros((SIZE, SIZE, 3), np.uint8)


@given(st.lists(st.integers(1, 40), min_size=1, max_size=30), st.randoms())
def test_sample_is_balanced_and_bounded(counts, random):
    classes = np.repeat(range(len(counts)), counts).tolist()
    random.shuffle(classes)

    chosen = choose(classes)

    taken = Counter(classes[position] for position in chosen)
    assert len(set(chosen)) == len(chosen) <= 12
    assert len(taken) == min(len(counts), 12)
    assert all(count >= min(counts[k], max(taken.values()) - 1) for k, count in taken.items())
    assert len(chosen) == 12 or min(counts) * len(counts) < 12


def test_sample_spans_the_classes_and_each_ones_photos():
    assert choose(range(24)) == [*range(0, 24, 2)]
    assert choose([0] * 60 + [1]) == [0, 60, 10, 20, 30, 40, 50]


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
@torch.no_grad()
def test_each_class_has_the_same_say_and_all_are_embedded_alike(model, bundle_path, photos, engine):
    """No gammas lie before the first site, so one pass gives those of a whole batch there."""
    [a, b, c], [d, *_] = photos["red ball"], photos["blue square"]
    profile = edge_case.load(bundle_path, engine).adapt({"many": [a, b, c], "one": [d]})

    first = slice(model.adapter.layout[0].channels)
    even, uneven = (model(as_batch(one)).gammas[0] for one in ([a, b, c, d, d, d], [a, b, c, d]))
    np.testing.assert_allclose(profile.gammas[first], even[first], atol=1e-5)
    assert (even - uneven)[first].abs().max() > 1e-4
    embeddings = model.embed(as_batch([a, d, b, c]), torch.tensor(profile.gammas[None]))
    np.testing.assert_allclose(load(profile.to_bytes())["embeddings"], embeddings, atol=2e-3)


def test_photos_outside_the_sample_and_blank_ones_leave_the_gammas_alone(bundle, photos):
    context = {label: members[:2] for label, members in photos.items()}
    slipped = {label: [*members, BLACK] for label, members in context.items()}
    assert bundle.adapt(slipped).gammas.tolist() == bundle.adapt(context).gammas.tolist()

    many = pictures.generate(6, SIZE)
    sampled = {label: members[::2] for label, members in many.items()}
    assert bundle.adapt(many).gammas.tolist() == bundle.adapt(sampled).gammas.tolist()


def test_context_of_blank_photos_alone_does_not_make_them_known(bundle):
    profile = bundle.adapt({"a": [BLACK], "b": [BLACK, ~BLACK]})
    assert not any(profile.predict(photo).known for photo in (BLACK, ~BLACK))


def test_network_runs_once_a_photo_and_twelve_times_more(bundle_path, photos, monkeypatch):
    bundle, calls, steps = edge_case.load(bundle_path, "onnx", 1), [], []
    run = bundle.graphs.engine.run
    monkeypatch.setattr(bundle.graphs.engine, "run", lambda *job: calls.append(job[0]) or run(*job))

    context = {label: members * 5 for label, members in photos.items()}
    bundle.adapt(context, progress=lambda _, *counts: steps.append(counts))

    assert Counter(calls) == {"context": 12, "inference": 60}
    assert steps == [(done, 72) for done in range(1, 73)]


def test_model_that_ignores_the_context_takes_no_sample(bundle, bundle_path, photos, tmp_path):
    defaults = bundle.manifest.defaults.changed(passes=1)
    single = edge_case.load(copy_bundle(bundle_path, tmp_path / "b", defaults=defaults), "onnx", 1)
    assert single.adapt(photos).to_bytes() == bundle.adapt(photos, passes=1).to_bytes()
