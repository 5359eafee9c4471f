"""What a lower precision costs in few-shot accuracy, from two sets of embeddings of one episode."""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, Self

from edge_case.evaluation.calibration import EmbeddedEpisode
from edge_case.evaluation.estimates import Estimate
from edge_case.runtime import heads
from edge_case.runtime.bundles.format import EngineName, Format
from edge_case.runtime.bundles.settings import HeadName
from edge_case.runtime.engines import Floats
from edge_case.runtime.storage.schema import Record


class Pair(NamedTuple):
    """One episode's embeddings (photos a class, way, D), each under its own precision's gammas."""

    full: Floats
    lower: Floats
    shot: int


class AccuracyChange(Record):
    """In points against the PyTorch model, paired by episode. A loss is negative."""

    episodes: int
    alone: Estimate
    """Learning and predicting at the lower precision."""
    taught_at_fp32: Estimate
    asked_at_fp32: Estimate
    """As when a profile moves from one precision to the other."""
    cells: Estimate | None = None
    """In the probability that a cell's matches give its own class, if there are cells."""

    @classmethod
    def of(cls, pairs: Iterable[Pair], head: HeadName) -> Self:
        """The change over these episodes."""
        changes = [_changes(pair, head) for pair in pairs]
        alone, taught, asked = map(Estimate.of, zip(*changes, strict=True))
        return cls(episodes=len(changes), alone=alone, taught_at_fp32=taught, asked_at_fp32=asked)

    @classmethod
    def read(cls, bundle: Path, held: Format) -> Self | None:
        """What the export measured for one format of a bundle, if it did."""
        for file in held.files:
            if Path(file.path).name == cls.file_name(held.engine):
                return cls.model_validate_json(file.read(bundle))
        return None

    @staticmethod
    def file_name(engine: EngineName) -> str:
        """Where a bundle keeps it, among the format's files."""
        return f"{engine}.accuracy.json"

    @property
    def worst(self) -> Estimate:
        return min(self.alone, self.taught_at_fp32, self.asked_at_fp32, key=lambda one: one.mean)


def _changes(pair: Pair, head: HeadName) -> tuple[float, float, float]:
    def accuracy(taught: Floats, asked: Floats) -> float:
        right = []
        splits = (EmbeddedEpisode(embeddings, pair.shot).splits() for embeddings in (taught, asked))
        for (context, _), (_, queries) in zip(*splits, strict=True):
            fitted = heads.FIT[head](context)
            for row in queries:
                right += [fitted.scores(query).argmax() == k for k, query in enumerate(row)]
        return fmean(right)

    full, lower, baseline = pair.full, pair.lower, accuracy(pair.full, pair.full)
    return (
        accuracy(lower, lower) - baseline,
        accuracy(full, lower) - baseline,
        accuracy(lower, full) - baseline,
    )
