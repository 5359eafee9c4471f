"""Each adapter against its paper's formulas, then through both graphs in every format."""

import math

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

import edge_case
from edge_case import InvalidInput
from edge_case.export.split import split
from edge_case.model import AdapterConfig, Model, ModelConfig, adapters, backbones
from edge_case.model.adapters.case import GammaGenerator
from edge_case.model.backbones import Modulation, Site
from edge_case.model.model import as_batch
from edge_case.runtime.adaptation.context import gather
from edge_case.runtime.adaptation.passes import adapt_in_passes
from edge_case.runtime.engines.graphs import Graphs
from tests.models import VARIANTS, disturbed, variant
from tests.support import SIZE

SITES = [Site("a", 40), Site("b", 40), Site("c", 128)]


@pytest.fixture(autouse=True)
def _seeded_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


@pytest.fixture
def images(photos):
    return as_batch([photo for _, photo in gather(photos, SIZE).photos])


def mlp(generator, x):
    return generator.last(functional.silu(generator.second(functional.silu(generator.first(x)))))


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("output", ["sigmoid", "linear"])
def test_case_follows_the_formula_and_starts_at_one(standardize, output):
    config = AdapterConfig(reduction=8, min_units=16, standardize=standardize, output=output)
    generator, mean = GammaGenerator(200, config), torch.rand(1, 200) * 5
    assert (generator(mean) == 1).all()

    z = (mean - mean.mean()) / (mean.var(correction=0) + 1e-5).sqrt() if standardize else mean
    raw = mlp(disturbed(generator), z)

    assert (generator.first.out_features, GammaGenerator(99, config).first.out_features) == (25, 16)
    torch.testing.assert_close(generator(mean), raw if output == "linear" else 2 * raw.sigmoid())


def test_se_gates_each_photo_by_its_own_raw_mean(images):
    model = variant("se", output="sigmoid")
    gates = {
        site.name: lambda mean, g=generator: (
            0.7 + 0.3 * 2 * mlp(g, mean.flatten(1)).sigmoid().view(mean.shape)
        )
        for site, generator in zip(model.backbone.sites, model.adapter.generators, strict=True)
    }
    expected = model.finish(model.backbone((images / 255 - 0.5) / 0.25, Modulation(gates=gates)))
    torch.testing.assert_close(model(images, 3, strength=0.3).embeddings, expected)


def test_film_follows_the_formula(images):
    model = variant("film", skip=())
    film, x = model.adapter, (images / 255 - 0.5) / 0.25
    encoded = x[:5]
    for conv, norm, *_ in film.encoder:
        normed = functional.group_norm(conv(encoded), 8, norm.weight.flatten(), norm.bias.flatten())
        encoded = functional.max_pool2d(normed.relu(), 2)
    z = encoded.mean((0, 2, 3))
    u = [
        g.last(functional.layer_norm(g.first(z), [64], g.gain[0], g.offset[0]).relu())
        for g in film.generators
    ]
    moves = [
        (r * one)[:, None, None] for r, one in zip(film.r[0].split([*map(len, u)]), u, strict=True)
    ]
    sites = model.backbone.sites
    films = {site.name: (1 + moves[n], moves[len(sites) + n]) for n, site in enumerate(sites)}

    expected = model.finish(model.backbone(x, Modulation(films=films)))

    torch.testing.assert_close(model(images, 5).embeddings, expected, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(film.penalty(), 0.001 * film.r.square().sum())


def attend(x, y, attention, projections):
    """Att(X, Y), one head at a time."""
    q, k, v = attention.query(x), projections.key(y), projections.value(y)
    width = q.shape[1]
    parts = zip(*(one.chunk(max(1, width // 32), 1) for one in (q, k, v)), strict=True)
    o = torch.cat([q + (q @ k.T / math.sqrt(width)).softmax(1) @ v for q, k, v in parts], 1)
    return o + attention.mix(o).relu()


@pytest.mark.parametrize("gate", ["hard", "soft"])
@pytest.mark.parametrize("fusion", ["channel", "scalar", "average", "none"])
def test_tri_m_follows_the_formula_folded_or_not(gate, fusion):
    config = AdapterConfig(name="tri-m", domains=3, gate=gate, fusion=fusion)
    tri_m, z = disturbed(adapters.build(config, SITES)), torch.randn(1, 64)
    logits = tri_m.gate(z)
    shares = functional.one_hot(logits.argmax(1), 3) if gate == "hard" else logits.softmax(1)
    expected = list((shares.float() @ tri_m.specific.weight.T).split([40, 40, 128] * 2, 1))
    for index, part in enumerate(tri_m.cooperative):
        stage, memory = tri_m.stages[str(expected[index].shape[1])], part.memory
        inner = attend(memory.table, memory.table, memory.attention, memory.inner)
        cooperative = attend(stage.query(z).relu(), inner, part.attention, memory.outer)
        alpha = 0.5 if fusion == "average" else stage.alpha(z).sigmoid()
        assert torch.as_tensor(alpha).numel() == (cooperative.numel() if fusion == "channel" else 1)
        expected[index] = alpha * expected[index] + (1 - alpha) * cooperative

    assert len(tri_m.cooperative) == (0 if fusion == "none" else 6)
    assert (tri_m.domain_logits(z) is None) == (gate == "soft")
    torch.testing.assert_close(tri_m.directions(z), torch.cat(expected, 1))
    tri_m.fold()
    torch.testing.assert_close(tri_m.directions(z), torch.cat(expected, 1))
    assert not any("table" in name for name in tri_m.state_dict())


@pytest.mark.parametrize(
    ("backbone", "adapter", "millions"),
    [
        ("efficientnet_b0", {"name": "case"}, "0.4"),
        ("efficientnet_b0", {"name": "film"}, "1.7"),
        ("resnet18_5x5", {"name": "tri-m", "domains": 8}, "7.78"),
    ],
)
def test_parameters_are_as_many_as_the_papers_say(backbone, adapter, millions):
    model = Model(ModelConfig(backbone=backbone, adapter=adapter), backbones.untrained(backbone))
    count = nn.utils.parameters_to_vector(model.adapter.parameters()).numel()
    assert f"{count / 1e6:.{len(millions) - 2}f}" == millions


@pytest.mark.parametrize("name", adapters.ADAPTERS)
def test_strength_0_is_the_frozen_backbone_and_1_is_not(name, images):
    model = variant(name)
    frozen = model.finish(model.backbone((images / 255 - 0.5) / 0.25, Modulation()))
    torch.testing.assert_close(model(images, strength=0).embeddings, frozen)
    assert torch.allclose(model(images).embeddings, frozen, atol=1e-3) == (name == "none")


@pytest.mark.parametrize(
    ("name", "passes"), [("none", 1), ("se", 1), ("film", 2), ("tri-m", 2), ("case", 9)]
)
@pytest.mark.slow
def test_streaming_reaches_the_whole_batch(name, passes, photos, images):
    model = variant(name)
    graphs = split(model)
    gammas, examples, _ = adapt_in_passes(
        Graphs(graphs, graphs.signatures), gather(photos, SIZE), passes=passes, strength=0.8
    )
    whole = model(images, strength=0.8)
    assert model.config.defaults.passes == min(passes, 2)
    np.testing.assert_allclose(gammas, whole.gammas[0], atol=1e-5)
    np.testing.assert_allclose(examples.embeddings, whole.embeddings, atol=1e-4)


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
@pytest.mark.parametrize("name", VARIANTS)
def test_bundle_predicts_as_the_model_does(name, engine, exported, photos, images, tmp_path):
    bundle, whole = edge_case.load(exported(name), engine), variant(name)(images)
    bundle.adapt(photos).save(tmp_path / "profile")
    profile = bundle.load_profile(tmp_path / "profile")
    first = photos[profile.labels[0]][0]

    assert {held.engine for held in bundle.manifest.formats} == {"executorch", "onnx", "coreml"}
    assert sum(site.channels for site in bundle.manifest.model.sites) == len(profile.gammas)
    np.testing.assert_allclose(profile.embed(first), whole.embeddings[0], atol=1e-3)
    assert profile.predict(first).label == profile.labels[0]


def test_skipped_sites_are_left_alone(images):
    some, every = variant("case", skip=("layer[1-3].*", "layer4.0.conv1")), variant("case")
    gammas = torch.ones(1, every.adapter.gamma_size)
    gammas[:, -16:] = some(images).gammas
    assert some.adapter.sites == [Site("layer4.0.conv2", 16)]
    torch.testing.assert_close(some(images).embeddings, every.embed(images, gammas))


@pytest.mark.parametrize(
    ("name", "option"),
    [("case", {"standardize": False}), ("case", {"output": "linear"}), ("tri-m", {"gate": "soft"})],
)
def test_an_option_changes_the_identity_even_with_the_same_weights(name, option):
    usual, other = variant(name), variant(name, **option)
    other.adapter.load_state_dict(usual.adapter.state_dict())
    assert usual.identity() == variant(name).identity() != other.identity()


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"name": "lora"}, "case, se, film, tri-m, none"),
        ({"name": "film", "reduction": 8}, "no option 'reduction'"),
        ({"name": "tri-m"}, "needs `domains`"),
        ({"skip": ("d",)}, "none of: a, b, c"),
        ({"skip": ("*",)}, "leaves no site"),
    ],
)
def test_wrong_settings_are_refused(config, cause):
    with pytest.raises(InvalidInput, match=cause):
        adapters.build(AdapterConfig(**config), SITES)
