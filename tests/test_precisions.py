"""fp16 and int8: what is rounded, what is stored, and that the gate on accuracy can fail."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

import edge_case
from edge_case import InvalidInput, pictures
from edge_case.cli.recipes import read_recipe
from edge_case.evaluation.precision import AccuracyChange, Pair
from edge_case.export import AccuracyLoss, ExportRecipe, export, export_network
from edge_case.export.checks import accuracy
from edge_case.export.int8 import dynamic, weights
from edge_case.export.split import split
from edge_case.model import CaSE
from edge_case.model.model import as_batch
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.engines.graphs import Graphs, relative_error
from tests.models import own_network
from tests.support import ROOT, SIZE, cli, write_classes

PRECISIONS = ("fp32", "fp16", "int8")


@pytest.mark.parametrize("decades", [3, 11])
@given(st.integers(0, 2**32), st.integers(4, 40), st.sampled_from([(), (1, 1), (3, 3)]))
def test_only_a_weight_on_the_grid_is_encoded_and_exactly(decades, seed, rows, kernel):
    random = torch.Generator().manual_seed(seed)
    steps = torch.randint(-127, 128, (rows, 64, *kernel), generator=random)
    steps[:, 0] = 127
    scales = 10 ** -(decades * torch.rand(rows, generator=random)).view(-1, *[1] * (steps.ndim - 1))

    encoded = weights.encode(steps * scales)

    assert torch.equal(encoded.values, steps.to(torch.int8))
    torch.testing.assert_close(encoded.scales, scales)
    values, found = weights.encode((steps * scales).half())
    strong = scales.flatten() >= 1e-3  # fp16 loses the bits of the faintest filters.
    assert torch.equal(values[strong], encoded.values[strong])
    torch.testing.assert_close(values * found, steps * scales, rtol=1e-3, atol=2e-7)
    assert weights.encode(torch.randn(steps.shape, generator=random)) is None


@pytest.mark.slow
def test_core_ml_stores_a_layer_with_faint_filters_in_int8(photo_folder, tmp_path):
    torch.manual_seed(0)
    network = nn.Sequential(
        nn.Conv2d(3, 256, 8, 8), CaSE(256), nn.AdaptiveAvgPool2d(1), nn.Flatten()
    )
    network[0].weight.data[:64] *= torch.logspace(-10, 0, 64).view(-1, 1, 1, 1)
    recipe = ExportRecipe(
        to=("coreml",), size=SIZE, precision="int8", data=photo_folder, episodes=2
    )

    export_network(network, tmp_path / "b", recipe)

    [stored] = (tmp_path / "b/inference.mlpackage").rglob("weight.bin")
    assert stored.stat().st_size < 1.2 * network[0].weight.numel()


@torch.no_grad()
def test_calibration_spares_the_layers_that_matter(shared, model, monkeypatch):
    contexts = list(accuracy.Gate(model, shared / "data/val", 2).calibration(4))
    images = as_batch([photos[0] for photos in pictures.generate(1, SIZE).values()])
    identity, expected = model.identity(), model(images).embeddings

    def error(rounded):
        return (rounded(images).embeddings - expected).square().mean()

    spared = dynamic.rounded(model, contexts[:6])
    monkeypatch.setattr(dynamic, "_FLOAT_SHARE", 0)

    assert 0 < error(spared) < error(dynamic.rounded(model, [])) / 4
    assert model.identity() == identity


@pytest.mark.parametrize("engine", ["executorch", "onnx", "coreml"])
def test_each_precision_is_smaller_and_has_passed_the_gate(exported, engine):
    path = exported("own")
    formats = {one.precision: one for one in read_manifest(path).formats if one.engine == engine}
    full, half, small = (sum(file.bytes for file in formats[name].files) for name in PRECISIONS)

    assert full > max(1.85 * half, 3 * small)
    assert AccuracyChange.read(path, formats["fp32"]) is None
    assert [AccuracyChange.read(path, formats[name]).episodes for name in PRECISIONS[1:]] == [2, 2]


def test_xnnpack_runs_all_but_the_casts_at_the_edges(exported):
    _, half, small, *_ = read_manifest(exported("own")).formats
    assert [dict(one) for one in small.delegation.values()] == [{"calls": 1, "left_out": {}}] * 2
    assert [sum(one.left_out.values()) for one in half.delegation.values()] == [6, 2]


@pytest.mark.slow
def test_int8_silu_is_one_table_and_close_at_any_magnitude():
    from executorch.backends.xnnpack.utils.quant_utils import is_tagged_as_implicit_q_dq
    from executorch.exir import to_edge_transform_and_lower
    from executorch.exir.lowered_backend_module import get_lowered_backend_modules
    from executorch.runtime import Runtime

    from edge_case.export.backends import xnnpack

    extremes = torch.tensor([-1e6, -100, 100, 1e6])
    x = torch.cat([torch.linspace(-12, 12, 1020), extremes]).view(1, 4, 16, 16)
    program = xnnpack.decomposed(torch.export.export(torch.nn.SiLU(), (x,)), "int8")
    lowered = to_edge_transform_and_lower(program, partitioner=[xnnpack.partitioner()])

    [delegate] = get_lowered_backend_modules(lowered.exported_program().graph_module)
    [sigmoid] = (node for node in delegate.original_module.graph.nodes if "sigmoid" in node.name)
    assert all(map(is_tagged_as_implicit_q_dq, [*sigmoid.all_input_nodes, *sigmoid.users]))
    loaded = Runtime.get().load_program(lowered.to_executorch().buffer)
    [y] = loaded.load_method("forward").execute([x])
    torch.testing.assert_close(y, torch.nn.functional.silu(x), rtol=0, atol=0.02)


@pytest.mark.slow
def test_fp16_is_given_every_pixel_value_exactly():
    from edge_case.export.backends import xnnpack

    image = torch.arange(256.0).view(1, 1, 1, 256)
    [row] = xnnpack.InHalf(torch.nn.Identity())(image)
    assert torch.equal(row, image[0])


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
@pytest.mark.parametrize("precision", PRECISIONS[1:])
def test_a_profile_moves_between_precisions(exported, engine, precision, photos, queries, tmp_path):
    full, lower = (edge_case.load(exported("own"), engine, 1, name) for name in (None, precision))
    assert (full.precision, lower.precision) == ("fp32", precision)
    for made_by, used_by in ((full, lower), (lower, full)):
        (profile := made_by.adapt(photos)).save(tmp_path / "profile")
        moved = used_by.load_profile(tmp_path / "profile")
        for photo in queries.values():
            there, here = profile.predict(photo), moved.predict(photo)
            assert (here.label, here.known) == (there.label, there.known)
            assert abs(here.distance - there.distance) < 0.02
            assert here.scores != there.scores


def test_commands_take_a_precision_and_inspect_reports_the_gate(exported, photo_folder, tmp_path):
    path, choice = exported("own"), ("--engine", "onnx", "--precision", "int8")
    cli("adapt", path, photo_folder, "--out", tmp_path / "p", *choice)
    assert (
        "red ball"
        in cli("predict", path, tmp_path / "p", photo_folder / "red ball", *choice).stdout
    )
    assert "onnx int8" in cli("eval", path, photo_folder, "--episodes", 1, *choice).stdout
    assert "onnx int8: few-shot accuracy changes by" in cli("inspect", path).stdout


def test_change_is_measured_alone_and_across_precisions():
    """Swapping two classes' embeddings costs nothing alone, and two classes in four across."""
    full = np.tile(np.eye(4, dtype=np.float32), (6, 1, 1))
    change = AccuracyChange.of([Pair(full, full[:, [1, 0, 2, 3]], shot=3)] * 2, "cosine")
    assert (change.alone.mean, change.taught_at_fp32.mean, change.worst.mean) == (0, -50, -50)


def test_gate_passes_the_model_itself_and_refuses_a_coarse_one(shared, model, monkeypatch):
    gate = accuracy.Gate(model, shared / "data/val/quickdraw", 2)

    def graphs(model):
        both = split(model)
        return Graphs(both, both.signatures)

    assert abs(gate.check("same", graphs(model)).worst.mean) < 1
    monkeypatch.setattr(weights, "LEVELS", 7)
    with pytest.raises(AccuracyLoss, match="coarse model changes few-shot accuracy by -"):
        gate.check("coarse", graphs(dynamic.rounded(model, [])))


@pytest.mark.slow
def test_refused_precision_writes_no_bundle(tmp_path, monkeypatch):
    data = write_classes(tmp_path / "data", pictures.generate(3, SIZE))
    recipe = ExportRecipe(to=("onnx",), size=SIZE, precision="fp16", data=data, episodes=2)
    monkeypatch.setattr(accuracy, "LARGEST_LOSS", -100)
    with pytest.raises(AccuracyLoss, match="onnx fp16"):
        export_network(own_network(), tmp_path / "b", recipe)
    assert list(tmp_path.iterdir()) == [data]


def test_int8_without_photos_is_refused(model, tmp_path):
    with pytest.raises(InvalidInput, match="--data"):
        export(model, tmp_path / "b", ExportRecipe(precision="int8"))


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("android-fp16", ("executorch", "fp16")),
        ("android-int8", ("executorch", "int8")),
        ("onnx-int8", ("onnx", "int8")),
    ],
)
def test_recipe_asks_for_one_format(name, target):
    assert read_recipe(ROOT / f"export/{name}.toml", ExportRecipe()).targets() == [target]


def test_ios_18_shares_int8_weights(exported, photo_folder, tmp_path):
    recipe = read_recipe(
        ROOT / "export/ios-18-int8.toml", ExportRecipe(size=SIZE, episodes=2), data=photo_folder
    )
    [one] = export_network(own_network(), tmp_path / "b", recipe).formats
    [two] = [
        held
        for held in read_manifest(exported("own")).formats
        if (held.engine, held.precision) == ("coreml", "int8")
    ]
    assert sum(file.bytes for file in one.files) < 0.6 * sum(file.bytes for file in two.files)


def test_one_stray_maximum_weighs_less_than_one_stray_value_of_an_embedding():
    expected = np.ones((1, 100), np.float32)
    actual = expected + np.eye(1, 100, dtype=np.float32) / 2
    assert relative_error(actual, expected, "embedding") == 0.5
    assert relative_error(actual, expected, "maxima") == pytest.approx(0.05)
