"""Where a model goes wrong: in which classes, between which pairs, and on which photos."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from edge_case.evaluation.answers import Answer, Round
from edge_case.runtime.photos.box import Box
from edge_case.runtime.storage.schema import Record

_MOST_PAIRS = 10
_MOST_PHOTOS = 6

Fault = Literal["mistaken", "accepted", "missed"]


class ClassErrors(Record):
    """Counts of answers. A photo is counted each time that it is asked."""

    label: str
    asked: int = 0
    """While the class was taught. The next three add up to this."""
    recognised: int = 0
    mistaken: int = 0
    """Accepted with a wrong label."""
    missed: int = 0
    """Called unknown, or not found."""
    asked_as_stranger: int = 0
    accepted: int = 0
    """Of those."""

    @property
    def severity(self) -> tuple[float, float]:
        """Sorts classes, the worst last."""
        return (
            (self.mistaken + self.missed) / max(self.asked, 1),
            self.accepted / max(self.asked_as_stranger, 1),
        )


class Confusion(Record):
    """How often photos of `label` were taken for `taken_for`, while the latter was taught."""

    label: str
    taken_for: str
    times: int
    """That it was the nearest class, accepted or not, though `label` was taught too."""
    asked: int
    times_as_stranger: int
    """That it was accepted, while `label` was not taught."""
    asked_as_stranger: int

    @property
    def severity(self) -> tuple[int, int]:
        """Sorts pairs, the worst last."""
        return self.times, self.times_as_stranger


class Mistake(Record):
    """One photo. Its `fault` is one of the counts of `ClassErrors`."""

    fault: Fault
    photo: Path
    label: str
    taken_for: str | None
    distance: float | None
    box: Box | None
    example: Path
    """A photo that taught `taken_for` or, if the photo was missed, its own class."""


def by_class(rounds: Sequence[Round]) -> list[ClassErrors]:
    """Every class that was asked about, the worst first."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for answer in (answer for one in rounds for answer in _of_domain(one)):
        own, fault = counts[answer.truth], _fault(answer)
        if answer.kind == "taught":
            own.update(["asked", fault or "recognised"])
        else:
            own.update(asked_as_stranger=1, accepted=int(fault is not None))
    classes = [ClassErrors(label=label, **counts[label]) for label in sorted(counts)]
    return sorted(classes, key=lambda one: one.severity, reverse=True)


def confused_pairs(rounds: Sequence[Round]) -> list[Confusion]:
    """The most confused pairs, the worst first."""
    asked = [Counter((answer.truth, answer.kind) for answer in _of_domain(one)) for one in rounds]
    times = Counter(
        (answer.truth, answer.label, answer.kind)
        for one in rounds
        for answer in _of_domain(one)
        if answer.label is not None
        and (not answer.is_right if answer.kind == "taught" else answer.is_accepted())
    )

    def confusion(label: str, other: str) -> Confusion:
        chances = [own for own, one in zip(asked, rounds, strict=True) if other in one.taught]
        return Confusion(
            label=label,
            taken_for=other,
            times=times[label, other, "taught"],
            asked=sum(own[label, "taught"] for own in chances),
            times_as_stranger=times[label, other, "untaught"],
            asked_as_stranger=sum(own[label, "untaught"] for own in chances),
        )

    pairs = [confusion(*pair) for pair in sorted({(label, other) for label, other, _ in times})]
    return sorted(pairs, key=lambda one: one.severity, reverse=True)[:_MOST_PAIRS]


def worst_mistakes(rounds: Sequence[Round]) -> list[Mistake]:
    """A few photos of each fault: the surest of the wrong answers, and the farthest misses."""
    faults = [
        (fault, answer, one)
        for one in rounds
        for answer in _of_domain(one)
        if (fault := _fault(answer))
    ]
    times = Counter((fault, answer.photo) for fault, answer, _ in faults)
    # `find` has no distance for what it missed, so there the most often missed are the worst.
    faults.sort(key=lambda each: (_margin(each[1]), times[each[0], each[1].photo]), reverse=True)
    worst: dict[Fault, dict[Path, Mistake]] = {"mistaken": {}, "accepted": {}, "missed": {}}
    for fault, answer, one in faults:
        if len(photos := worst[fault]) < _MOST_PHOTOS and answer.photo not in photos:
            shown = answer.truth if fault == "missed" or answer.label is None else answer.label
            photos[answer.photo] = Mistake(
                fault=fault,
                photo=answer.photo,
                label=answer.truth,
                taken_for=answer.label,
                distance=answer.distance,
                box=answer.box,
                example=one.taught[shown][0],
            )
    return [mistake for photos in worst.values() for mistake in photos.values()]


def _of_domain(one: Round) -> list[Answer]:
    return [answer for answer in one.answers if answer.kind != "foreign"]


def _fault(answer: Answer) -> Fault | None:
    if answer.kind != "taught":
        return "accepted" if answer.is_accepted() else None
    if not answer.is_accepted():
        return "missed"
    return None if answer.is_right else "mistaken"


def _margin(answer: Answer) -> float:
    return 0 if answer.distance is None else abs(answer.distance - 1)
