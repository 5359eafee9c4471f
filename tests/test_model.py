"""The whole-batch model, against timm's own forward."""

import pytest
import timm
import torch

from edge_case.model import Model, ModelConfig
from tests.models import tiny_model
from tests.support import SMALL

IMAGES = torch.rand(4, 3, 64, 64, generator=torch.Generator().manual_seed(0)) * 255


@pytest.mark.slow
@pytest.mark.parametrize("name", ["efficientnet_b0.ra_in1k", SMALL])
@torch.no_grad()
def test_new_model_is_timms_with_its_preprocessing(name):
    network = timm.create_model(name, pretrained=True, num_classes=0).eval()
    model = Model(ModelConfig(backbone=name, normalize=False), network.state_dict())
    mean, std = (
        torch.tensor(network.pretrained_cfg[key])[:, None, None] for key in ("mean", "std")
    )
    expected = network((IMAGES / 255 - mean) / std)
    torch.testing.assert_close(model(IMAGES).embeddings, expected, atol=1e-3, rtol=1e-3)


@pytest.mark.slow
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


@pytest.mark.slow
def test_identity_follows_weights_and_size_but_not_defaults(model):
    resized, retuned = tiny_model(), tiny_model()
    resized.config = model.config.changed(size=96)
    retuned.config = model.config.changed(defaults={"passes": 5})

    assert retuned.identity() == model.identity()
    assert len({model.identity(), resized.identity(), tiny_model(seed=1).identity()}) == 3
