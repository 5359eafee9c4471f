"""Means with their 95% intervals, and the area under the ROC curve."""

import math
import statistics
from collections.abc import Sequence
from typing import Self

import numpy as np

from edge_case.runtime.storage.schema import Record

_Z = statistics.NormalDist().inv_cdf(0.975)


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

    def __format__(self, sign: str) -> str:
        interval = "" if self.ci95 is None else f" ± {self.ci95:.1f}"
        return f"{self.mean:{sign}.1f}{interval}"


def auroc(taught: Sequence[float], untaught: Sequence[float]) -> float:
    """The chance that an untaught photo's distance exceeds a taught one's. A tie counts half."""
    return float((1 + np.sign(np.subtract.outer(untaught, taught)).mean()) / 2)
