"""The papers' comparisons of adapters."""

from benchmarks import adapters, speed
from benchmarks.scores import SPLITS
from benchmarks.tables.markdown import Rows

_HEADER = ("Parameters (M)", "test-seen", "Gain", "test-unseen", "Gain")


def comparison() -> Rows:
    costs = speed.result("adapters", 1)
    yield ("Adapter", *_HEADER, "Adapt on 50 (s)", "Peak added (MB)")
    for row in adapters.STUDIES["comparison"].rows:
        seconds, memory = costs.adaptation[row] / 1000, costs.memory[row]
        yield (row, *_figures("comparison", row), f"{seconds:.2f}", f"{memory:.0f}")


def ablation() -> Rows:
    yield ("tri-M", *_HEADER)
    for row in adapters.STUDIES["ablation"].rows:
        yield (row, *_figures("ablation", row))


def _figures(study: str, row: str) -> list[str]:
    result, frozen = (
        adapters.Result.model_validate_json(adapters.result_path(study, name).read_bytes())
        for name in (row, "none")
    )
    cells = [f"{result.parameters / 1e6:.2f}"]
    for split in SPLITS:
        gain = "" if row == "none" else f"{result.scores.gain(frozen.scores, split):+}"
        cells += [f"{result.scores.mean(split)}", gain]
    return cells


TABLES = (comparison, ablation)
