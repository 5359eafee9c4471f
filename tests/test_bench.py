"""`edge-case bench` on the host. What it measures is checked for shape, never for speed."""

import json

import numpy as np
import pytest
import safetensors.numpy

from edge_case.benchmark import host, workload
from edge_case.benchmark.report import Report
from edge_case.runtime.bundles.bundle_file import BundleFile
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.storage import schema
from tests.support import RELEASED, cli, copy_bundle


@pytest.mark.parametrize(("photos", "classes"), [(2, 2), (10, 2), (50, 10), (200, 20), (1000, 100)])
def test_workload_has_different_photos_in_equal_classes(photos, classes):
    context = workload.context(photos, 32)
    assert [len(members) for members in context.values()] == [photos // classes] * classes
    assert len({photo.tobytes() for members in context.values() for photo in members}) == photos


def test_prediction_is_the_median_and_p90_of_the_runs_after_the_warm_up(monkeypatch):
    squares = np.random.default_rng(0).permutation(np.arange(1, 51) ** 2)
    durations, clock = iter([9000] * 10 + squares.tolist()), [0.0]
    monkeypatch.setattr(workload, "perf_counter", lambda: clock[-1])

    timed = host.time_prediction(lambda: clock.append(clock[-1] + next(durations) / 1000))

    assert (timed.median_ms, timed.p90_ms, timed.runs) == ((25**2 + 26**2) / 2, 45**2, 50)


@pytest.mark.slow
def test_every_engine_that_runs_here_is_measured_in_its_own_process(bundle_path):
    output = cli("bench", bundle_path, "--photos", "10,4", "--json").stdout
    executorch, onnx, *_ = Report.model_validate_json(output).runs

    assert json.loads(output)["model"]["passes"] is None
    assert (executorch.engine, onnx.engine) == ("executorch", "onnx")
    assert onnx.peak_memory_mb < executorch.memory_before_mb  # Only the latter has torch.
    assert executorch.file_bytes == (bundle_path / "model.pte").stat().st_size
    for run in (executorch, onnx):
        assert [(one.photos, one.classes) for one in run.adaptation] == [(4, 2), (10, 2)]
        assert run.prediction.median_ms > 0
        assert run.finding.tracker_ms > 0
        assert run.parity.passed


@pytest.mark.slow
def test_wrong_outputs_fail_the_run(bundle_path, tmp_path):
    copy = copy_bundle(bundle_path, tmp_path / "b")
    vectors = safetensors.numpy.load_file(path := copy / "reference.safetensors")
    vectors["context.photo_means"] = np.roll(vectors["context.photo_means"], 1)
    safetensors.numpy.save_file(vectors, path)
    manifest = read_manifest(copy).changed(reference=BundleFile.of(path, copy))
    (copy / "manifest.json").write_bytes(schema.encode_json(manifest))

    result = cli("bench", copy, "--engine", "onnx", "--photos", 2, status=1)

    assert "px, gammas from a sample" in result.stdout
    assert "FAILED" in result.stdout
    assert "does not reproduce" in result.stderr


def test_model_that_takes_no_sample_is_reported_with_its_one_pass(exported):
    assert "px, passes 1" in cli("bench", exported("se"), "--engine", "onnx", "--photos", 2).stdout


@pytest.mark.slow
def test_finding_is_timed_if_the_bundle_can_find(bundle_path):
    for folder, can_find in ((bundle_path, True), (RELEASED / "bundle", False)):
        table = cli("bench", folder, "--engine", "onnx", "--photos", 2).stdout
        assert ("Find, median" in table, "Tracker, mean" in table) == (can_find, can_find)


@pytest.mark.slow
def test_finding_is_timed_on_a_frame_with_one_thing_in_view(small):
    assert host._time_finding(small).found == 1


def test_bad_photo_counts_are_refused(bundle_path):
    assert "10,50" in cli("bench", bundle_path, "--photos", "ten", status=1).stderr
