"""A user's fine-tuned weights of a supported backbone."""

import pytest
import timm
import torch

import edge_case
from edge_case import InvalidInput
from edge_case.model import Model, ModelConfig, backbones, load_model, save_checkpoint
from tests.support import ROOT, SMALL, python

NAME = "mobilenetv3_small_050"


@pytest.fixture(scope="module")
def tuned():
    return timm.create_model(NAME, num_classes=7)


def model_of(weights, name=NAME):
    torch.manual_seed(0)  # The adapter is part of the identity.
    return Model(ModelConfig(backbone=name, size=32, normalize=False), weights)


@pytest.mark.parametrize(
    "name", [NAME, "efficientnet_lite0", "mobilenetv4_conv_small_050", "resnet18"]
)
@torch.no_grad()
def test_classifier_is_left_out(name):
    network, images = timm.create_model(name, num_classes=7).eval(), torch.rand(2, 3, 32, 32)
    model = model_of(network.state_dict(), name)
    network.reset_classifier(0)

    mean, std = torch.tensor(model.backbone.normalization)[..., None, None]
    expected = network((images - mean) / std)
    actual = model(255 * images).embeddings
    torch.testing.assert_close(actual, expected, rtol=0, atol=1e-3 * float(expected.abs().max()))
    assert model.identity() == model_of(network.state_dict(), name).identity()


def test_every_supported_backbone_names_its_classifier():
    for name, family in backbones.SUPPORTED.items():
        assert isinstance(timm.get_pretrained_cfg(family.timm_name(name)).classifier, str)


@pytest.mark.parametrize(
    "saved",
    [
        lambda weights: {f"module.{key}": value for key, value in weights.items()},
        lambda weights: {f"_orig_mod.{key}": value for key, value in weights.items()},
        lambda weights: {key: value for key, value in weights.items() if "batches" not in key},
        lambda weights: {key: value.double() for key, value in weights.items()},
    ],
)
def test_usual_ways_of_saving_give_one_model(tuned, saved, tmp_path):
    save_checkpoint(model_of(saved(tuned.state_dict())), tmp_path / "c")
    assert load_model(tmp_path / "c").identity() == model_of(tuned.state_dict()).identity()


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (lambda net: net, "must be a state dict, not MobileNetV3"),
        (lambda net: {"model": net.state_dict(), "epoch": 3}, "'model' .* is no tensor"),
        (lambda net: {}, r"lacks 'conv_stem.weight' \(and \d+ more\)"),
        (lambda net: net.state_dict(prefix="net."), "lacks .* has the unknown 'net.conv_stem"),
        (lambda net: net.state_dict() | {"neck": torch.ones(1)}, r"has the unknown 'neck'\."),
        (lambda net: backbones.untrained("mobilenetv3_small_075"), "has another shape for"),
        (
            lambda net: net.state_dict() | {"bn1.bias": torch.nan * net.bn1.bias},
            "not finite in 'bn1.bias'",
        ),
    ],
)
def test_wrong_weights_are_refused_with_the_cause(tuned, wrong, cause):
    with pytest.raises(InvalidInput, match=cause):
        model_of(wrong(tuned))


@pytest.mark.slow
def test_example_exports_a_fine_tuned_model(photos, tmp_path):
    weights = {**backbones.pretrained(SMALL), "classifier.weight": torch.ones(7, 1024)}
    weights["conv_head.bias"] = weights["conv_head.bias"] + 0.1
    torch.save(weights, tmp_path / "tuned.pt")

    python(ROOT / "export/own_model.py", tmp_path / "b", tmp_path / "tuned.pt")

    bundle = edge_case.load(tmp_path / "b")
    assert (bundle.adapt(photos).gammas == 1).all()
    assert weights["conv_head.bias"].numpy().tobytes() in (
        (tmp_path / "b/weights.onnx_data").read_bytes()
    )
