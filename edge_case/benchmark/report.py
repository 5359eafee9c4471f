"""The JSON that the host benchmark and both apps write. `docs/benchmarks.md` describes it."""

from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from edge_case.runtime.bundles.format import EngineName, Precision
from edge_case.runtime.storage.schema import Record, Sha256


class Device(Record):
    """Where the benchmark ran."""

    platform: Literal["host", "android", "ios"]
    name: str
    os: str
    cpu: str
    cores: PositiveInt


class MeasuredModel(Record):
    """What was measured, from the bundle's manifest."""

    identity: Sha256
    backbone: str
    size: PositiveInt
    passes: PositiveInt | None = None
    """Of the adaptations that were timed. None if their gammas came from a sample."""
    head: str


class AdaptationTime(Record):
    """One adaptation on generated pixels that are already at size, fitting the head included."""

    photos: PositiveInt
    classes: PositiveInt
    ms: PositiveFloat
    peak_memory_mb: NonNegativeFloat
    """The process's peak so far."""


class PredictionTime(Record):
    """From pixels at size to an answer, after a warm-up."""

    median_ms: PositiveFloat
    p90_ms: PositiveFloat
    runs: PositiveInt


class FindingTime(Record):
    """On a generated frame of 640 x 480 pixels with one taught thing in it."""

    find: PredictionTime
    """From the frame's pixels to what is in it."""
    tracker_ms: PositiveFloat
    """The mean over 60 updates of a new tracker with that frame, its searches included."""
    found: NonNegativeInt
    """How many things `find` gave. Unless that is 1, the times are not those of the usual case."""


class ReferenceCheck(Record):
    """The engine's outputs against the bundle's reference vectors."""

    error: NonNegativeFloat | None
    """The largest, as a share of the reference's largest value. None if one was not finite."""
    tolerance: PositiveFloat
    passed: bool


class Thermal(Record):
    """The platform's own names for its thermal state."""

    before: str
    after: str


class Run(Record):
    """One engine at one precision."""

    engine: EngineName
    precision: Precision
    runtime_version: str
    threads: PositiveInt | None = None
    compute_units: str | None = None
    neural_engine_share: NonNegativeFloat | None = None
    file_bytes: NonNegativeInt
    load_ms: PositiveFloat
    """Checking the hashes, loading, and one call of each graph."""
    first_load_ms: PositiveFloat | None = None
    """The same when Core ML must first compile."""
    adaptation: tuple[AdaptationTime, ...]
    prediction: PredictionTime
    finding: FindingTime | None = None
    """None if the bundle cannot find."""
    memory_before_mb: NonNegativeFloat
    """What the process used before the load."""
    peak_memory_mb: NonNegativeFloat
    thermal: Thermal | None = None
    parity: ReferenceCheck


class Report(Record):
    """One benchmark of one bundle on one device."""

    format: Literal["edge-case-benchmark"] = "edge-case-benchmark"
    format_version: Literal[1] = 1
    device: Device
    model: MeasuredModel
    runs: tuple[Run, ...]
