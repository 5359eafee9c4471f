"""What a profile holds in order to find."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from edge_case.runtime.adaptation.context import Context, Key
from edge_case.runtime.adaptation.embedded import Embedded
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.finding.details import ONE_VIEW
from edge_case.runtime.finding.detector import Detector
from edge_case.runtime.finding.marks import PEERS, Mark, mark
from edge_case.runtime.heads import views
from edge_case.runtime.heads.examples import Indices, members
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.photo import box_of, with_box
from edge_case.runtime.progress import Progress


class Knowledge(NamedTuple):
    """For each of N photos, its mark and the L details of its box."""

    boxes: Floats
    """(N, 4)"""
    prototypes: Floats
    """(N, C)"""
    surroundings: Floats
    """(N, C)"""
    gammas: Floats
    """Adapted on the crops."""
    details: Floats
    """(N, L)"""
    views: Indices
    """(N): which view each crop shows."""
    turned: Floats
    """(K * TURNS, L): each class's centre at each turn."""
    detector: Detector

    @classmethod
    def fit(cls, marks: Sequence[Mark], crops: Embedded, turned: Floats, rooms: Floats) -> Self:
        """`rooms` are the background's cells."""
        boxes, prototypes, surroundings = (
            np.array(column, np.float32) for column in zip(*marks, strict=True)
        )
        details, classes, _ = crops.examples
        grouped = views.group(details, classes, crops.blank, ONE_VIEW)
        detector = Detector.fit(
            views.merged(prototypes, classes, grouped),
            views.merged(surroundings, classes, grouped).embeddings,
            rooms,
        )
        gammas = crops.gammas
        return cls(boxes, prototypes, surroundings, gammas, details, grouped, turned, detector)


def mark_all(
    graphs: Graphs, context: Context, rooms: Floats, progress: Progress, kept: Mapping[int, Mark]
) -> list[Mark]:
    """The mark of each photo, in the context's order. Those in `kept` are not made again."""
    marks = dict(kept)
    for places in members(context.classes):
        photos = [context.photos[at][1] for at in places]
        if wanted := [index for index, at in enumerate(places) if at not in kept]:
            for index, found in zip(wanted, mark(graphs, photos, rooms, wanted), strict=True):
                marks[places[index]] = found
                progress("Locating", len(marks) - len(kept), len(context.photos) - len(kept))
    return [marks[at] for at in range(len(marks))]


def marks_of(context: Context, knowledge: Knowledge) -> list[Mark]:
    """The marks that `knowledge` was fitted on. A user's box comes from `context`, unrounded."""
    return [
        Mark(box_of(photo) or Box(*box), knowledge.prototypes[at], knowledge.surroundings[at])
        for at, ((_, photo), box) in enumerate(
            zip(context.photos, knowledge.boxes.tolist(), strict=True)
        )
    ]


def kept_marks(context: Context, earlier: Context, marks: Sequence[Mark]) -> dict[int, Mark]:
    """By position in `context`, those of the `marks` of `earlier` that would come out the same."""
    known = dict(zip(_causes(earlier), marks, strict=True))
    return {at: known[cause] for at, cause in enumerate(_causes(context)) if cause in known}


def _causes(context: Context) -> list[tuple[Key, ...]]:
    """What decides each photo's mark: the photo, and its object's first ones."""
    keys, classes = context.keys, context.classes
    peers = [[keys[at] for at in places[:PEERS]] for places in members(classes)]
    return [(key, *peers[index]) for key, index in zip(keys, classes, strict=True)]


def crops_of(context: Context, marks: Sequence[Mark]) -> Context:
    """The same photos, each cut down to its mark's box."""
    pairs = zip(context.photos, marks, strict=True)
    return context._replace(
        photos=[(index, with_box(photo, one.box)) for (index, photo), one in pairs]
    )
