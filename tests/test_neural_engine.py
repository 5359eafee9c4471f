"""Core ML packages suit the Neural Engine, as far as the interpreter can stand in for it."""

import itertools
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn

from edge_case.export import backends
from edge_case.export.backends import coreml, coreml_rewrites
from edge_case.export.checks import coreml_neural_engine, parity, reference
from edge_case.export.checks.coreml_interpreter import CoreMLInterpreter, read_program
from edge_case.export.split import split
from edge_case.model import load_model
from edge_case.runtime.bundles.format import Entry
from edge_case.runtime.bundles.signature import signatures
from edge_case.runtime.engines import coreml as engine
from edge_case.runtime.engines.graphs import relative_error
from tests.models import plain
from tests.support import SIZE

pytestmark = pytest.mark.slow

TOLERANCE = parity.TOLERANCES["fp16"]


def written(model, folder):
    return coreml.write(backends.Job(model, split(model), folder, "fp16", 16)).entries


def test_efficientnet_passes_parity_only_with_the_rewrites(shared, tmp_path, monkeypatch):
    model = load_model(shared / "upstream/efficientnet_b0_case.dat")
    model.config = model.config.changed(size=64)
    expected = reference.compute(model, split(model), reference.load_task(None, 64))

    def interpreter(entries, neural_engine):
        return CoreMLInterpreter(
            tmp_path, entries, expected.signatures, neural_engine=neural_engine
        )

    parity.check(interpreter(written(model, tmp_path), True), expected, TOLERANCE)

    # One graph is enough to fail, and converts in a third of the time.
    monkeypatch.setattr(coreml_rewrites, "_silu_by_tanh", lambda node: None)
    path = coreml._save(
        backends.Job(model, split(model), tmp_path, "fp16", 16), "inference", tmp_path
    )

    def error(neural_engine):
        native = interpreter({"inference": Entry(path=path.name)}, neural_engine)
        return max(
            relative_error(native.run("inference", probe.inputs)[0], probe.outputs[0])
            for probe in expected.probes
            if probe.graph == "inference"
        )

    assert error(neural_engine=False) < TOLERANCE < error(neural_engine=True)


class Spellings(nn.Module):
    """Each way to write SiLU and a spatial mean, on a map whose sums are past fp16."""

    def forward(self, x):
        x = x.sigmoid() * x + x * x.sigmoid() + nn.functional.silu(x.clone(), inplace=True)
        pooled = nn.functional.adaptive_avg_pool2d(x, 1)
        return x.mean((-1, -2)), x.mean((2, 3), keepdim=True), pooled, x.mean((1, 2))


def test_rewrites_change_no_result_and_leave_no_silu_or_long_sum():
    x = torch.randn(1, 2, 40, 30, generator=torch.Generator().manual_seed(0)) * 5 + 30
    program = torch.export.export(Spellings(), (x,)).run_decompositions({})

    program = coreml_rewrites.for_neural_engine(program)

    torch.testing.assert_close(program.module()(x), Spellings()(x))
    converted = coreml.ct.convert(program, convert_to="milinternal")
    operations = converted.functions["main"].operations
    assert not {"silu", "sigmoid"} & {op.op_type for op in operations}
    means = [op for op in operations if op.op_type == "reduce_mean"]
    assert max(np.prod(op.x.shape) / np.prod(op.outputs[0].shape) for op in means) == 80


def test_a_mean_overflows_where_its_sum_does():
    mean = coreml_neural_engine.OPERATIONS["reduce_mean"]
    x = torch.tensor([5.0, 6.0]).view(1, 2, 1, 1).expand(1, 2, 112, 112)
    assert mean(x, [2, 3], False).tolist() == [[5, np.inf]]


@pytest.mark.parametrize(("name", "error"), [("sigmoid", 0.003), ("silu", 0.015), ("tanh", 0.006)])
def test_tables_are_as_coarse_as_reported_or_more(name, error):
    x = torch.linspace(-20, 20, 4001).half().float()
    found = coreml_neural_engine.OPERATIONS[name](x=x) - getattr(nn.functional, name)(x)
    assert float(found.abs().max()) == pytest.approx(error, rel=0.1)


def test_long_vectors_are_handled_only_before_and_after_the_backbone(tmp_path):
    model = plain("ir_r1_k3_s2_e1_c8 ir_r1_k3_s2_e1_c8 ir_r3_k1_s2_e700_c8", reduction=1024)
    assert model.adapter.gamma_size > coreml_rewrites.LONGEST_AXIS

    entries = written(model, tmp_path)

    def is_long(op):
        variables = (*op.get_flattened_inputs(), *op.outputs)
        return max(max(v.shape, default=0) for v in variables) > coreml_rewrites.LONGEST_AXIS

    for entry in entries.values():
        operations = read_program(tmp_path / entry.path).functions["main"].operations
        kinds = ["long" if is_long(op) else op.op_type for op in operations]
        order = [kind for kind, _ in itertools.groupby(k for k in kinds if k in ("long", "conv"))]
        assert order in (["long", "conv"], ["long", "conv", "long"])
    expected = reference.compute(model, split(model), reference.load_task(None, SIZE))
    parity.check_files("coreml", "fp16", tmp_path, entries, expected)


def test_python_engine_uses_the_apps_units_and_never_frees_an_input(monkeypatch):
    units, given = [], []

    def load(path, compute_units, function_name):
        units.append(compute_units.name)
        return SimpleNamespace(predict=predict)

    def predict(inputs):
        given.extend(map(weakref.ref, inputs.values()))
        return {"embedding": inputs["gammas"]}

    monkeypatch.setattr(engine.coremltools.models, "MLModel", load)
    started = engine.start({}, {"inference": Entry(path="a")}, signatures(4, 2, 2, 2), None)
    image = np.zeros((1, 3, 4, 4), np.float32)

    outputs = [started.run("inference", [image, np.float32([[n, n]])]) for n in (1, 2)]
    del started

    assert units == ["CPU_AND_NE"]
    assert np.ravel(outputs).tolist() == [1, 1, 2, 2]
    assert len({id(held()) for held in given if held() is not None}) == 2
    assert all(held() is not None for held in given)
