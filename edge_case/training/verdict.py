"""Whether a training run did any good."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

from edge_case.evaluation.estimates import Estimate, Outcome, in_words
from edge_case.model import Model
from edge_case.runtime.errors import EdgeCaseError
from edge_case.runtime.storage.schema import Record


class Standing(Record):
    """Accuracies on the same episodes, and the result's paired gains over the two others."""

    episodes: int
    result: Estimate
    frozen: Estimate
    start: Estimate
    over_frozen: Estimate
    over_start: Estimate


class Verdict(Record):
    """The trained model on `val`, against the frozen backbone and against where it began."""

    start: str | None
    """The model that it began as. None is the frozen backbone."""
    domains: dict[str, Standing]
    mean: Standing

    @classmethod
    def of(cls, start: str | None, domains: Mapping[str, Standing]) -> Self:
        """Each domain has the same weight in the mean."""
        mean = {
            key: Estimate.mean_of([getattr(row, key) for row in domains.values()])
            for key in Standing.model_fields.keys() - {"episodes"}
        }
        episodes = sum(row.episodes for row in domains.values())
        return cls(start=start, domains=dict(domains), mean=Standing(episodes=episodes, **mean))

    @property
    def is_worse(self) -> bool:
        """Whether it is clearly worse than where it began.

        Domains that did not change must not hide one that was spoiled. Among many domains one
        looks a little worse by chance, so that one has to be worse beyond doubt.
        """
        gains = [row.over_start for row in self.domains.values()]
        is_spoiled = any(gain.is_sure_loss for gain in gains)
        is_traded = any(gain.outcome is Outcome.BETTER for gain in gains)
        return self.mean.over_start.outcome is Outcome.WORSE or (is_spoiled and not is_traded)

    @property
    def sentences(self) -> list[str]:
        """The verdict in plain words."""
        sentences = [self._against("the frozen backbone", "over_frozen")]
        if self.start is not None:
            sentences.insert(0, self._against("the starting model", "over_start"))
        return sentences

    def _against(self, rival: str, key: str) -> str:
        domains = {name: getattr(row, key) for name, row in self.domains.items()}
        return f"The result is {in_words(rival, getattr(self.mean, key), domains)}"


class WorseModel(EdgeCaseError):
    """A run that made its model clearly worse. It holds the `verdict`, and the unsaved `model`."""

    def __init__(self, verdict: Verdict, model: Model, out: Path) -> None:
        result, start = verdict.mean.result, verdict.mean.start
        super().__init__(
            f"The result is worse than where it began, so {out} was not written. "
            f"On val it scores {result.mean:.1f}%, against {start.mean:.1f}%. "
            "Try a lower learning_rate, a higher gamma_penalty, or photos that are more like val's."
        )
        self.verdict = verdict
        self.model = model
