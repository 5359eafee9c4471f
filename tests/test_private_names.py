"""Other libraries' private names stay in their few places, and still do what we need of them."""

import ast

import pytest
import timm
import torch
from torch import nn

from edge_case.export.torch_private import QUANTIZED_OPS, with_weight
from edge_case.model.backbones import timm_private
from tests.support import ROOT

FOLDERS = ("edge_case", "benchmarks", "export")
# Public, despite their looks: a named tuple's members, an argument of onnxscript's patterns, and
# `os._exit`.
PUBLIC = {"_asdict", "_fields", "_replace", "_outputs", "_exit"}


def private_names(source):
    names = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(value=ast.Name(id="self" | "cls")):
                pass
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)) | ast.alias(name=name):
                names += name.split(".")
            case ast.ImportFrom(module=str(name)):
                names += name.split(".")
    return {name for name in names if name[0] == "_" and name[-1] != "_"} - PUBLIC


def test_they_are_used_nowhere_else():
    paths = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")]
    found = {
        "/".join(path.parts[-2:]): names
        for path in paths
        if (names := private_names(path.read_text()))
    }
    assert found == {
        "engines/executorch_private.py": {
            "_C",
            "_load_program",
            "_load_program_from_buffer",
            "_threadpool_get_thread_count",
            "_unsafe_reset_threadpool",
        },
        "backends/executorch_private.py": {"_node_visitor_dict", "_passes", "_skip_dim_order"},
        "backbones/timm_private.py": {"_efficientnet_blocks"},
        "export/torch_private.py": {"_conv_forward", "_decomposed"},
    }


def test_timm_builds_its_networks_of_these_blocks():
    names = ("mobilenetv3_small_050", "mobilenetv4_conv_small_050", "tf_efficientnetv2_b0")
    with torch.device("meta"):
        built = {type(module) for name in names for module in timm.create_model(name).modules()}
    assert {getattr(timm_private, name) for name in timm_private.__all__} <= built


@pytest.mark.parametrize("padding_mode", ["zeros", "reflect"])
def test_a_convolution_runs_with_another_weight_and_without_its_hooks(padding_mode):
    layer, other = (nn.Conv2d(4, 6, 3, 2, 2, 2, 2, padding_mode=padding_mode) for _ in range(2))
    other.bias, x = layer.bias, torch.randn(1, 4, 9, 9)
    layer.register_forward_hook(lambda *_: pytest.fail("a hook ran"))
    assert torch.equal(with_weight(layer, x, other.weight), other(x))


def test_the_quantising_operators_are_registered():
    x = torch.tensor([-100, 0.8, 100])
    codes = QUANTIZED_OPS.quantize_per_tensor.default(x, 0.5, 1, -128, 127, torch.int8)
    assert codes.tolist() == [-128, 3, 127]


def lowered(module, **options):
    from executorch.exir import to_edge_transform_and_lower

    from edge_case.export.backends import xnnpack

    program = torch.export.export(module.half(), (torch.ones(1, 128, 4, 4).half(),))
    return to_edge_transform_and_lower(program, partitioner=[xnnpack.partitioner()], **options)


@pytest.mark.slow
def test_executorch_widens_an_fp16_convolution_unless_it_is_stopped():
    from edge_case.export.backends.executorch_private import convolutions_stored_as_given

    def bytes_a_weight():
        layer = nn.Conv2d(128, 128, 3)
        return round(len(lowered(layer).to_executorch().buffer) / layer.weight.numel())

    with convolutions_stored_as_given():
        assert bytes_a_weight() == 2
    assert bytes_a_weight() == 4


@pytest.mark.slow
def test_executorch_casts_an_fp16_graphs_numbers_at_every_call_unless_they_are_cast_once():
    from edge_case.export.backends.executorch_private import CastConstants

    class Halve(nn.Module):
        def forward(self, x):
            return x * 0.5

    def casts(passes):
        graph = lowered(Halve(), transform_passes=passes).exported_program().graph
        return sum("_copy" in str(node.target) for node in graph.nodes)

    assert (casts(None), casts([CastConstants()])) == (1, 0)
