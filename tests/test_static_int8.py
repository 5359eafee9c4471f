"""Backbones that stay in int8 from pixels to embedding."""

import numpy as np
import onnx
import onnxruntime
import pytest
import timm
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

import edge_case
from edge_case import pictures
from edge_case.export import AccuracyLoss, ExportRecipe, export
from edge_case.export.checks import accuracy
from edge_case.export.int8 import static
from edge_case.export.int8.static import calibration, convolution
from edge_case.export.int8.static.backbone import Int8Backbone
from edge_case.export.int8.static.convolution import Encoding, Int8Conv, units_for
from edge_case.export.int8.tensors import HIGHEST, LOWEST
from edge_case.export.sources import Sources
from edge_case.model.backbones import Modulation
from edge_case.model.model import as_batch
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.engines.graphs import relative_error
from tests.models import plain, variant
from tests.support import SIZE, write_classes


def range_of(x):
    return calibration._widened(None, x)


def in_int8(conv, x, units):
    """What `conv` gives for `x` on int8 codes, and the step of that result."""
    source, target = Encoding.covering(range_of(x), units), range_of(conv(x))
    target = Encoding.covering(target, units_for(target.reach))
    layer = Int8Conv(conv, source, target, calibration._moments(conv, x), levels=127)
    codes = layer(source.grid.encode(x / units[:, None, None]))
    return codes.decode() * target.units[:, None, None], target.grid.step


@given(st.integers(0, 2**32), st.floats(-1e3, 1e3), st.floats(1e-3, 1e3))
def test_an_encoding_holds_zero_exactly_and_the_rest_within_half_a_step(seed, shift, scale):
    x = torch.randn(2, 3, 4, 4, generator=torch.Generator().manual_seed(seed)) * scale + shift
    grid = Encoding.covering(range_of(x), torch.ones(3)).grid

    assert LOWEST <= grid.zero <= HIGHEST
    assert grid.round(torch.zeros(1)) == 0
    assert (grid.round(x) - x).abs().max() < 0.501 * grid.step


@given(st.integers(0, 2**32), st.sampled_from([1, 2, 8]), st.sampled_from([1, 3]), st.booleans())
@torch.no_grad()
def test_a_convolution_follows_pytorchs_whatever_its_channels_scales(seed, groups, kernel, strided):
    torch.manual_seed(seed)
    conv = nn.Conv2d(8, 16, kernel, 1 + strided, kernel // 2, groups=groups)
    x = torch.randn(4, 8, 9, 9) * 10 ** -torch.rand(8, 1, 1)

    y, step = in_int8(conv, x, units_for(range_of(x).reach))

    assert (y - conv(x)).abs().max() < 4 * step


@torch.no_grad()
def test_units_save_a_faint_channel_that_matters():
    torch.manual_seed(0)
    scales, conv = torch.tensor([1, 0.02]).view(2, 1, 1), nn.Conv2d(2, 4, 1)
    conv.weight /= scales
    x = torch.randn(4, 2, 9, 9) * scales

    def error(units):
        return (in_int8(conv, x, units)[0] - conv(x)).square().mean()

    assert error(units_for(range_of(x).reach)) < error(torch.ones(2)) / 10


@torch.no_grad()
def test_a_dead_filter_keeps_its_bias_and_a_dead_input_is_harmless():
    torch.manual_seed(0)
    conv, x = nn.Conv2d(4, 4, 3, groups=4), torch.randn(2, 4, 6, 6)
    conv.weight[0], conv.weight[1], conv.bias[1], x[:, 2] = 0, 0, 0, 0

    y, step = in_int8(conv, x, units_for(range_of(x).reach))

    assert (y - conv(x)).abs().max() < 2 * step


@given(st.integers(0, 2**32))
def test_rounding_keeps_outputs_closer_than_the_nearest_weights_do(seed):
    torch.manual_seed(seed)
    correlated = torch.randn(32, 4) @ torch.randn(4, 500) + 0.1 * torch.randn(32, 500)
    x = torch.cat([correlated, torch.ones(1, 500)]).double()
    filters = (10 * torch.randn(1, 16, 33)).double()

    rounded = convolution._rounded(filters, (x @ x.T)[None], levels=64)

    assert torch.equal(rounded[..., :-1], rounded[..., :-1].round())
    assert ((rounded - filters) @ x).norm() < ((filters.round() - filters) @ x).norm() / 1.5


@pytest.mark.parametrize(
    ("make", "suits"),
    [
        (plain, True),
        (lambda: plain(name="none"), True),
        (lambda: plain(name="film"), False),
        (lambda: plain(output="linear"), False),
        (lambda: plain(activation=nn.Hardswish), False),
        (lambda: plain("ir_r1_k3_s2_e2_c16_se0.25"), False),
        (lambda: plain("cn_r1_k3_s1_c16_skip"), False),
        (lambda: variant("case"), False),
    ],
)
def test_only_convolutions_and_relus_under_bounded_gammas_suit(make, suits):
    assert static.suits(make()) == suits


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"create": timm.models.EfficientNet, "activation": nn.ReLU6, "skip": ("stem", "head")},
        {"blocks": "uir_r2_a3_k5_s2_e2_c24 uir_r1_a0_k0_s1_e2_c24"},
    ],
)
@torch.no_grad()
@pytest.mark.slow
def test_the_backbone_follows_its_model_on_pictures_it_has_not_seen(options):
    model = plain(**options)
    images = as_batch([photos[-1] for photos in pictures.generate(9, SIZE).values()])
    expected, frozen = model(images).embeddings, model(images, strength=0).embeddings

    model.backbone = static.backbone_for("executorch", model, static.calibrate(model, []))

    assert 0 < (model(images).embeddings - expected).norm() < (frozen - expected).norm() / 2


@torch.no_grad()
def test_the_maps_are_the_models(photos):
    model, unchanged = plain(), Modulation()
    images = (as_batch(photos["red ball"]) - model.pixel_mean) * model.pixel_scale
    backbone = static.backbone_for("executorch", model, static.calibrate(model, []))

    maps, expected = backbone.maps(images, unchanged), model.backbone.maps(images, unchanged)

    assert maps.shape[1] == backbone.map_channels == 32
    assert 0 < (maps - expected).norm() < 0.1 * expected.norm()
    last, expected = (one.last_maps(images, unchanged) for one in (backbone, model.backbone))
    assert 0 < (last - expected).norm() < 0.1 * expected.norm()


def test_no_two_layers_have_the_same_codes():
    """XNNPACK's cache would give the second the scales of the first."""
    model = plain("ir_r4_k3_s2_e2_c16")
    backbone = static.backbone_for("executorch", model, static.calibrate(model, []))
    layers = [one for one in backbone.modules() if isinstance(one, Int8Conv)]
    assert len({one.weight.values.numpy().tobytes() for one in layers}) == len(layers) == 17


def test_xnnpack_runs_all_of_each_graph_in_one_call(exported):
    held, _ = read_manifest(exported("plain")).formats
    assert [dict(one) for one in held.delegation.values()] == [{"calls": 1, "left_out": {}}] * 3


@pytest.mark.parametrize("graph", ["context", "inference", "cells"])
def test_onnx_runtime_runs_every_convolution_in_int8_and_cannot_overflow(exported, graph, tmp_path):
    _, held = read_manifest(exported("plain")).formats
    path, options = exported("plain") / held.entries[graph].path, onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(tmp_path / "fused.onnx")
    onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    fused = onnx.load(tmp_path / "fused.onnx", load_external_data=False).graph.node
    weights = {
        one.name: onnx.numpy_helper.to_array(one) for one in onnx.load(path).graph.initializer
    }
    filters = [weights[node.input[3]] for node in fused if node.op_type == "QLinearConv"]
    layers = sum(isinstance(layer, nn.Conv2d) for layer in plain().backbone.modules())
    layers -= 2 * (graph == "cells")  # The maps come before the widening block and the head.
    assert len(filters) == layers + 1  # The one shortcut changes its units.
    assert 2 * 255 * max(int(np.abs(one).max()) for one in filters if one[0].size > 1) < 2**15


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
@torch.no_grad()
def test_a_bundle_adapts_as_the_model_does(exported, engine, photos, queries):
    profile, context = edge_case.load(exported("plain"), engine).adapt(photos), [*photos.values()]
    images = as_batch([*(photo for some in context for photo in some), *queries.values()])
    expected = plain()(images, len(images) - len(queries)).embeddings[-len(queries) :].numpy()

    embeddings = np.stack([profile.embed(photo) for photo in queries.values()])

    assert 0 < relative_error(embeddings, expected) < 0.15


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
@torch.no_grad()
def test_a_bundles_cells_are_the_models(exported, engine):
    graphs = edge_case.load(exported("plain"), engine).graphs
    [frame] = pictures.generate(1, graphs.frame_size, seed=7)["red ball"]
    expected = plain().cells(as_batch([frame]))[0].permute(1, 2, 0).numpy()
    assert 0 < np.linalg.norm(graphs.cells(frame) - expected) < 0.1 * np.linalg.norm(expected)


@pytest.mark.slow
def test_core_ml_and_a_recipe_without_fixed_ranges_get_rounded_weights(photo_folder):
    model = plain()
    gate = accuracy.Gate(model, photo_folder, 2)
    fixed, found = Sources(model, gate, fixed_ranges=True), Sources(model, gate, fixed_ranges=False)

    models = fixed.of("onnx", "int8"), fixed.of("coreml", "int8"), found.of("onnx", "int8")

    assert [isinstance(one.backbone, Int8Backbone) for one in models] == [True, False, False]


@pytest.mark.slow
def test_a_refusal_names_the_closer_int8(tmp_path, monkeypatch):
    data = write_classes(tmp_path / "data", pictures.generate(3, SIZE))
    recipe = ExportRecipe(to=("onnx",), precision="int8", data=data, episodes=2)
    monkeypatch.setattr(accuracy, "LARGEST_LOSS", -100)
    with pytest.raises(AccuracyLoss, match="With --no-fixed-ranges"):
        export(plain("ds_r1_k3_s2_c16", name="none"), tmp_path / "b", recipe.changed(find=False))
