"""The gate that every written file must pass before it becomes part of a bundle."""

from pathlib import Path
from typing import Literal

import numpy as np

from edge_case.export.checks.reference import Reference, run_task
from edge_case.runtime import engines
from edge_case.runtime.bundles.format import EngineName, Entry, Parity, Precision
from edge_case.runtime.bundles.signature import GraphName
from edge_case.runtime.engines import Engine, Floats
from edge_case.runtime.engines.graphs import relative_error
from edge_case.runtime.errors import EdgeCaseError

TOLERANCES: dict[Precision, float] = {"fp32": 1e-3, "fp16": 1e-1, "int8": 3e-1}
"""The largest error allowed in an output, as a share of the reference's largest value."""


class ParityError(EdgeCaseError):
    """A written file does not compute what the model does."""


def check_files(
    engine: EngineName,
    precision: Precision,
    folder: Path,
    entries: dict[GraphName, Entry],
    reference: Reference,
) -> tuple[Engine, Parity]:
    """Load what was written into `folder`, and check it."""
    loaded: Engine
    checked_with: Literal["runtime", "interpreter"]
    if engine == "coreml" and engines.obstacle(engine) is not None:
        from edge_case.export.checks.coreml_interpreter import CoreMLInterpreter

        loaded, checked_with = (
            CoreMLInterpreter(folder, entries, reference.signatures),
            "interpreter",
        )
    else:
        beside = (folder / entries["context"].path).parent.rglob("*")
        files = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in beside
            if path.is_file()
        }
        loaded = engines.start(engine, files, entries, reference.signatures)
        checked_with = "runtime"
    try:
        return loaded, check(loaded, reference, TOLERANCES[precision], checked_with)
    except EdgeCaseError as error:
        raise ParityError(
            f"The {engine} {precision} model failed its parity check, so no bundle was written. "
            f"{error}"
        ) from error


def check(
    engine: Engine,
    reference: Reference,
    tolerance: float,
    checked_with: Literal["runtime", "interpreter"] = "runtime",
) -> Parity:
    """Compare every output of every graph, and then a whole adaptation down to its labels."""
    errors: dict[str, float] = {}

    def compare(name: str, actual: Floats, expected: Floats) -> None:
        error = _relative_error(name, actual, expected)
        if error > tolerance:
            advice = " --no-find leaves the cells out." if name.startswith("cells.") else ""
            raise ParityError(
                f"{name} is off by {error:.1e}, over the tolerance of {tolerance:g}.{advice}"
            )
        errors[name] = max(errors.get(name, 0), float(f"{error:.2g}"))

    for probe in reference.probes:
        outputs = engine.run(probe.graph, probe.inputs)
        infos = reference.signatures[probe.graph].outputs
        if len(outputs) != len(infos):
            raise ParityError(f"{probe.graph} has {len(outputs)} outputs, not {len(infos)}.")
        for info, actual, expected in zip(infos, outputs, probe.outputs, strict=True):
            compare(f"{probe.graph}.{info.name}", actual, expected)

    outcome = run_task(engine, reference.signatures, reference.task, reference.defaults)
    for name, expected in reference.outcome.vectors.items():
        compare(f"adaptation.{name}", outcome.vectors[name], expected)

    scores, chosen = reference.outcome.scores, outcome.scores.argmax(1)
    # Rounding may decide between two classes that the reference itself all but ties.
    shortfall = scores.max(1) - scores[np.arange(len(scores)), chosen]
    if wrong := int((shortfall > tolerance * np.ptp(scores, axis=1)).sum()):
        raise ParityError(f"{wrong} of {len(scores)} queries got another label.")
    return Parity(
        checked_with=checked_with,
        photos=reference.task.photos,
        tolerance=tolerance,
        errors=errors,
        labels_equal=int((chosen == scores.argmax(1)).sum()),
        labels_compared=len(scores),
    )


def _relative_error(name: str, actual: Floats, expected: Floats) -> float:
    # Finite values first: NaN compares false with every tolerance, and so would pass.
    if not np.isfinite(expected).all():
        raise ParityError(f"{name} is not finite in the PyTorch model itself.")
    if not np.isfinite(actual).all():
        raise ParityError(f"{name} is not finite.")
    if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
        raise ParityError(f"{name} is {actual.dtype} {actual.shape}, not float32 {expected.shape}.")
    return relative_error(actual, expected, name.partition(".")[2])
