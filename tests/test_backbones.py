"""Each family's sites, against timm's own forward with the modulation hooked into it."""

import pytest
import timm
import torch
from timm.layers import StdConv2d
from timm.models import _efficientnet_blocks as blocks

from edge_case import InvalidInput
from edge_case.model import ModelConfig, backbones
from edge_case.model.backbones import Modulation
from edge_case.model.backbones.base import Watched
from edge_case.model.own_network import model_of
from tests.models import own_network, settled
from tests.support import SMALL


def mobile_sites(network):
    def inner(block):
        if isinstance(block, blocks.UniversalInvertedResidual):
            return getattr(block.dw_mid, "bn", block.pw_exp.bn)
        return block.bn2 if isinstance(block, blocks.InvertedResidual) else block.bn1

    norms = [network.bn1, *(inner(block) for stage in network.blocks for block in stage)]
    last = getattr(network, "bn2", None) or network.norm_head
    head = (last.drop, last) if hasattr(last, "act") else (network.conv_head, network.act2)
    return [*((norm.drop, norm) for norm in norms), head]


def resnet_sites(network):
    members = [block for n in range(1, 5) for block in network.get_submodule(f"layer{n}")]
    return [pair for one in members for pair in ((one.bn1, one.act1), (one.bn2, one.act2))]


def bit_sites(network):
    norms = [norm for s in network.stages for one in s.blocks for norm in (one.norm2, one.norm3)]
    return [(norm.drop, norm) for norm in (*norms, network.norm)]


@pytest.mark.parametrize(
    ("name", "find", "count"),
    [
        ("efficientnet_b0", mobile_sites, 18),
        ("tf_efficientnetv2_b0", mobile_sites, 23),
        ("tf_efficientnet_lite0", mobile_sites, 18),
        (SMALL, mobile_sites, 14),
        ("mobilenetv4_conv_small", mobile_sites, 19),
        ("resnet18", resnet_sites, 16),
        ("resnet18_5x5", resnet_sites, 16),
        ("resnet50", resnet_sites, 32),
        ("resnetv2_50x1_bit", bit_sites, 33),
    ],
)
@torch.no_grad()
@pytest.mark.slow
def test_backbone_equals_timms_with_films_and_gates_applied_plainly(name, find, count):
    """`find` gives each site's modules whose outputs are before and after the activation."""
    torch.manual_seed(0)
    network = settled(backbones.SUPPORTED[name.partition(".")[0]].create(name))
    for module in network.modules():
        if isinstance(module, StdConv2d):
            module.eps = 1e-10
    backbone = backbones.build(name, network.state_dict(), pooled_site=False)
    films, gates = {}, {}
    for site, (before, after) in zip(backbone.sites, find(network), strict=True):
        scale, shift, gamma = 1 + 0.1 * torch.randn(3, 1, site.channels, 1, 1)
        films[site.name] = scale, shift - 1
        gates[site.name] = lambda mean, gamma=gamma: gamma + 0.1 * mean.tanh()
        before.register_forward_hook(lambda _, __, x, f=films[site.name]: x * f[0] + f[1])
        after.register_forward_hook(
            lambda _, __, x, gate=gates[site.name]: x * gate(x.mean((2, 3), keepdim=True))
        )
    images = torch.randn(2, 3, 64, 64)

    ours, timms = backbone(images, Modulation(films, gates)), network(images)

    assert len(backbone.sites) == count
    assert backbone.maps(images, Modulation()).shape[1] == backbone.map_channels
    assert (ours - timms).abs().max() < 1e-3 * timms.abs().max()


@pytest.mark.parametrize(
    ("name", "module", "channels"),
    [
        ("efficientnet_b0", "blocks.6", 320),
        ("mobilenetv3_large_100", "blocks.5", 160),
        (SMALL, "blocks.4", 96),
        ("mobilenetv4_conv_small", "blocks.3", 128),
        ("resnet18", "layer4", 512),
    ],
)
@torch.no_grad()
@pytest.mark.slow
def test_maps_are_those_of_timms_module(name, module, channels):
    torch.manual_seed(0)
    network, seen = settled(backbones.SUPPORTED[name.partition(".")[0]].create(name)), []
    backbone = backbones.build(name, network.state_dict(), pooled_site=False)
    network.get_submodule(module).register_forward_hook(lambda _, __, x: seen.append(x))
    network(images := torch.randn(2, 3, 96, 64))

    maps = backbone.maps(images, Modulation())

    assert maps.shape == (2, backbone.map_channels, 3, 2) == (2, channels, 3, 2)
    assert (maps - seen[0]).abs().max() < 1e-3 * seen[0].abs().max()


@pytest.mark.parametrize("name", ["efficientnet_lite0", SMALL, "resnet18"])
@torch.no_grad()
@pytest.mark.slow
def test_maxima_are_of_the_maps_that_timm_pools_and_fade_toward_the_edges(name):
    torch.manual_seed(0)
    network = settled(backbones.SUPPORTED[name.partition(".")[0]].create(name))
    watched = Watched(backbones.build(name, network.state_dict(), pooled_site=False))
    images, fading = torch.randn(2, 3, 96, 64), torch.tensor([[2.0], [1], [2]]).mul(-2.5).exp()

    embeddings = watched(images, Modulation())

    expected = (network.forward_features(images) * fading).amax((2, 3))
    assert (watched.maxima - expected).abs().max() < 1e-3 * expected.max()
    assert torch.equal(embeddings, watched.inner(images, Modulation()))


def test_someones_own_network_says_that_it_has_no_maps():
    config = ModelConfig(backbone="own", size=64)
    backbone = model_of(own_network(), config, ((0.5,) * 3,) * 2).backbone
    assert backbone.map_channels is None
    with pytest.raises(InvalidInput, match="no feature maps"):
        backbone.maps(torch.zeros(1, 3, 64, 64), Modulation())


def test_every_listed_backbone_has_weights_in_timm():
    names = [family.timm_name(name) for name, family in backbones.SUPPORTED.items()]
    assert [name for name in names if not timm.get_pretrained_cfg(name).hf_hub_id] == []


def test_small_stem_is_tri_ms():
    network = backbones.SUPPORTED["resnet18_5x5"].create("resnet18_5x5")
    stem = network.maxpool(network.conv1(torch.ones(1, 3, 84, 84)))
    assert (network.conv1.kernel_size, stem.shape[-1]) == ((5, 5), 41)


@pytest.mark.parametrize(
    ("name", "remedy"),
    [("vit_base_patch16_224", "efficientnet_b0, .*resnet50"), ("efficientnet_b0.x", "ra_in1k")],
)
def test_unsupported_backbone_is_refused_with_the_choices(name, remedy):
    with pytest.raises(InvalidInput, match=remedy):
        backbones.pretrained(name)
