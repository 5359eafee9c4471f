"""What an app gains and risks by accepting answers up to another distance than 1."""

from collections.abc import Sequence
from typing import Self

from edge_case.evaluation.answers import Round, figures
from edge_case.evaluation.estimates import Estimate, means
from edge_case.runtime.storage.schema import Record

PREDICTING = tuple(step / 10 for step in range(5, 16))
FINDING = tuple(step / 20 for step in range(10, 21))
"""`find` returns nothing that is farther than 1, so an app can only be stricter."""


class Threshold(Record):
    """The shares of photos that are accepted if `distance` may be at most `threshold`."""

    threshold: float
    recognised: Estimate
    """Photos of taught classes, with the right label."""
    mistaken: Estimate
    """Photos of taught classes, with a wrong label."""
    untaught: Estimate | None = None
    """Strangers: photos of classes that were not taught."""
    foreign: Estimate | None = None
    """Photos of other domains."""

    @classmethod
    def of(cls, domains: Sequence[Sequence[Round]], threshold: float) -> Self:
        """The mean over the domains."""
        shares = means(figures(rounds, threshold) for rounds in domains)
        own = {name: share for name, share in shares.items() if name in cls.model_fields}
        return cls(threshold=threshold, **own)
