"""The models that ship."""

import socket
import tomllib

import numpy as np
import pytest
import torch

from benchmarks.pruning import SKIPPED
from edge_case.evaluation.domains import load_domains
from edge_case.evaluation.trials import Grid
from edge_case.export.checks.accuracy import Gate
from edge_case.export.checks.parity import TOLERANCES
from edge_case.export.sources import Sources
from edge_case.model import load_model
from edge_case.model.loading import BUILT_IN
from edge_case.model.model import as_batch
from edge_case.runtime.engines.graphs import relative_error
from edge_case.training import TrainingRecipe
from edge_case.training.episodes import validation_episode
from edge_case.training.objective import held_out_distances
from tests.support import ROOT, python

pytestmark = pytest.mark.slow

WEIGHTS = ROOT / "edge_case/model/weights"


@pytest.mark.parametrize("name", BUILT_IN)
def test_weights_are_what_the_recipe_describes(name):
    def read(stage):
        return TrainingRecipe(**tomllib.loads((WEIGHTS / stage).with_suffix(".toml").read_text()))

    last, config = read(name), load_model(name).config
    first = read(last.start) if last.start else last
    adapter = first.adapter.changed(skip=SKIPPED) if name == "base" else first.adapter
    assert (config.backbone, config.adapter, config.size) == (first.backbone, adapter, 224)
    assert config.defaults.strength in last.strengths
    assert (WEIGHTS / f"{name}.safetensors").stat().st_size < 2e6


@pytest.mark.parametrize("name", BUILT_IN)
@torch.no_grad()
def test_beats_its_frozen_backbone_on_new_characters(shared, name):
    model, [domain] = load_model(name), load_domains(shared / "data/val/omniglot")
    episode = validation_episode(domain, model.config.size, np.random.default_rng(0))

    def accuracy(strength):
        embeddings = model(episode.images, episode.way * episode.shot, strength).embeddings
        distances, labels = held_out_distances(embeddings, episode, splits=20)
        return (distances.argmin(1) == labels).float().mean()

    assert accuracy(model.config.defaults.strength) > accuracy(0) + 0.03


@torch.no_grad()
def test_lite_in_static_int8_stays_close_on_photos_of_another_kind(shared):
    model, [domain] = load_model("lite"), load_domains(shared / "data/val/dreambooth")
    model.config = model.config.changed(size=128)
    images = as_batch(Grid.draw(domain, np.random.default_rng(0)).pixels(128, 10))
    sources = Sources(model, Gate(model, shared / "data/val/flowers5", 2), fixed_ranges=True)

    models = model, sources.of("onnx", "int8")
    full, lower = (one(images).embeddings for one in models)
    maxima = [one.embed_with_maxima(images, model.adapter.neutral)[1].numpy() for one in models]

    assert sources.is_static("onnx", "int8")
    assert torch.cosine_similarity(full, lower).min() > 0.99
    errors = [relative_error(b, a, "maxima") for a, b in zip(*maxima, strict=True)]
    assert max(errors) < TOLERANCES["int8"]


def test_cached_backbone_needs_no_connection(monkeypatch, tmp_path):
    identity = load_model("small").identity()
    script = "from edge_case.model import load_model; print(load_model('small').identity())"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        result = python("-c", script, timeout=120)
    assert (result.stdout.strip(), result.stderr) == (identity, "")
