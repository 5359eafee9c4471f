"""The models that the tests export. `tests.bundles` keeps their bundles."""

import tempfile
from collections import OrderedDict
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image
from timm.models._efficientnet_builder import decode_arch_def
from torch import nn

from edge_case import pictures
from edge_case.export import ExportRecipe, export, export_network
from edge_case.model import CaSE, Model, ModelConfig, backbones
from edge_case.model.backbones.bit import BitBackbone
from edge_case.model.backbones.mobile import MobileBackbone
from edge_case.model.backbones.resnet import ResNetBackbone
from edge_case.training.background import fit_background
from tests.support import SIZE, SMALL, write_classes


def tiny_model(seed=0, **config):
    """A pretrained MobileNetV3 at a small size, with random CaSE blocks that do change it."""
    torch.manual_seed(seed)
    model = Model(ModelConfig(backbone=SMALL, size=SIZE, **config), backbones.pretrained(SMALL))
    for generator in model.adapter.generators:
        torch.nn.init.normal_(generator.last.weight, std=0.05)
    return with_background(model)


def with_background(model):
    """`model`, as if shown empty rooms, which are mottled walls."""
    rng = np.random.default_rng(0)
    walls = rng.uniform(90, 170, (12, 1, 1, 3)) + rng.normal(0, 12, (12, 6, 6, 3))
    model.background = fit_background(model, list(map(Image.fromarray, walls.astype(np.uint8))))
    return model


@torch.no_grad()
def disturbed(module):
    """`module` as if trained: nothing in it is left at 0 or 1."""
    for name, parameter in module.named_parameters():
        parameter += torch.randn_like(parameter) * (0.3 if name == "r" else 0.05)
    return module


@torch.no_grad()
def settled(network):
    """A random network whose BatchNorms have seen pictures, so that it tells them apart."""
    photos = [photo for some in pictures.generate(2, SIZE).values() for photo in some]
    for module in disturbed(network).modules():
        if isinstance(module, nn.BatchNorm2d):
            module.momentum = 1
            module.bias += 0.5
    network.train()(
        torch.stack([torch.tensor(photo).permute(2, 0, 1) for photo in photos]) / 64 - 2
    )
    return network.eval()


def _bit():
    network = timm.models.ResNetV2(
        (1,), channels=(256,), num_classes=0, stem_type="fixed", zero_init_last=False
    )
    return network, BitBackbone


def _mobile():
    blocks = decode_arch_def([["er_r1_k3_s2_e2_c16", "ir_r1_k3_s1_e2_c16_se0.25"]])
    network = timm.models.EfficientNet(blocks, 0, 32, stem_size=8, pad_type="same")
    return network, MobileBackbone


def _resnet():
    network = timm.models.ResNet(
        timm.models.resnet.BasicBlock, (1,) * 4, 0, channels=(64, 8, 8, 16), zero_init_last=False
    )
    return network, ResNetBackbone


# Every adapter and every family is exported once, on a network of a few blocks.
VARIANTS = {
    "none": (_bit, {}),
    "se": (_mobile, {"output": "linear"}),
    "film": (_mobile, {"skip": ("stem", "blocks.0.0")}),
    "tri-m": (_resnet, {"domains": 3, "skip": ("layer[23]*", "*.conv1")}),
}


def variant(name, **options):
    """A model with the adapter `name`, which does change its backbone."""
    torch.manual_seed(0)
    create, usual = VARIANTS.get(name, (_resnet, {}))
    return _model(*create(), {"name": name, **usual, **options})


def plain(blocks=None, create=timm.models.MobileNetV3, activation=nn.ReLU, **adapter):
    """A model of convolutions and ReLUs alone. By default it has every kind of block."""
    torch.manual_seed(0)
    blocks = blocks or "ds_r1_k3_s2_c16 er_r1_k3_s2_e2_c16 ir_r2_k5_s2_e4_c32 cn_r1_k1_s1_c96"
    stages = decode_arch_def([[block] for block in blocks.split()])
    return _model(
        create(stages, 0, num_features=256, act_layer=activation), MobileBackbone, adapter
    )


def mini_model():
    """Stands in for `tiny_model` with no download. It tells only the generated pictures apart."""
    model = plain("ds_r1_k3_s2_c16_se0.25 cn_r1_k1_s1_c96", activation=nn.Hardswish)
    # Its embeddings lie far closer together than a trained model's.
    model.config = model.config.changed(defaults={"unknown": {"prior_spread": 0.05}})
    return with_background(model)


def _model(network, family, adapter):
    network.pretrained_cfg = {"mean": (0.5,) * 3, "std": (0.25,) * 3}
    config = ModelConfig(backbone="mini", size=SIZE, adapter=adapter)
    backbone = family(settled(network)).requires_grad_(False)
    model = Model(config, network.state_dict(), backbone=backbone)
    disturbed(model.adapter)
    return model


class AuthorsBlock(nn.Module):
    """CaSE with the names and the two modes that its authors' block has."""

    def __init__(self, channels, hidden=16):
        super().__init__()
        layers = OrderedDict(gamma_lin1=nn.Linear(channels, hidden), gamma_silu1=nn.SiLU())
        layers |= {"gamma_lin2": nn.Linear(hidden, hidden), "gamma_silu2": nn.SiLU()}
        layers |= {"gamma_lin3": nn.Linear(hidden, channels), "gamma_sigmoid": nn.Sigmoid()}
        self.gamma_generator = nn.Sequential(layers)
        self.gamma = torch.ones(1)

    def forward(self, x):
        if self.training:
            mean = x.mean((0, 2, 3))
            z = (mean - mean.mean()) / (mean.var(correction=0) + 1e-5).sqrt()
            self.gamma = 2 * self.gamma_generator(z)[:, None, None]
        return self.gamma * x


def adapted(network, context, queries):
    """As the CaSE authors run theirs: the blocks alone are in training mode, for the context."""
    for module in network.eval().modules():
        module.training = hasattr(module, "gamma_generator")
    network(context)
    return network.eval()(queries)


def own_network():
    """Someone's network, with one block of each kind, and enough weights to be worth rounding."""
    torch.manual_seed(0)
    first = nn.Conv2d(3, 16, 3, 2), nn.BatchNorm2d(16), nn.ReLU6(), CaSE(16), nn.AvgPool2d(4)
    second = nn.Conv2d(16, 128, 3), nn.Hardswish(), AuthorsBlock(128), nn.Conv2d(128, 256, 1)
    last = nn.SiLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(), nn.Linear(256, 1024)
    return settled(nn.Sequential(*first, *second, *last))


def export_named(name, path):
    """`tiny`, `mini`, one of `VARIANTS`, or a bundle in lower precisions.

    Those are `plain` in static int8, `mini-lower` in fp16 and dynamic int8, and `own` in all three.
    """
    if name in VARIANTS:
        # Cells depend on the backbone alone, and `tiny` has those of the mobile family.
        return export(variant(name), path, ExportRecipe(find=VARIANTS[name][0] is not _mobile))
    if name in ("tiny", "mini"):
        return export({"tiny": tiny_model, "mini": mini_model}[name](), path)
    with tempfile.TemporaryDirectory() as scratch:
        data = write_classes(Path(scratch), pictures.generate(8, SIZE))
        recipe = ExportRecipe(size=SIZE, precision=("fp32", "fp16", "int8"), data=data, episodes=2)
        if name == "own":
            return export_network(own_network(), path, recipe, normalize=True)
        lowered = {"plain": (plain, "int8"), "mini-lower": (mini_model, ("fp16", "int8"))}
        make, precision = lowered[name]
        return export(make(), path, recipe.changed(to=("executorch", "onnx"), precision=precision))
