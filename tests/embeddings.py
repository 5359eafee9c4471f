"""Made-up embeddings of contexts, for what needs no network."""

from typing import NamedTuple

import numpy as np

from edge_case.runtime.bundles.background import Background
from edge_case.runtime.bundles.settings import Defaults
from edge_case.runtime.heads import Examples, unit
from edge_case.runtime.profiles.classifier import Classifier


class Embedded(NamedTuple):
    embeddings: np.ndarray
    classes: np.ndarray
    blank: np.ndarray
    rooms: np.ndarray

    def rows(self, chosen):
        return Embedded(*(field[chosen] for field in self[:3]), self.rooms)

    def fit(self, head="mahalanobis-shared"):
        labels = tuple(f"{index:03}" for index in range(self.classes.max() + 1))
        examples = Examples.of(self.embeddings, self.classes)
        return Classifier.fit(
            labels,
            examples,
            self.blank,
            head,
            Defaults(),
            Background(self.rooms, np.empty((0, 0), np.float32)),
        )


def embedded(counts, size, *, seed=0, rooms=3, copies=0, blank=()):
    """Classes of `counts` photos, round-robin, and then near-copies of `copies` of them.

    All have something in common, as a network's embeddings do. `blank` lists positions.
    """
    rng = np.random.default_rng(seed)
    classes = np.array([k for turn in range(max(counts)) for k, n in enumerate(counts) if turn < n])
    common, centres = rng.normal(0, 0.6, size), rng.normal(0, 1, (len(counts), size))
    embeddings = common + centres[classes] + rng.normal(0, 0.8, (len(classes), size))
    copied = rng.integers(len(classes), size=copies)
    embeddings = np.vstack([embeddings, embeddings[copied] + rng.normal(0, 0.05, (copies, size))])
    return Embedded(
        embeddings.astype(np.float32),
        np.append(classes, classes[copied]).astype(np.int32),
        np.isin(range(len(embeddings)), blank),
        (0.8 * unit(common + rng.normal(0, 0.5, (rooms, size)))).astype(np.float32),
    )


def cosine_distance(a, b):
    return 1 - a @ b / np.sqrt((a @ a) * (b @ b))


def mean_distance(some, others):
    return np.mean([cosine_distance(a, b) for a in some for b in others])


CONTEXTS = {
    "one photo": embedded([1], 24),
    "a lone class": embedded([4], 24, copies=3),
    "one photo a class, and no rooms": embedded([1, 1, 1], 24, rooms=0),
    "uneven classes": embedded([9, 1, 3, 2], 96, copies=8, blank=[2]),
    "a class of blank photos": embedded([2, 3, 3], 24, blank=[0, 1, 3]),
    "many classes": embedded([1, 2, 3] * 10, 128, copies=10),
    "more rows than dimensions": embedded([12, 7, 10, 5], 16, copies=5),
    "more views than are compared": embedded([90, 2], 48, copies=30),
}
