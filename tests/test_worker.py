"""The second process of an export: it writes what the first would, and never outlives it."""

import os
import pickle
import signal
import subprocess
import sys

import pytest
import torch
from torch import nn

from edge_case import EdgeCaseError
from edge_case.export import ExportRecipe, export
from edge_case.export.backends import Job, worker
from edge_case.export.checks.accuracy import Gate
from edge_case.export.sources import Sources
from edge_case.export.split import split
from edge_case.model import ModelConfig, own_network
from tests import models
from tests.support import ROOT

pytestmark = pytest.mark.slow


class Digamma(nn.Module):
    def forward(self, x):
        return (x.abs() + 1).digamma()


def small(*last):
    network = nn.Sequential(nn.Conv2d(3, 8, 8, 8), nn.ReLU(), nn.Flatten(), *last)
    return own_network.model_of(network, ModelConfig(backbone="own", size=32), ((0,) * 3, (1,) * 3))


@pytest.fixture
def processes(monkeypatch):
    """Each worker that is started. None may be left running, nor leave any file."""
    started, enter = [], worker.Worker.__init__

    def record(self, process, scratch):
        started.append((process, scratch))
        enter(self, process, scratch)

    monkeypatch.setattr(worker.Worker, "__init__", record)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    yield started
    [(process, scratch)] = started
    assert process.poll() is not None
    assert not scratch.exists()


def test_bundle_is_the_same_as_from_one_process(tmp_path, processes):
    model, recipe = small(), ExportRecipe(to=("onnx", "executorch"))
    alone = export(model, tmp_path / "alone", recipe)
    shared = export(model, tmp_path / "shared", recipe, side_by_side=True)

    assert [(held.engine, held.precision) for held in shared.formats] == recipe.targets()
    assert shared == alone


@pytest.mark.parametrize("name", [*models.VARIANTS, "case"])
def test_every_form_of_a_model_can_be_sent(name, photo_folder):
    model = models.plain("ds_r1_k3_s2_c16") if name == "case" else models.variant(name)
    sources = Sources(model, Gate(model, photo_folder, 2), fixed_ranges=True)
    images = 255 * torch.rand(2, 3, model.config.size, model.config.size)
    for precision in ("fp32", "int8"):
        source = sources.of("onnx", precision)
        sent, _ = pickle.loads(pickle.dumps((source, split(source))))
        assert torch.equal(sent(images).embeddings, source(images).embeddings)


def test_exporters_refusal_reaches_the_caller(tmp_path, processes):
    model = small(Digamma())
    job = Job(model, split(model), tmp_path, "fp16", 16)
    with (
        worker.started({("coreml", "fp16"): job}) as second,
        pytest.raises(EdgeCaseError, match=r"coreml exporter cannot .*digamma"),
    ):
        second.write("coreml", job)


def test_killed_worker_is_an_error(tmp_path, processes):
    job = Job(model := small(), split(model), tmp_path, "fp32", 16)
    with worker.started({("onnx", "fp32"): job}) as second:
        processes[0][0].kill()
        with pytest.raises(EdgeCaseError, match=r"onnx ended with status -9.*--to"):
            second.write("onnx", job)


def test_interrupt_ends_the_worker_and_leaves_no_bundle(tmp_path, processes):
    def progress(stage, done, total):
        if stage.startswith("Writing"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export(small(), tmp_path / "b", side_by_side=True, progress=progress)
    assert processes[0][0].returncode == -signal.SIGKILL
    assert list(tmp_path.iterdir()) == []


def test_worker_ends_once_its_parent_is_gone(tmp_path):
    os.mkfifo(tmp_path / "jobs.pickle")  # It would otherwise wait for this for ever.
    command = [sys.executable, "-c", worker._COMMAND, tmp_path, str(os.getpid() + 1)]
    ended = subprocess.run(command, cwd=ROOT, timeout=300, capture_output=True)
    assert (ended.returncode, b"Traceback" in ended.stderr) == (1, False)
