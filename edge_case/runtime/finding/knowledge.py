"""What a profile holds in order to find."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from edge_case.runtime.adaptation.context import Context
from edge_case.runtime.adaptation.passes import Adaptation
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.finding.detector import Detector
from edge_case.runtime.finding.marks import Mark, mark
from edge_case.runtime.heads import views
from edge_case.runtime.heads.examples import Indices, members
from edge_case.runtime.photos.photo import with_box
from edge_case.runtime.progress import Progress


class Knowledge(NamedTuple):
    """For each of N photos, its mark and the embedding of its box."""

    boxes: Floats
    """(N, 4)"""
    prototypes: Floats
    """(N, C)"""
    surroundings: Floats
    """(N, C)"""
    gammas: Floats
    """Adapted on the crops."""
    embeddings: Floats
    """(N, D)"""
    views: Indices
    """(N): which view each crop shows."""
    detector: Detector

    @classmethod
    def fit(cls, marks: Sequence[Mark], crops: Adaptation, rooms: Floats) -> Self:
        """`rooms` are the background's cells."""
        boxes, prototypes, surroundings = (
            np.array(column, np.float32) for column in zip(*marks, strict=True)
        )
        embeddings, classes, _ = crops.examples
        grouped = views.group(embeddings, classes, crops.blank)
        detector = Detector.fit(
            views.merged(prototypes, classes, grouped),
            views.merged(surroundings, classes, grouped).embeddings,
            rooms,
        )
        return cls(boxes, prototypes, surroundings, crops.gammas, embeddings, grouped, detector)


def mark_all(graphs: Graphs, context: Context, rooms: Floats, progress: Progress) -> list[Mark]:
    """The mark of each photo, in the context's order."""
    marks: dict[int, Mark] = {}
    for places in members([index for index, _ in context.photos]):
        photos = [context.photos[at][1] for at in places]
        for at, found in zip(places, mark(graphs, photos, rooms, range(len(photos))), strict=True):
            marks[at] = found
            progress("Locating", len(marks), len(context.photos))
    return [marks[at] for at in range(len(marks))]


def crops_of(context: Context, marks: Sequence[Mark]) -> Context:
    """The same photos, each cut down to its mark's box."""
    pairs = zip(context.photos, marks, strict=True)
    return context._replace(
        photos=[(index, with_box(photo, one.box)) for (index, photo), one in pairs]
    )
