"""What an export writes, and that its parity gate can fail."""

import dataclasses
import errno
import gc
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import safetensors.numpy
import torch

import edge_case
from edge_case import InvalidInput, StorageError
from edge_case.cli.recipes import read_recipe
from edge_case.export import ExportRecipe, ParityError, backends, export
from edge_case.export.checks import parity, reference
from edge_case.export.split import cell_sizes, split
from edge_case.model import Model
from edge_case.runtime.bundles.manifest import read_manifest
from tests.support import ROOT, SIZE, python, snapshot

pytestmark = pytest.mark.slow

RECIPES = ROOT / "export"
GRAPHS = {"context", "inference", "cells"}
ONNX = ExportRecipe(to=("onnx",))


def held(bundle_path, engine):
    return next(held for held in read_manifest(bundle_path).formats if held.engine == engine)


def size_of(bundle_path, engine):
    return sum(file.bytes for file in held(bundle_path, engine).files)


def specification(path):
    import coremltools

    return coremltools.models.MLModel(str(path), skip_model_load=True).get_spec()


def reference_of(model):
    graphs = split(model, cells=cell_sizes(model))
    return reference.compute(model, graphs, reference.load_task(None, SIZE))


@pytest.fixture(scope="module")
def expected(model):
    return reference_of(model)


@pytest.fixture
def copying_backend(monkeypatch, bundle_path):
    """Stands in for a slow conversion with a copy of what it wrote earlier."""

    def write(engine, job):
        for file in held(bundle_path, engine).files:
            (job.folder / file.path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(bundle_path / file.path, job.folder / file.path)
        return backends.Written(held(bundle_path, engine).entries, ())

    monkeypatch.setattr(backends, "write", write)


class Tampered:
    """An engine with one output of one graph changed."""

    def __init__(self, engine, graph, index, change):
        self.engine, self.graph, self.index, self.change = engine, graph, index, change

    def run(self, graph, inputs):
        outputs = list(self.engine.run(graph, inputs))
        if graph == self.graph:
            outputs[self.index] = self.change(outputs[self.index])
        return outputs


@pytest.mark.parametrize("which", ["bundle_path", "upstream_path"])
def test_xnnpack_runs_all_of_every_graph(request, which):
    from executorch.exir._serialize._program import deserialize_pte_binary

    path = request.getfixturevalue(which)
    program = deserialize_pte_binary((path / "model.pte").read_bytes()).program
    assert {plan.name for plan in program.execution_plan} == GRAPHS
    for plan in program.execution_plan:
        assert [delegate.id for delegate in plan.delegates] == ["XnnpackBackend"]
        assert plan.operators == []
        assert dict(held(path, "executorch").delegation[plan.name]) == {"calls": 1, "left_out": {}}


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
def test_weights_are_stored_once(model, bundle_path, engine):
    weights = 4 * sum(parameter.numel() for parameter in model.parameters())
    assert 0.95 * weights < size_of(bundle_path, engine) < 1.15 * weights


def test_xnnpack_skips_a_pass_only_where_it_has_nothing_to_match():
    from executorch.backends.xnnpack import xnnpack_preprocess

    from edge_case.export.backends.executorch_private import only_needed_passes

    def skipped(*layers):
        program = torch.export.export(torch.nn.Sequential(*layers), (torch.ones(1, 3, 4, 4),))
        stock = xnnpack_preprocess.XNNPACKPassManager(program).passes
        with only_needed_passes():
            kept = xnnpack_preprocess.XNNPACKPassManager(program, passes=None).passes
        return {one.__name__ for one in stock if one not in kept}

    idle = skipped(torch.nn.ReLU())
    assert {"ConvertToSDPAPass", "FuseBatchNormPass"} <= idle
    assert "FuseActivationPass" not in idle
    assert idle - skipped(torch.nn.ReLU(), torch.nn.Softmax(1)) == {"ConvertToSDPAPass"}


def test_onnx_has_whole_hard_sigmoids(bundle_path):
    graph = onnx.load(bundle_path / "inference.onnx", load_external_data=False).graph
    operators = [node.op_type for node in graph.node]
    assert (operators.count("HardSigmoid"), operators.count("Clip")) == (9, 0)


def test_core_ml_packages_are_fp16_programs_with_described_float32_tensors(model, bundle_path):
    float32, ios_16 = 65568, 7
    for graph, signature in read_manifest(bundle_path).graphs.items():
        spec = specification(bundle_path / f"{graph}.mlpackage")
        tensors = [*spec.description.input, *spec.description.output]
        assert (spec.WhichOneof("Type"), spec.specificationVersion) == ("mlProgram", ios_16)
        assert [
            (t.name, tuple(t.type.multiArrayType.shape), t.shortDescription) for t in tensors
        ] == [(t.name, t.shape, t.description) for t in (*signature.inputs, *signature.outputs)]
        assert {tensor.type.multiArrayType.dataType for tensor in tensors} == {float32}
    assert size_of(bundle_path, "coreml") < 1.4 * size_of(bundle_path, "onnx")
    checked_with = "runtime" if sys.platform == "darwin" else "interpreter"
    assert held(bundle_path, "coreml").parity.checked_with == checked_with


def test_core_ml_rounds_to_fp16_but_updates_the_class_mean_in_fp32(bundle_path, expected):
    from edge_case.export.checks.coreml_interpreter import CoreMLInterpreter

    engine = CoreMLInterpreter(
        bundle_path, held(bundle_path, "coreml").entries, expected.signatures
    )
    inputs = expected.probes[0].inputs
    _, _, updated, embedding = engine.run("context", inputs)

    np.testing.assert_array_equal(embedding, embedding.astype(np.float16))
    np.testing.assert_allclose(updated, inputs[2] + inputs[4] * (embedding - inputs[2]), atol=1e-6)


def test_core_ml_interpreter_frees_a_runs_tensors_at_once(bundle_path, expected):
    """The gate runs it thousands of times, and what waits for the collector comes to gigabytes."""
    from edge_case.export.checks.coreml_interpreter import CoreMLInterpreter

    entries = held(bundle_path, "coreml").entries
    engine = CoreMLInterpreter(bundle_path, entries, expected.signatures)

    def tensors_after_a_run():
        engine.run("context", expected.probes[0].inputs)
        return sum(type(thing) is torch.Tensor for thing in gc.get_objects())

    gc.disable()
    try:
        assert tensors_after_a_run() == tensors_after_a_run()
    finally:
        gc.enable()


def test_ios_18_gives_one_package_with_shared_weights(model, bundle_path, photo_folder, tmp_path):
    recipe = read_recipe(RECIPES / "ios-18.toml", ExportRecipe(), data=photo_folder)
    manifest = export(model, tmp_path / "b", recipe)

    functions = specification(tmp_path / "b/model.mlpackage").description.functions
    assert {function.name for function in functions} == GRAPHS
    assert size_of(tmp_path / "b", "coreml") < 0.6 * size_of(bundle_path, "onnx")
    assert manifest.model == read_manifest(bundle_path).model
    assert manifest.formats[0].parity.photos == "data"
    # A user's photos never get into the bundle.
    assert manifest.reference == read_manifest(bundle_path).reference


@pytest.mark.usefixtures("copying_backend")
@pytest.mark.parametrize(
    ("name", "engine"), [("android", "executorch"), ("ios-16", "coreml"), ("onnx", "onnx")]
)
def test_recipe_gives_a_bundle_of_one_format(model, tmp_path, name, engine):
    manifest = export(model, tmp_path / "b", read_recipe(RECIPES / f"{name}.toml", ExportRecipe()))
    assert [held.engine for held in manifest.formats] == [engine]


KILLED_EXPORT = """
import os, pathlib, signal, sys
from edge_case.packaging.staging import staged_bundle
with staged_bundle(pathlib.Path(sys.argv[1])) as folder:
    (folder / "model.pte").write_text("half")
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_kill_harms_no_earlier_bundle(bundle_path, tmp_path):
    earlier = snapshot(shutil.copytree(bundle_path, tmp_path / "b"))
    python("-c", KILLED_EXPORT, tmp_path / "b", status=-signal.SIGKILL)
    assert snapshot(tmp_path / "b") == earlier


def test_bundle_names_no_path_of_the_exporting_machine(bundle_path):
    paths = [str(Path(edge_case.__file__).parent).encode(), sys.prefix.encode()]
    assert [
        name for name, data in snapshot(bundle_path).items() if any(p in data for p in paths)
    ] == []


def test_reference_vectors_check_an_engine_from_the_bundle_alone(bundle, bundle_path):
    vectors = safetensors.numpy.load_file(bundle_path / bundle.manifest.reference.path)
    embedding = bundle.graphs.inference(vectors["image"], vectors["inference.gammas"])
    np.testing.assert_allclose(embedding, vectors["inference.embedding"], atol=1e-3)


@pytest.mark.parametrize(
    ("graph", "index", "change", "cause"),
    [
        ("context", 0, lambda x: x * np.float32("nan"), "context.gammas is not finite"),
        ("context", 1, lambda x: x * 1.01, "context.photo_means is off"),
        ("context", 2, lambda x: x[:, ::-1], "context.updated_class_mean is off"),
        ("context", 3, lambda x: x[:, 1:], "context.embedding is float32"),
        ("inference", 0, lambda x: x + np.float32("inf"), "inference.embedding is not finite"),
        ("inference", 1, lambda x: x * np.float32(1.01), "inference.maxima is off by 1.0e-02"),
        ("cells", 0, lambda x: x.swapaxes(2, 3), "cells.cells is off .* --no-find"),
    ],
)
def test_gate_refuses_a_wrong_output(bundle, expected, graph, index, change, cause):
    with pytest.raises(ParityError, match=cause):
        parity.check(Tampered(bundle.graphs.engine, graph, index, change), expected, 1e-3)


@pytest.mark.parametrize(
    ("engine", "file"),
    [
        ("executorch", "model.pte"),
        ("onnx", "weights.onnx_data"),
        ("coreml", "inference.mlpackage/Data/com.apple.CoreML/weights/weight.bin"),
    ],
)
def test_gate_reads_the_file_and_refuses_a_changed_weight(
    model, bundle_path, expected, tmp_path, engine, file
):
    folder, written = shutil.copytree(bundle_path, tmp_path / "b"), held(bundle_path, engine)
    bias = model.backbone.head[0].bias.numpy().astype("<f2" if engine == "coreml" else "<f4")
    changed = bias.copy()
    changed[0] += 10
    data = (folder / file).read_bytes()
    assert bias.tobytes() in data
    (folder / file).write_bytes(data.replace(bias.tobytes(), changed.tobytes()))

    with pytest.raises(ParityError, match=f"{engine} .* is off by"):
        parity.check_files(engine, written.precision, folder, written.entries, expected)


def test_gate_refuses_an_untrained_model_that_ignores_its_gammas(model):
    untrained = Model(model.config, model.backbone_weights)
    graphs = split(untrained, cells=cell_sizes(untrained))

    class IgnoresGammas:
        def run(self, graph, inputs):
            if graph == "inference":
                inputs = [inputs[0], np.ones_like(inputs[1])]
            return graphs.run(graph, inputs)

    with pytest.raises(ParityError, match=r"inference\.embedding is off"):
        parity.check(IgnoresGammas(), reference_of(untrained), 1e-3)


def test_gate_compares_labels(bundle, expected):
    outcome = expected.outcome._replace(scores=np.roll(expected.outcome.scores, 1, axis=1))
    with pytest.raises(ParityError, match="another label"):
        parity.check(bundle.graphs.engine, dataclasses.replace(expected, outcome=outcome), 1e-3)


@pytest.mark.usefixtures("copying_backend")
def test_failed_export_leaves_no_bundle_and_harms_no_earlier_one(model, tmp_path):
    other = Model(model.config, model.backbone_weights)
    with pytest.raises(ParityError):
        export(other, tmp_path / "b", ONNX)
    assert list(tmp_path.iterdir()) == []

    export(model, tmp_path / "b", ONNX)
    earlier = snapshot(tmp_path)
    with pytest.raises(ParityError):
        export(other, tmp_path / "b", ONNX)
    assert snapshot(tmp_path) == earlier


def test_full_disk_harms_no_earlier_bundle(model, bundle_path, tmp_path, monkeypatch):
    def write(engine, job):
        (job.folder / "half").write_text("written")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(backends, "write", write)
    shutil.copytree(bundle_path, tmp_path / "b")
    earlier = snapshot(tmp_path)
    with pytest.raises(StorageError, match="No space"):
        export(model, tmp_path / "b", ONNX)
    assert snapshot(tmp_path) == earlier


@pytest.mark.usefixtures("copying_backend")
def test_export_replaces_an_earlier_bundle_whole(model, bundle_path, tmp_path):
    shutil.copytree(bundle_path, tmp_path / "b")
    export(model, tmp_path / "b", ONNX)
    assert not (tmp_path / "b/model.pte").exists()
    assert edge_case.load(tmp_path / "b").engine == "onnx"
    assert [path.name for path in tmp_path.iterdir()] == ["b"]


@pytest.mark.parametrize("mine", ["out", "out/manifest.json", "out/a/b.jpg", "bundle/me.profile"])
def test_export_replaces_nothing_that_is_not_ours(model, bundle_path, tmp_path, mine):
    shutil.copytree(bundle_path, tmp_path / "bundle")
    (tmp_path / mine).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / mine).write_text("{}")
    with pytest.raises(InvalidInput, match="left alone"):
        export(model, tmp_path / mine.split("/")[0], ONNX)
    assert (tmp_path / mine).read_text() == "{}"
