"""The constants that travel with a model, from its checkpoint to its bundles."""

from typing import Annotated, Literal

from pydantic import Field

from edge_case.runtime import limits
from edge_case.runtime.storage.schema import Record

HeadName = Literal[
    "mahalanobis-shared", "mahalanobis", "mahalanobis-diagonal", "cosine", "euclidean", "linear"
]
Size = Annotated[int, Field(ge=limits.SMALLEST_SIZE, le=limits.LARGEST_SIZE)]


class UnknownSettings(Record):
    """Constants of the rule in `edge_case.runtime.heads.unknown`."""

    prior_spread: float = Field(default=0.4, gt=0, lt=1)
    """The cosine distance between two photos of one class, before any are seen."""
    prior_weight: float = Field(default=1.5, gt=0)
    """How many photos' worth of evidence `prior_spread` is for the context's spread."""
    pooled_weight: float = Field(default=6.0, gt=0)
    """How many photos' worth of evidence the context's spread is for one class's."""
    margin: float = Field(default=0.6, ge=0)
    """The allowance beyond the expected distance that grows with that distance."""
    offset: float = Field(default=0.06, gt=0)
    """The allowance that even identical photos get."""


class Defaults(Record):
    """How a model adapts unless the caller says otherwise."""

    head: HeadName = "mahalanobis-shared"
    passes: int = Field(default=2, ge=1, le=limits.PASSES)
    strength: float = Field(default=1.0, ge=0, le=1)
    """1 is the published method, and 0 the frozen backbone."""
    mahalanobis_scale: float = Field(default=1.0, gt=0)
    """Turns the Mahalanobis heads' distances into logits. It never changes the label."""
    unknown: UnknownSettings = UnknownSettings()
