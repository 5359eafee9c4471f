"""The host's side of the phone benchmark, against a stand-in for adb."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from edge_case.benchmark import android
from edge_case.benchmark.adb import Device, DeviceError
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.errors import DamagedFile, EngineUnavailable, InvalidInput
from edge_case.runtime.progress import silent
from tests.support import cli, copy_bundle, snapshot

RUN = {
    "engine": "ENGINE",
    "precision": "fp32",
    "runtime_version": "0",
    "threads": 1,
    "file_bytes": 1,
    "load_ms": 1,
    "adaptation": [{"photos": 10, "classes": 2, "ms": 1, "peak_memory_mb": 1}],
    "prediction": {"median_ms": 1, "p90_ms": 1, "runs": 50},
    "memory_before_mb": 1,
    "peak_memory_mb": 1,
    "parity": {"error": 0, "tolerance": 0.001, "passed": True},
}
REPORT = {
    "device": {"platform": "android", "name": "Stand-in ☎", "os": "0", "cpu": "0", "cores": 1},
    "model": {"identity": "0" * 64, "backbone": "none", "size": 64, "passes": 2, "head": "cosine"},
    "runs": [RUN],
}
APPS = ["edgecase.demo", "edgecase.demo.onnx"]
PROGRESS = ["INSTRUMENTATION_STATUS: progress=1/3", "INSTRUMENTATION_STATUS_CODE: 0"]


def result(**values):
    lines = [f"INSTRUMENTATION_RESULT: {key}={value}" for key, value in values.items()]
    return [*PROGRESS, *lines, "INSTRUMENTATION_CODE: -1"]


class Phone:
    def __init__(self, folder):
        self.folder = folder
        self.set()

    def set(self, **changes):
        usual = {
            "devices": {"A1": "device"},
            "packages": APPS,
            "output": result(report=json.dumps(REPORT, ensure_ascii=False)),
        }
        (self.folder / "phone.json").write_text(json.dumps(usual | changes))

    @property
    def runs(self):
        return list(map(json.loads, (self.folder / "runs.jsonl").read_text().splitlines()))

    @property
    def is_left_clean(self):
        return not any(self.folder.glob("*.running")) and not snapshot(self.folder / "storage")


@pytest.fixture
def phone(tmp_path, monkeypatch):
    """The stand-in is alone on the PATH, so no test can reach a real device."""
    folder = tmp_path / "phone"
    folder.mkdir()
    script = Path(__file__).with_name("stand_in_adb.py")
    command = shlex.join([sys.executable, "-IS", "-Xutf8", str(script)])
    (folder / "adb").write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    (folder / "adb").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("PHONE", str(folder))
    return Phone(folder)


def bench(bundle, **changes):
    options = dict.fromkeys(["engine", "precision", "threads", "serial"])
    return android.run(bundle, **options | {"photos": [10], "progress": silent} | changes)


def test_each_engine_is_measured_and_the_phone_is_left_clean(phone, bundle_path):
    steps = []
    report = bench(bundle_path, photos=[50, 10], progress=lambda *step: steps.append(step))
    assert [run.engine for run in report.runs] == ["executorch", "onnx"]
    assert report.device.name == "Stand-in ☎"
    assert steps == [("Measuring executorch fp32", 1, 3), ("Measuring onnx fp32", 1, 3)]
    assert [(run["photos"], run.get("threads")) for run in phone.runs] == [("10,50", None)] * 2
    assert [(run["package"], run["compiled"]) for run in phone.runs] == [(a, True) for a in APPS]
    assert phone.is_left_clean


def test_only_the_engine_asked_for_is_pushed_over_what_a_killed_run_left(phone, bundle_path):
    (phone.folder / "storage/data/local/tmp/edge-case-bundle/old").mkdir(parents=True)
    bench(bundle_path, engine="executorch", threads=3)
    [run] = phone.runs
    assert run["files"] == [
        ".gitattributes",
        "background.safetensors",
        "manifest.json",
        "model.pte",
        "reference.safetensors",
    ]
    assert (run["engine"], run["precision"], run["threads"]) == ("executorch", "fp32", "3")


def test_the_command_prints_the_phones_report(phone, bundle_path):
    output = cli("bench", bundle_path, "--device", "android", "--engine", "onnx", "--json").stdout
    assert json.loads(output)["device"] == REPORT["device"]


def test_paths_and_serials_stay_text(phone, bundle_path, tmp_path):
    odd = '-a b\'; $(c) "d" é'
    phone.set(devices={"A1": "unauthorized", odd: "device"}, packages=[*APPS, odd])
    assert bench(shutil.copytree(bundle_path, tmp_path / odd), serial=odd, engine="onnx").runs
    assert Device(odd).shell("pm", "list", "packages", "--user", "0", odd) == [f"package:{odd}"]


@pytest.mark.parametrize(
    ("state", "serial", "message"),
    [
        ({"devices": {}}, None, "No Android device"),
        ({"devices": {"A1": "device", "B2": "device"}}, None, "Several devices.*A1, B2.*--serial"),
        ({}, "B2", "'B2' is not connected.*A1"),
        ({"devices": {"A1": "unauthorized"}}, None, "not authorised.*allow USB debugging"),
        ({"devices": {"A1": "offline"}}, None, "not ready.*offline"),
    ],
)
def test_a_phone_that_is_not_ready_is_explained(phone, bundle_path, state, serial, message):
    phone.set(**state)
    with pytest.raises(DeviceError, match=message):
        bench(bundle_path, serial=serial)
    assert not (phone.folder / "storage").exists()


def test_a_missing_adb_is_explained(phone, bundle_path):
    (phone.folder / "adb").unlink()
    with pytest.raises(DeviceError, match="platform tools"):
        bench(bundle_path)


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"packages": ["edgecase.demo.other"]}, "onnx app is not on A1.*installOnnxRelease"),
        ({"output": result(shortMsg="Process crashed.")}, "Process crashed.*logcat"),
        ({"output": result(error="EngineFailure", message="It is a=b.")}, "refused.*It is a=b"),
        ({"output": result(report='{"format_version": 2}')}, "not this release's"),
        ({"output": result(report="{")}, "not this release's"),
        ({"output": ["adb: device offline"], "status": 1}, "failed: adb: device offline"),
    ],
)
@pytest.mark.slow
def test_a_run_that_fails_is_explained(phone, bundle_path, state, message):
    phone.set(**state)
    with pytest.raises(DeviceError, match=message):
        bench(bundle_path)
    assert phone.is_left_clean


@pytest.mark.parametrize(
    ("state", "measured", "message"),
    [
        ({"executorch": result(shortMsg="Process crashed.")}, "onnx", "executorch fp32: Process"),
        ({"onnx": result(shortMsg="Process crashed.")}, "executorch", "onnx fp32: Process"),
        ({"packages": APPS[1:]}, "onnx", "installExecutorchRelease"),
    ],
)
@pytest.mark.slow
def test_one_engines_failure_keeps_the_others_report(phone, bundle_path, state, measured, message):
    phone.set(**state)
    outcome = cli("bench", bundle_path, "--device", "android", "--json", status=1)
    assert [run["engine"] for run in json.loads(outcome.stdout)["runs"]] == [measured]
    assert message in outcome.stderr
    assert phone.is_left_clean


def test_cancelling_stops_the_app(phone, bundle_path):
    def cancel(*_):
        raise KeyboardInterrupt

    phone.set(output=PROGRESS, hangs=True)
    with pytest.raises(KeyboardInterrupt):
        bench(bundle_path, progress=cancel)
    assert phone.is_left_clean


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"engine": "coreml"}, EngineUnavailable),
        ({"precision": "int8"}, EngineUnavailable),
        ({"threads": 0}, InvalidInput),
        ({"photos": []}, InvalidInput),
        ({"photos": [10, 10_001]}, InvalidInput),
    ],
)
def test_bad_options_are_refused_before_adb_runs(phone, bundle_path, options, error):
    (phone.folder / "adb").unlink()
    with pytest.raises(error):
        bench(bundle_path, **options)


def test_a_damaged_bundle_is_not_pushed(phone, bundle_path, tmp_path):
    copy = shutil.copytree(bundle_path, tmp_path / "bundle")
    (copy / "model.pte").write_bytes(b"")
    with pytest.raises(DamagedFile, match=r"model\.pte"):
        bench(copy)
    assert not (phone.folder / "storage").exists()


def test_an_engines_first_precision_is_measured_unless_asked(phone, bundle_path, tmp_path):
    [first] = (held for held in read_manifest(bundle_path).formats if held.engine == "onnx")
    both = copy_bundle(
        bundle_path, tmp_path / "b", formats=(first, first.changed(precision="fp16"))
    )
    bench(both)
    bench(both, precision="fp16")
    assert [run["precision"] for run in phone.runs] == ["fp32", "fp16"]
