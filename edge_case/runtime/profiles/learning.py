"""From a context to all that a profile holds, for `Bundle.adapt` and for a library's edits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edge_case.runtime.adaptation.context import Context, Key
from edge_case.runtime.adaptation.embedded import Embedded
from edge_case.runtime.adaptation.passes import Pass, adapt_in_passes
from edge_case.runtime.adaptation.update import Earlier, Notes, update
from edge_case.runtime.bundles.background import Background
from edge_case.runtime.bundles.manifest import Manifest
from edge_case.runtime.bundles.settings import HeadName
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.finding.details import details_of
from edge_case.runtime.finding.knowledge import Knowledge, crops_of, kept_marks, mark_all, marks_of
from edge_case.runtime.finding.marks import PEERS, Mark
from edge_case.runtime.finding.turns import kept_turns, turn_all
from edge_case.runtime.profiles.classifier import Classifier
from edge_case.runtime.profiles.profile_file import ProfileData
from edge_case.runtime.progress import Progress


class Learned(NamedTuple):
    """A profile, and the context that it was learned from."""

    context: Context
    data: ProfileData
    ignored: Sequence[Key] = ()
    """The photos of `data.ignored`."""


class Learner(NamedTuple):
    """A model, and how it is to adapt."""

    graphs: Graphs
    manifest: Manifest
    background: Background
    passes: int | None
    head: HeadName
    strength: float
    find: bool

    def learn(
        self,
        context: Context,
        progress: Progress,
        before: Learned | None = None,
        first: Pass | None = None,
    ) -> ProfileData:
        """The networks run only for what cannot be taken from `before`, or a `first` pass."""
        earlier = None
        if before and (old := before.data).notes and old.strength == self.strength:
            embeddings = old.classifier.examples.embeddings
            earlier = Earlier(before.context, old.gammas, embeddings, old.notes)
        (gammas, examples, blank), notes = self._adapt(context, earlier, progress, first)
        classifier = Classifier.fit(
            context.labels, examples, blank, self.head, self.manifest.defaults, self.background
        )
        knowledge, crop_notes = (
            self._learn_to_find(context, before, progress) if self.find else (None, None)
        )
        model = self.manifest.model.identity
        return ProfileData(
            model, self.passes, self.strength, gammas, classifier, knowledge, notes, crop_notes
        )

    def _learn_to_find(
        self, context: Context, before: Learned | None, progress: Progress
    ) -> tuple[Knowledge, Notes]:
        kept: dict[int, Mark] = {}
        earlier, old_turned = None, np.empty(0, np.float32)
        if before and (old := before.data).knowledge:
            old_marks, old_turned = marks_of(before.context, old.knowledge), old.knowledge.turned
            kept = kept_marks(context, before.context, old_marks)
            if old.crop_notes and old.strength == self.strength:
                old_crops = crops_of(before.context, old_marks)
                earlier = Earlier(
                    old_crops, old.knowledge.gammas, old.knowledge.details, old.crop_notes
                )
        marks = mark_all(self.graphs, context, self.background.cells, progress, kept)
        crops = crops_of(context, marks)
        embedded, notes = update(
            self.graphs,
            crops,
            earlier,
            self.strength,
            lambda _, done, total: progress("Looking closer", done, total),
            peers=PEERS,
            embed=details_of,
        )
        unchanged = kept_turns(crops, embedded, earlier, old_turned)
        turned = turn_all(self.graphs, crops, embedded, progress, unchanged)
        return Knowledge.fit(marks, embedded, turned, self.background.cells), notes

    def _adapt(
        self, context: Context, earlier: Earlier | None, progress: Progress, first: Pass | None
    ) -> tuple[Embedded, Notes | None]:
        if self.passes is None:
            return update(self.graphs, context, earlier, self.strength, progress)
        embedded = adapt_in_passes(
            self.graphs,
            context,
            passes=self.passes,
            strength=self.strength,
            progress=progress,
            first=first,
        )
        return embedded, None
