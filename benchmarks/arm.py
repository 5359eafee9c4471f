"""Run a built-in model's `.pte` files on Arm's kernels: python -m benchmarks.arm MODEL

It emulates the aarch64 executorch wheel's libraries, and so gives values and counts of
instructions, but no times. It needs Debian 12's `qemu-user`, `gcc` and `g++-aarch64-linux-gnu`, and
exits with 1 if a check fails.
"""

import math
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import typer

from benchmarks.files import BUILD, RESULTS, bundle_of, save
from edge_case.benchmark.host import check_reference
from edge_case.benchmark.report import ReferenceCheck
from edge_case.runtime import engines
from edge_case.runtime.bundles.format import Format
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.bundles.signature import GraphName, Signature
from edge_case.runtime.engines import Floats
from edge_case.runtime.storage.schema import Record

CPUS = {"cortex-a53": "Armv8.0", "cortex-a76": "fp16 and dot products", "max,sme=off": "i8mm too"}
_LIBRARIES = ("", "_backend_xnnpack", "_kernels_optimized", "_kernels_quantized", "_threadpool")


class Run(Record):
    """One file on one CPU."""

    check: ReferenceCheck
    instructions: int
    """In one call of the inference graph, after the first."""


class Result(Record):
    """By precision and CPU."""

    runs: dict[str, dict[str, Run]]


@dataclass(frozen=True)
class Emulated:
    """An `Engine` that starts qemu for each call."""

    runner: Path
    counter: Path
    cpu: str
    model: Path
    signatures: dict[GraphName, Signature]

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        flat = np.frombuffer(self._emulate(graph, inputs, runs=1).stdout, np.float32)
        return np.split(flat, np.cumsum(self._output_sizes(graph))[:-1])

    def instructions(self, graph: GraphName) -> int:
        """Of the second call, since the first also packs the weights."""
        inputs = [np.ones(tensor.shape, np.float32) for tensor in self.signatures[graph].inputs]
        log = self._emulate(graph, inputs, runs=2).stderr
        *_, first, second = map(int, re.findall(rb"^executed (\d+)$", log, re.MULTILINE))
        return second - first

    def _emulate(
        self, graph: GraphName, inputs: Sequence[Floats], runs: int
    ) -> subprocess.CompletedProcess[bytes]:
        flat = np.concatenate([array.ravel() for array in inputs])
        command = (
            *("qemu-aarch64", "-cpu", self.cpu, "-L", "/usr/aarch64-linux-gnu"),
            *("-plugin", self.counter, self.runner, self.model, graph),
            *(len(flat), sum(self._output_sizes(graph)), runs),
        )
        return subprocess.run(
            [*map(str, command)], input=flat.tobytes(), capture_output=True, check=True
        )

    def _output_sizes(self, graph: GraphName) -> list[int]:
        return [math.prod(tensor.shape) for tensor in self.signatures[graph].outputs]


def build_runner() -> Path:
    """Cross-compile against the aarch64 wheel of the release that exports."""
    release = version("executorch")
    folder = BUILD / f"arm-{release}"
    runner, wheel = folder / "arm_runner", folder / "executorch"
    if not wheel.exists():
        install = (sys.executable, "-m", "uv", "pip", "install", "--quiet", "--no-deps")
        platform = ("--python-platform", "aarch64-manylinux_2_28", "--target", folder)
        subprocess.run((*install, *platform, f"executorch=={release}"), check=True)
    compile_ = (
        *("aarch64-linux-gnu-g++", "-std=c++17", "-O1", "-DC10_USING_CUSTOM_GENERATED_MACROS"),
        *("-isystem", wheel / "include"),
        *("-isystem", wheel / "include/executorch/runtime/core/portable_type/c10"),
        *(Path(__file__).with_name("arm_runner.cpp"), "-o", runner),
        *(f"-L{wheel}/lib", f"-Wl,-rpath,{wheel}/lib", "-Wl,--no-as-needed"),
        *(f"-lexecutorch{part}" for part in _LIBRARIES),
    )
    subprocess.run([*map(str, compile_)], check=True)
    return runner


def build_counter() -> Path:
    """The plugin runs on the host."""
    source, counter = Path(__file__).with_name("arm_counter.c"), BUILD / "arm_counter.so"
    subprocess.run(("gcc", "-O2", "-shared", "-fPIC", source, "-o", counter), check=True)
    return counter


def main(model: str) -> None:
    """Run the graphs of every precision in the model's bundle, on each of `CPUS`."""
    folder, runner, counter = bundle_of(model), build_runner(), build_counter()
    manifest = read_manifest(folder)

    def run(held: Format, cpu: str) -> Run:
        file = folder / held.entries["context"].path
        engine = Emulated(runner, counter, cpu, file, manifest.graphs)
        check = check_reference(engine, manifest, folder, held.parity.tolerance)
        print(held.precision, cpu, check)
        return Run(check=check, instructions=engine.instructions("inference"))

    runs = {
        str(held.precision): {cpu: run(held, cpu) for cpu in CPUS}
        for held in engines.runnable(folder, manifest, "executorch", None)
    }
    save(RESULTS / f"arm/{model}.json", Result(runs=runs), indent=2)
    if not all(one.check.passed for by_cpu in runs.values() for one in by_cpu.values()):
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
