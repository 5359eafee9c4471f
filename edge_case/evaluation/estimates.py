"""Means with their 95% intervals, and the area under the ROC curve."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from edge_case.runtime.storage.schema import Record

K = TypeVar("K")
V = TypeVar("V")
Marks = dict[Path, float]
"""For each photo of an episode, a share: such as 1 for a right answer, and 0 for a wrong one."""

_Z = statistics.NormalDist().inv_cdf(0.975)
LEAST_CHANGE = 1.0
"""In points. A smaller change is none to act on, however sure it is."""


class Outcome(StrEnum):
    """What a paired difference shows."""

    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"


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
    def of_marks(cls, episodes: Sequence[Marks]) -> Self:
        """With the wider of the intervals over episodes and over photos.

        A small domain's episodes reuse the same photos. They agree with each other, however few
        photos their agreement rests on.
        """
        over_episodes, over_photos = (
            cls.of([statistics.fmean(group) for group in groups])
            for groups in ([marks.values() for marks in episodes], columns(episodes).values())
        )
        widths = [one.ci95 for one in (over_episodes, over_photos) if one.ci95 is not None]
        return over_episodes.changed(ci95=max(widths, default=None))

    @classmethod
    def of_outcomes(cls, episodes: Sequence[Marks]) -> Self:
        """From marks of 0 and 1. If all agree they prove no certainty, so Wilson's bound stands."""
        estimate, photos = cls.of_marks(episodes), len(columns(episodes))
        if estimate.ci95:
            return estimate
        return estimate.changed(ci95=round(100 * _Z**2 / (photos + _Z**2), 2))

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


def columns(rows: Iterable[Mapping[K, V]]) -> dict[K, list[V]]:
    """Each key's values, from the rows that have it."""
    by_key = defaultdict(list)
    for row in rows:
        for key, value in row.items():
            by_key[key].append(value)
    return by_key


def summary(scores: Iterable[Mapping[str, float]]) -> dict[str, Estimate]:
    """Each figure over the episodes that have it."""
    return {name: Estimate.of(shares) for name, shares in columns(scores).items()}


def means(domains: Iterable[Mapping[str, Estimate]]) -> dict[str, Estimate]:
    """Each figure over the domains that have it."""
    return {name: Estimate.mean_of(parts) for name, parts in columns(domains).items()}


def gains(ours: Sequence[Marks], theirs: Sequence[Marks]) -> list[Marks]:
    """One model's marks less another's, on the same episodes."""
    return [
        {photo: mark - other[photo] for photo, mark in own.items()}
        for own, other in zip(ours, theirs, strict=True)
    ]


def in_words(rival: str, mean: Estimate, domains: Mapping[str, Estimate]) -> str:
    """What differences from `rival` show, to follow "It is". It names the domains that disagree."""
    judged = "not clearly better or worse" if mean.outcome is Outcome.UNCLEAR else mean.outcome
    text = f"{judged} than {rival}: {mean:+} points."
    for outcome in (Outcome.WORSE, Outcome.BETTER):
        names = [name for name, own in domains.items() if own.outcome is outcome]
        if names and outcome is not mean.outcome:
            text += f" But it is {outcome} on {', '.join(names)}."
    return text


def auroc(taught: Sequence[float], untaught: Sequence[float]) -> float:
    """The chance that an untaught photo's distance exceeds a taught one's. A tie counts half."""
    return float((1 + np.sign(np.subtract.outer(untaught, taught)).mean()) / 2)
