"""A bundle's graphs share their weights in memory, and give the same answers for it."""

import sys
import tempfile

import numpy as np
import onnx
import pytest

import edge_case
from edge_case.runtime.engines import executorch_private as bindings
from tests.support import python

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

GROWTH = """
import re, sys, numpy as np, edge_case
def resident():
    return 1024 * int(re.search(r"RssAnon:\\s*(\\d+)", open("/proc/self/status").read())[1])
import edge_case.runtime.engines.executorch
sizes = [resident()]
bundle = edge_case.load(sys.argv[1], "executorch", 1)
for graph, signature in bundle.manifest.graphs.items():
    bundle.graphs.engine.run(graph, [np.ones(one.shape, np.float32) for one in signature.inputs])
    sizes.append(resident())
print(sizes[1] - sizes[0], sizes[-1] - sizes[1])
"""


@pytest.mark.slow
@on_linux
def test_executorch_holds_the_weights_once(bundle_path):
    first, others = map(int, python("-c", GROWTH, bundle_path).stdout.split())
    weights = (bundle_path / "model.pte").stat().st_size
    assert first < 1.7 * weights
    assert others < 0.4 * weights


@pytest.mark.slow
def test_onnx_has_most_weights_where_its_sessions_share_them(bundle_path):
    graph = onnx.load(bundle_path / "context.onnx", load_external_data=False).graph
    sizes = {tensor.name: np.prod(tensor.dims) for tensor in graph.initializer}
    shared = sum(sizes.get(node.input[0], 0) for node in graph.node if node.op_type == "Gemm")
    assert shared > 0.5 * sum(sizes.values())


ACTIVATIONS = """
import re, sys, numpy as np, onnx.parser
from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import signatures
from edge_case.runtime.engines.onnx import WEIGHTS, OnnxEngine
def resident():
    return 1024 * int(re.search(r"RssAnon:\\s*(\\d+)", open("/proc/self/status").read())[1])
model = onnx.parser.parse_model('''
    <ir_version: 8, opset_import: ["": 18]>
    outer (float[N, 1] image, float[1, N] gammas) => (float[1, 1] embedding) {
        activation = Mul(image, gammas)
        embedding = ReduceMax(activation)
    }''')
files = {"graph": model.SerializeToString(), WEIGHTS: bytes(64)}
entries = dict.fromkeys(["context", "inference", "cells"], Entry(path="graph"))
engine = OnnxEngine(files, entries, dict.fromkeys(entries, signatures(1, 1, 1, 1)["inference"]), 1)
column = np.ones((int(sys.argv[1]), 1), np.float32)
for graph in entries:
    before = resident()
    for _ in range(2):  # The arena settles in the second run.
        engine.run(graph, [column, column.T])
    print(resident() - before)
"""


@on_linux
def test_onnx_sessions_keep_their_activations_in_one_place():
    side = 4000
    first, *others = map(int, python("-c", ACTIVATIONS, str(side)).stdout.split())
    activation = 4 * side**2
    assert first > 0.9 * activation
    assert sum(others) < 0.2 * activation


@on_linux
def test_sharing_is_switched_on_only_for_our_own_methods():
    def options():
        keys = (b"weight_cache_enabled", b"workspace_sharing_mode")
        bindings._xnnpack_options("get", read := [bindings._Option(key) for key in keys])
        return [option.value[0] & 0xFF for option in read]

    before = options()
    with bindings.shared_memory(weights=True):
        assert options() == [1, 1] != before
    assert options() == before


def test_executorch_bundles_outlive_one_another(bundle_path, photos):
    expected = edge_case.load(bundle_path, "executorch", 1).adapt(photos, find=True).to_bytes()
    bundles = []
    for _ in range(3):
        bundles.append(edge_case.load(bundle_path, "executorch", 1))
        bundles[-1].adapt(photos)
        del bundles[:-1]
        assert bundles[-1].adapt(photos, find=True).to_bytes() == expected


@pytest.mark.parametrize("folder", ["", "missing"])
def test_executorch_leaves_no_temporary_file_and_needs_none(
    bundle_path, photos, profile, tmp_path, monkeypatch, folder
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / folder))
    bundle = edge_case.load(bundle_path, "executorch", 1)
    assert list(tmp_path.iterdir()) == []
    np.testing.assert_allclose(bundle.adapt(photos).gammas, profile.gammas, atol=1e-4)
