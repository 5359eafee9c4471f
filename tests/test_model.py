"""The whole-batch model, against timm's own forward and the paper's formulas."""

import pytest
import timm
import torch
from timm.models._efficientnet_blocks import ConvBnAct, InvertedResidual
from torch.nn import functional

from edge_case import InvalidInput
from edge_case.model import Model, ModelConfig, backbones
from edge_case.model.adapters.case import GammaGenerator
from edge_case.model.config import AdapterConfig
from tests.models import tiny_model
from tests.support import SMALL

IMAGES = torch.rand(4, 3, 64, 64, generator=torch.Generator().manual_seed(0)) * 255


def site_modules(network):
    """The timm modules whose outputs the paper modulates."""
    blocks = [block for stage in network.blocks for block in stage]
    inner = [block.bn2 if isinstance(block, InvertedResidual) else block.bn1 for block in blocks]
    assert all(not block.has_skip for block in blocks if isinstance(block, ConvBnAct))
    return [network.bn1, *inner, network.act2 if hasattr(network, "act2") else network.bn2]


@pytest.mark.parametrize("name", ["efficientnet_b0.ra_in1k", SMALL])
@torch.no_grad()
def test_folded_backbone_equals_timm_with_gammas_applied_plainly(name):
    network = timm.create_model(name, pretrained=True, num_classes=0).eval()
    model = Model(ModelConfig(backbone=name, normalize=False), network.state_dict())
    gammas = 0.8 + 0.4 * torch.rand(1, model.adapter.gamma_size)
    spans = gammas.split([site.channels for site in model.backbone.sites], 1)
    for module, gamma in zip(site_modules(network), spans, strict=True):
        module.register_forward_hook(lambda _, __, x, gamma=gamma: x * gamma[..., None, None])
    mean, std = (
        torch.tensor(network.pretrained_cfg[key])[:, None, None] for key in ("mean", "std")
    )

    expected = network((IMAGES / 255 - mean) / std)

    torch.testing.assert_close(model.embed(IMAGES, gammas), expected, atol=1e-3, rtol=1e-3)


def test_efficientnet_has_the_papers_18_sites():
    model = Model(ModelConfig(backbone="efficientnet_b0"), backbones.untrained("efficientnet_b0"))
    assert len(model.backbone.sites) == 18


def test_gamma_generator_follows_the_formula():
    generator = GammaGenerator(200, AdapterConfig(reduction=8, min_units=16))
    torch.nn.init.normal_(generator.last.weight)
    mean = torch.rand(1, 200) * 5
    z = (mean - mean.mean()) / (mean.var(correction=0) + 1e-5).sqrt()
    hidden = functional.silu(generator.second(functional.silu(generator.first(z))))

    assert generator.first.out_features == 25
    torch.testing.assert_close(generator(mean), 2 * generator.last(hidden).sigmoid())


@torch.no_grad()
def test_new_blocks_leave_the_backbone_unchanged(model):
    fresh = Model(model.config, model.backbone_weights)
    assert (fresh(IMAGES).gammas == 1).all()
    torch.testing.assert_close(fresh(IMAGES).embeddings, model(IMAGES, strength=0).embeddings)


@torch.no_grad()
def test_queries_reuse_the_contexts_gammas_and_do_not_change_them(model):
    together, alone = model(IMAGES, context=2), model(IMAGES[:2])
    torch.testing.assert_close(together.gammas, alone.gammas)
    torch.testing.assert_close(
        together.embeddings[2:], model.embed(IMAGES[2:], alone.gammas), atol=1e-3, rtol=1e-3
    )


def test_identity_follows_weights_and_size_but_not_defaults(model):
    resized, retuned = tiny_model(), tiny_model()
    resized.config = model.config.changed(size=96)
    retuned.config = model.config.changed(defaults={"passes": 5})

    assert retuned.identity() == model.identity()
    assert len({model.identity(), resized.identity(), tiny_model(seed=1).identity()}) == 3


@pytest.mark.parametrize(
    ("name", "remedy"),
    [("vit_base_patch16_224", "efficientnet_b0"), ("efficientnet_b0.x", "ra_in1k")],
)
def test_unsupported_backbone_is_refused_with_the_choices(name, remedy):
    with pytest.raises(InvalidInput, match=remedy):
        backbones.pretrained(name)
