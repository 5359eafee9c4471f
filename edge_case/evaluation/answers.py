"""What a model said of each photo, and the figures that follow from that."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self

from edge_case.evaluation.estimates import Estimate, Marks, gains
from edge_case.evaluation.finding import box_outcomes
from edge_case.evaluation.trials import Trial
from edge_case.runtime.finding.finder import Found
from edge_case.runtime.photos.box import Box
from edge_case.runtime.profiles.prediction import Prediction

Kind = Literal["taught", "untaught", "foreign"]
"""Whether a photo's class was taught, was not, or is even of another domain."""


class Answer(NamedTuple):
    """What a photo of the class `truth` was taken for."""

    photo: Path
    truth: str
    kind: Kind
    label: str | None = None
    """The nearest class, or the first that was found."""
    distance: float | None = None
    box: Box | None = None
    true_box: Box | None = None

    @property
    def is_right(self) -> bool:
        return self.kind == "taught" and self.label == self.truth

    def is_accepted(self, threshold: float = 1) -> bool:
        """Whether an app with that threshold would show the label."""
        return self.distance is not None and self.distance <= threshold

    def outcomes(self, threshold: float = 1) -> dict[str, bool]:
        """What the photo adds to each figure that it counts in."""
        is_accepted = self.is_accepted(threshold)
        if self.kind != "taught":
            return {self.kind: is_accepted}
        outcomes = {
            "accuracy": self.is_right,
            "recognised": is_accepted and self.is_right,
            "mistaken": is_accepted and not self.is_right,
        }
        if outcomes["recognised"] and self.box and self.true_box:
            outcomes |= box_outcomes(self.true_box, self.box)
        return outcomes


class Round(NamedTuple):
    """One episode, under its classes' own names."""

    taught: Mapping[str, Sequence[Path]]
    answers: Sequence[Answer]

    @classmethod
    def of(
        cls,
        trial: Trial,
        labels: Mapping[Path, str],
        guess: Callable[[Path], Prediction | Found | None],
        boxes: Mapping[Path, Box] | None = None,
    ) -> Self:
        """Ask `guess` about each photo. `labels` has every photo's class."""
        names = {key: labels[photos[0]] for key, photos in trial.context.items()}

        def answer(photo: Path, kind: Kind) -> Answer:
            if (said := guess(photo)) is None or said.label is None:
                return Answer(photo, labels[photo], kind)
            where = (
                (said.box, (boxes or {}).get(photo)) if isinstance(said, Found) else (None, None)
            )
            return Answer(photo, labels[photo], kind, names[said.label], said.distance, *where)

        return cls(
            {names[key]: photos for key, photos in trial.context.items()},
            [
                *(answer(photo, "taught") for _, photo in trial.queries),
                *(answer(photo, "untaught") for photo in trial.untaught),
                *(answer(photo, "foreign") for photo in trial.foreign),
            ],
        )


OnRound = Callable[[str, Round], object]
"""Gets each episode as it ends, with the name of its domain."""


def figures(rounds: Sequence[Round], threshold: float = 1) -> dict[str, Estimate]:
    """Each of `Answer.outcomes` that any photo counts in."""
    return {name: Estimate.of_outcomes(marks) for name, marks in _marks(rounds, threshold).items()}


def differences(ours: Sequence[Round], theirs: Sequence[Round]) -> dict[str, Estimate]:
    """Two models' figures on the same episodes, paired by photo.

    Boxes are left out, since each model's are judged on the photos that it found.
    """
    own, other = _marks(ours, 1), _marks(theirs, 1)
    paired = [name for name in ("accuracy", "recognised", "mistaken", "untaught") if name in own]
    return {name: Estimate.of_marks(gains(own[name], other[name])) for name in paired}


def _marks(rounds: Sequence[Round], threshold: float) -> dict[str, list[Marks]]:
    marks: dict[str, dict[int, Marks]] = {}
    for number, (_, answers) in enumerate(rounds):
        for answer in answers:
            for name, outcome in answer.outcomes(threshold).items():
                marks.setdefault(name, {}).setdefault(number, {})[answer.photo] = outcome
    return {name: list(by_round.values()) for name, by_round in marks.items()}
