"""Means with their 95% intervals, and the area under the ROC curve."""

import math
import statistics
from collections.abc import Sequence
from enum import StrEnum
from typing import Self

import numpy as np

from edge_case.runtime.storage.schema import Record

_Z = statistics.NormalDist().inv_cdf(0.975)
LEAST_CHANGE = 1.0
"""In points. A smaller change is none to act on, however sure it is."""


class Outcome(StrEnum):
    """What a paired difference shows."""

    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"

    def than(self, rival: str) -> str:
        """The words that follow "It is"."""
        return f"{'not clearly better or worse' if self is Outcome.UNCLEAR else self} than {rival}"


class Estimate(Record):
    """A mean over episodes, in percent."""

    mean: float
    ci95: float | None
    """Half the width of the normal 95% interval. One episode has none."""

    @classmethod
    def of(cls, shares: Sequence[float]) -> Self:
        """From one share for each episode."""
        error = statistics.stdev(shares) / math.sqrt(len(shares)) if len(shares) > 1 else None
        return cls(
            mean=round(100 * statistics.fmean(shares), 2),
            ci95=None if error is None else round(100 * _Z * error, 2),
        )

    @classmethod
    def mean_of(cls, parts: Sequence[Self]) -> Self:
        """The mean of independent estimates, each with the same weight."""
        widths = [part.ci95 for part in parts if part.ci95 is not None]
        return cls(
            mean=round(statistics.fmean(part.mean for part in parts), 2),
            ci95=round(math.hypot(*widths) / len(parts), 2) if widths else None,
        )

    @property
    def outcome(self) -> Outcome:
        """Of a difference. It is clear if it is a point or more, and its interval excludes 0."""
        if self.ci95 is None or abs(self.mean) <= self.ci95 or abs(self.mean) < LEAST_CHANGE:
            return Outcome.UNCLEAR
        return Outcome.BETTER if self.mean > 0 else Outcome.WORSE

    @property
    def is_sure_loss(self) -> bool:
        """Whether a difference loses more than a point even at the top of its interval."""
        return self.ci95 is not None and self.mean + self.ci95 < -LEAST_CHANGE

    def __format__(self, sign: str) -> str:
        interval = "" if self.ci95 is None else f" ± {self.ci95:.1f}"
        return f"{self.mean:{sign}.1f}{interval}"


def auroc(taught: Sequence[float], untaught: Sequence[float]) -> float:
    """The chance that an untaught photo's distance exceeds a taught one's. A tie counts half."""
    return float((1 + np.sign(np.subtract.outer(untaught, taught)).mean()) / 2)
