"""From an embedding to an answer."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime import heads
from edge_case.runtime.bundles.background import Background
from edge_case.runtime.bundles.settings import Defaults, HeadName
from edge_case.runtime.engines import Floats
from edge_case.runtime.heads import Examples, Head, unknown, views
from edge_case.runtime.heads.examples import Indices
from edge_case.runtime.heads.ignored import Ignored
from edge_case.runtime.heads.unknown import Boundary
from edge_case.runtime.profiles.prediction import Prediction


@dataclass(frozen=True, eq=False)
class Classifier:
    """A fitted head, and the boundary that tells known from unknown."""

    labels: tuple[str, ...]
    examples: Examples
    """Each photo, with the class means that were fitted on."""
    views: Indices
    """Which view each photo shows."""
    head_name: HeadName
    head: Head
    logit_scale: float
    boundary: Boundary

    @classmethod
    def fit(
        cls,
        labels: tuple[str, ...],
        photos: Examples,
        blank: NDArray[np.bool_],
        head: HeadName,
        defaults: Defaults,
        background: Background,
    ) -> Self:
        """Fit the head called `head` on the views that the photos show."""
        grouped = views.group(photos.embeddings, photos.classes, blank)
        distinct = views.merged(photos.embeddings, photos.classes, grouped)
        return cls(
            labels,
            photos._replace(means=distinct.means),
            grouped,
            head,
            heads.FIT[head](distinct),
            heads.logit_scale(head, defaults),
            Boundary.fit(distinct, background.embeddings, defaults.unknown),
        )

    def classify(
        self, embedding: Floats, *, blank: bool = False, ignored: Ignored | None = None
    ) -> Prediction:
        """The answer for one photo. A tie goes to the first label."""
        # The network has just emptied the caches, and each kind of NumPy call would cost 10 µs.
        scores = self.head.scores(embedding).tolist()
        best = max(scores)
        index = scores.index(best)
        odds = [math.exp(self.logit_scale * (score - best)) for score in scores]
        total = sum(odds)
        if blank or (ignored and ignored.refuses(embedding, index)):
            distance = unknown.FARTHEST / float(self.boundary.radii[index])
        else:
            distance = self.boundary.distance(embedding, index)
        return Prediction(
            label=self.labels[index],
            known=distance <= 1,
            distance=distance,
            scores={label: odd / total for label, odd in zip(self.labels, odds, strict=True)},
        )
