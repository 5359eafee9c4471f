"""The constants that travel with a model, from its checkpoint to its bundles."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from edge_case.runtime import limits
from edge_case.runtime.storage.schema import Record

HeadName = Literal[
    "mahalanobis-shared", "mahalanobis", "mahalanobis-diagonal", "cosine", "euclidean", "linear"
]
Size = Annotated[int, Field(ge=limits.SMALLEST_SIZE, le=limits.LARGEST_SIZE)]
_RETIRED = ("prior_weight", "pooled_weight", "margin", "offset")


class UnknownSettings(Record):
    """What the rule in `edge_case.runtime.heads.unknown` takes from the model."""

    prior_spread: float = Field(default=0.4, gt=0, lt=1)
    """The cosine distance between two photos of one class, where there is no other class."""

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, stored: object) -> object:
        """Checkpoints may hold four more constants, of a rule that had no use for other classes."""
        if not isinstance(stored, dict):
            return stored
        return {key: value for key, value in stored.items() if key not in _RETIRED}


class Defaults(Record):
    """How a model adapts unless the caller says otherwise."""

    head: HeadName = "mahalanobis-shared"
    passes: int = Field(default=2, ge=1, le=limits.PASSES)
    """What export's checks adapt with. 1 marks an adapter that ignores the context."""
    strength: float = Field(default=1.0, ge=0, le=1)
    """1 is the published method, and 0 the frozen backbone."""
    mahalanobis_scale: float = Field(default=1.0, gt=0)
    """Turns the Mahalanobis heads' distances into logits. It never changes the label."""
    unknown: UnknownSettings = UnknownSettings()

    @property
    def usual_passes(self) -> int | None:
        """The passes of an adaptation that is given none. None is gammas from a sample."""
        return 1 if self.passes == 1 else None
