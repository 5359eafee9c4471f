"""Each rewrite of an ONNX graph keeps its values, and leaves alone what only looks like it."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper
from onnxscript import ir

from edge_case.export.backends import onnx_rewrites


def rewritten(nodes, constants=(), **shapes):
    """The nodes after the rewrites, whose output in ONNX Runtime must be as before."""
    rng = np.random.default_rng(0)
    inputs = {name: rng.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    infos = [helper.make_tensor_value_info(name, 1, shape) for name, shape in shapes.items()]
    graph = helper.make_graph(nodes, "g", infos, [helper.make_tensor_value_info("y", 1, None)])
    graph.initializer.extend(constants)
    before = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 18)])
    model = ir.from_proto(onnx.shape_inference.infer_shapes(before))

    onnx_rewrites.apply(model)

    after = ir.to_proto(model)
    expected, actual = (
        onnxruntime.InferenceSession(one.SerializeToString()).run(None, inputs)[0]
        for one in (before, after)
    )
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-4, strict=True)
    return after.graph.node


@pytest.mark.parametrize(
    ("axes", "keepdims", "operator"),
    [
        ((2, 3), 1, "GlobalAveragePool"),
        ((-1, -2), 1, "GlobalAveragePool"),
        ((2, 3), 0, "ReduceMean"),
        ((3,), 1, "ReduceMean"),
        ((1, 2, 3), 1, "ReduceMean"),
    ],
)
def test_only_a_spatial_mean_becomes_a_pool(axes, keepdims, operator):
    mean = helper.make_node("ReduceMean", ["x", "axes"], ["y"], keepdims=keepdims)
    [node] = rewritten(
        [mean], [onnx.numpy_helper.from_array(np.array(axes), "axes")], x=(1, 4, 5, 6)
    )
    assert node.op_type == operator


@pytest.mark.parametrize(
    ("gate", "weight", "attributes", "moves"),
    [
        ((1, 4, 1, 1), (8, 4, 1, 1), {}, True),
        ((1, 4, 1, 1), (8, 4, 1, 1), {"strides": (2, 2), "pads": (1, 1, 1, 1)}, True),
        ((1, 4, 1, 1), (40, 4, 1, 1), {}, False),
        ((1, 4, 1, 1), (8, 2, 1, 1), {"group": 2}, False),
        ((1, 4, 1, 1), (8, 4, 3, 3), {}, False),
        ((1, 1, 6, 6), (8, 4, 1, 1), {}, False),
        ((), (8, 4, 1, 1), {}, False),
    ],
)
def test_only_a_gate_on_channels_moves_into_smaller_weights(gate, weight, attributes, moves):
    nodes = [
        helper.make_node("Mul", ["x", "gate"], ["gated"]),
        helper.make_node("Conv", ["gated", "weight", "bias"], ["y"], **attributes),
    ]
    product, _ = rewritten(nodes, x=(1, 4, 6, 6), gate=gate, weight=weight, bias=weight[:1])
    assert product.input[0] == ("weight" if moves else "x")


def constant(name, *shape):
    values = np.random.default_rng(1).standard_normal(shape, np.float32)
    return onnx.numpy_helper.from_array(values / np.float32(10), name)


def test_constant_gate_moves_into_any_kernel():
    nodes = [
        helper.make_node("Mul", ["x", "gate"], ["gated"]),
        helper.make_node("Conv", ["gated", "weight", "bias"], ["y"], pads=(1, 1, 1, 1)),
    ]
    gate = constant("gate", 1, 4, 1, 1)
    product, _ = rewritten(nodes, [gate], x=(1, 4, 9, 9), weight=(2, 4, 3, 3), bias=(2,))
    assert product.input[0] == "weight"


@pytest.mark.parametrize(
    ("side", "weight", "attributes", "changes"),
    [
        (1, (300, 200, 1, 1), {}, True),
        (1, (300, 200, 1, 1), {"strides": (2, 2)}, True),
        (1, (300, 200, 1, 1), {"pads": (1, 1, 1, 1)}, False),
        (1, (600, 100, 1, 1), {"group": 2}, False),
        (1, (30, 200, 1, 1), {}, False),
        (2, (300, 200, 1, 1), {}, False),
    ],
)
def test_only_a_large_convolution_of_one_pixel_becomes_a_product(side, weight, attributes, changes):
    conv = helper.make_node("Conv", ["x", "weight", "bias"], ["y"], **attributes)
    constants = [constant("weight", *weight), constant("bias", weight[0])]
    nodes = rewritten([conv], constants, x=(1, 200, side, side))
    assert ("Gemm" in [node.op_type for node in nodes]) == changes


@pytest.mark.parametrize(
    ("weights", "attributes", "count"),
    [
        ([[0.25] * 4], {}, 1),
        ([[0.25] * 4], {"alpha": 2.0}, 7),
        ([[0.5] * 4], {}, 7),
        ([[0.1, 0.2, 0.3, 0.4]], {}, 7),
        ([[1 / 16] * 4] * 4, {}, 7),
    ],
)
def test_only_a_plain_standardisation_becomes_one_node(weights, attributes, count):
    linear = {"alpha": 1.0, "beta": 1.0, "transA": 0, "transB": 1}
    nodes = [
        helper.make_node("Gemm", ["x", "average"], ["mean"], **linear | attributes),
        helper.make_node("Sub", ["x", "mean"], ["centred"]),
        helper.make_node("Mul", ["centred", "centred"], ["squares"]),
        helper.make_node("Gemm", ["squares", "average", "epsilon"], ["variance"], **linear),
        helper.make_node("Sqrt", ["variance"], ["deviation"]),
        helper.make_node("Reciprocal", ["deviation"], ["scale"]),
        helper.make_node("Mul", ["centred", "scale"], ["y"]),
    ]
    constants = [
        onnx.numpy_helper.from_array(np.float32(values), name)
        for name, values in (("average", weights), ("epsilon", [0.5]))
    ]
    after = rewritten(nodes, constants, x=(2, 4))
    assert sum(node.op_type != "Constant" for node in after) == count
