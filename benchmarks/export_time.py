"""Time the default export against another checkout's: python -m benchmarks.export_time OTHER

The two take turns, each as a new process with this interpreter, so run it on an idle machine.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import typer

from benchmarks.files import RESULTS, ROOT, save
from edge_case.runtime.storage.schema import Record

RESULT = RESULTS / "speed/export.json"


class Run(Record):
    """One export, in seconds. `cpu` is that of all its processes."""

    wall: float
    cpu: float


class Result(Record):
    """The runs of each checkout."""

    ours: tuple[Run, ...]
    other: tuple[Run, ...]

    @property
    def ratio(self) -> float:
        """The median over the rounds, of the time that a user waits."""
        rounds = zip(self.ours, self.other, strict=True)
        return statistics.median(ours.wall / other.wall for ours, other in rounds)


def timed(checkout: Path, model: str) -> Run:
    """`edge-case export MODEL --out B`, with the code in `checkout`."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "edge_case", "export", model, "--out", f"{scratch}/b"]
        wall, cpu = perf_counter(), _children_cpu()
        subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.DEVNULL)
        return Run(wall=round(perf_counter() - wall, 1), cpu=round(_children_cpu() - cpu, 1))


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(other: Path, model: str = "base", rounds: int = 1) -> None:
    """`other` exports its own `base`."""
    if not (other / "edge_case/__main__.py").is_file():
        raise typer.BadParameter(f"{other} is not a checkout of edge-case.")
    ours, others = zip(
        *((timed(ROOT, model), timed(other, "base")) for _ in range(rounds)), strict=True
    )
    result = Result(ours=ours, other=others)
    save(RESULT, result, indent=2)
    print(f"{result.ratio:.2f} of the other's time, on {os.cpu_count()} cores: {result}")


if __name__ == "__main__":
    typer.run(main)
