"""Accuracies by episode, so that any two learners on the same episodes can be paired."""

from collections.abc import Callable, Sequence
from operator import sub
from pathlib import Path
from typing import Self

from edge_case.evaluation import Protocol
from edge_case.evaluation.domains import load_domains
from edge_case.evaluation.estimates import Estimate
from edge_case.evaluation.trials import Trial, draw_trials
from edge_case.runtime.storage.schema import Record

SPLITS = ("test-seen", "test-unseen")
KINDS = {
    "Photos of objects": ("grocery", "coil100", "flowers17", "pets"),
    "Drawings and signs": ("omniglot", "quickdraw", "traffic_signs"),
}
"""The same test domains in other groups. Models rank differently on the two."""


class Scores(Record):
    """One learner on some splits."""

    accuracies: dict[str, dict[str, tuple[float, ...]]]
    """By split, domain and episode."""

    @classmethod
    def measure(
        cls,
        accuracy: Callable[[Trial], float],
        data: Path,
        protocol: Protocol,
        splits: Sequence[str] = SPLITS,
    ) -> Self:
        """Run the episodes that `edge-case eval` would."""
        accuracies = {
            split: {
                domain.name: tuple(
                    round(accuracy(trial), 4) for trial in draw_trials([domain], [], protocol)
                )
                for domain in load_domains(data / split)
            }
            for split in splits
        }
        return cls(accuracies=accuracies)

    @property
    def episodes(self) -> int:
        """For each domain."""
        return min(len(shares) for split in self.accuracies.values() for shares in split.values())

    def first(self, episodes: int) -> Self:
        """These scores on fewer episodes."""
        accuracies = {
            split: {name: shares[:episodes] for name, shares in domains.items()}
            for split, domains in self.accuracies.items()
        }
        return self.changed(accuracies=accuracies)

    def by_kind(self) -> Self:
        """With `KINDS` in place of the splits."""
        shares = {name: own for split in self.accuracies.values() for name, own in split.items()}
        kinds = {kind: {name: shares[name] for name in names} for kind, names in KINDS.items()}
        return self.changed(accuracies=kinds)

    def mean(self, *splits: str) -> Estimate:
        """Over the domains of `splits`."""
        domains = [shares for split in splits for shares in self.accuracies[split].values()]
        return Estimate.mean_of(list(map(Estimate.of, domains)))

    def gain(self, other: Self, split: str) -> Estimate:
        """Over `other`, paired on the episodes that both have."""
        ours, theirs = self.accuracies[split], other.accuracies[split]
        return Estimate.mean_of([Estimate.of([*map(sub, ours[n], theirs[n])]) for n in ours])
