"""Check a built-in model's `.pte` files on Arm's kernels: python -m benchmarks.arm MODEL

It runs the aarch64 executorch wheel's libraries under emulation, and so gives values but no times.
It needs Debian's `qemu-user` and `g++-aarch64-linux-gnu`, and exits with 1 if a check fails.
"""

import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import typer

from benchmarks.files import BUILD, RESULTS, bundle_of, save
from edge_case.benchmark.host import check_reference
from edge_case.runtime import engines
from edge_case.runtime.benchmark_report import ReferenceCheck
from edge_case.runtime.engines import Floats
from edge_case.runtime.manifest import GraphName, Signature, read_manifest
from edge_case.runtime.schema import Record

CPUS = {"cortex-a53": "Armv8.0", "cortex-a76": "fp16 and dot products", "max,sme=off": "i8mm too"}
_LIBRARIES = ("", "_backend_xnnpack", "_kernels_optimized", "_kernels_quantized", "_threadpool")


class Result(Record):
    """By precision and CPU. None is a file that did not run."""

    checks: dict[str, dict[str, ReferenceCheck | None]]


@dataclass(frozen=True)
class Emulated:
    """An `Engine` that starts qemu for each call."""

    runner: Path
    cpu: str
    model: Path
    signatures: dict[GraphName, Signature]

    def run(self, graph: GraphName, inputs: Sequence[Floats]) -> Sequence[Floats]:
        flat = np.concatenate([array.ravel() for array in inputs])
        sizes = [tensor.shape[1] for tensor in self.signatures[graph].outputs]
        qemu = ("qemu-aarch64", "-cpu", self.cpu, "-L", "/usr/aarch64-linux-gnu")
        command = (*qemu, self.runner, self.model, graph, str(len(flat)), str(sum(sizes)))
        done = subprocess.run(command, input=flat.tobytes(), capture_output=True, check=True)
        return np.split(np.frombuffer(done.stdout, np.float32), np.cumsum(sizes)[:-1])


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


def main(model: str) -> None:
    """Run both graphs of every precision in the model's bundle, on each of `CPUS`."""
    folder, runner = bundle_of(model), build_runner()
    manifest = read_manifest(folder)
    checks: dict[str, dict[str, ReferenceCheck | None]] = {}
    for held in engines.runnable(manifest, "executorch", None):
        by_cpu = checks[held.precision] = dict.fromkeys(CPUS)
        for cpu in CPUS:
            engine = Emulated(runner, cpu, folder / held.entries["context"].path, manifest.graphs)
            with suppress(subprocess.CalledProcessError):
                by_cpu[cpu] = check_reference(engine, manifest, folder, held.parity.tolerance)
            print(held.precision, cpu, by_cpu[cpu] or "did not run")
    save(RESULTS / f"arm/{model}.json", Result(checks=checks), indent=2)
    if not all(one and one.passed for by_cpu in checks.values() for one in by_cpu.values()):
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
