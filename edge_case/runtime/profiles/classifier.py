"""From an embedding to an answer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from edge_case.runtime import heads
from edge_case.runtime.bundles.settings import Defaults, HeadName
from edge_case.runtime.engines import Floats
from edge_case.runtime.heads import Examples, Head, unknown


@dataclass(frozen=True)
class Prediction:
    """What a photo shows."""

    label: str | None
    """The nearest class, known or not. Only an empty library has none."""
    known: bool
    """False if the photo is too far from everything that was taught."""
    distance: float
    """To the closest class, in units of its radius: 1 or less is known."""
    scores: Mapping[str, float]
    """Each label's probability, given that the photo shows one of them."""


@dataclass(frozen=True, eq=False)
class Classifier:
    """A fitted head, and the radii that tell known from unknown."""

    labels: tuple[str, ...]
    examples: Examples
    head_name: HeadName
    head: Head
    logit_scale: float
    radii: Floats

    @classmethod
    def fit(
        cls, labels: tuple[str, ...], examples: Examples, head: HeadName, defaults: Defaults
    ) -> Self:
        """Fit the head called `head`, with a model's constants."""
        radii = unknown.class_radii(examples, defaults.unknown)
        scale = heads.logit_scale(head, defaults)
        return cls(labels, examples, head, heads.FIT[head](examples), scale, radii)

    def classify(self, embedding: Floats) -> Prediction:
        """The answer for one embedding. A tie goes to the first label."""
        # The network has just emptied the caches, and each kind of NumPy call would cost 10 µs.
        scores = self.head.scores(embedding).tolist()
        best = max(scores)
        odds = [math.exp(self.logit_scale * (score - best)) for score in scores]
        total = sum(odds)
        distance = unknown.relative_distance(embedding, self._directions, self.radii)
        return Prediction(
            label=self.labels[scores.index(best)],
            known=distance <= 1,
            distance=distance,
            scores={label: odd / total for label, odd in zip(self.labels, odds, strict=True)},
        )

    @cached_property
    def _directions(self) -> Floats:
        return heads.unit(self.examples.means)
