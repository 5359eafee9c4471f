"""What emulation shows of Arm's kernels."""

from collections.abc import Callable

from benchmarks import arm
from benchmarks.files import RESULTS
from benchmarks.tables.markdown import Rows
from edge_case.model.loading import BUILT_IN


def arm_errors() -> Rows:
    return _by_cpu(lambda run, _: f"{run.check.error:.1e}" if run.check.passed else "fails")


def arm_instructions() -> Rows:
    def cell(run: arm.Run, full: arm.Run) -> str:
        fewer = "" if run is full else f" ({full.instructions / run.instructions:.2f})"
        return f"{run.instructions / 1e6:.1f}{fewer}"

    return _by_cpu(cell)


def _by_cpu(cell: Callable[[arm.Run, arm.Run], str]) -> Rows:
    """`cell` gets a run, and that of fp32 on the same CPU."""
    yield ("Model", "Precision", *(f"`{cpu}`: {has}" for cpu, has in arm.CPUS.items()))
    for model in BUILT_IN:
        runs = arm.Result.model_validate_json((RESULTS / f"arm/{model}.json").read_bytes()).runs
        for precision, by_cpu in runs.items():
            cells = (cell(by_cpu[cpu], runs["fp32"][cpu]) for cpu in arm.CPUS)
            yield (f"`{model}`", precision, *cells)


TABLES = (arm_errors, arm_instructions)
