"""All that `edge-case eval` reports: the figures, the mistakes behind them, and a rival's."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from edge_case.evaluation import mistakes, thresholds
from edge_case.evaluation.answers import Round, differences, figures
from edge_case.evaluation.estimates import Estimate, Outcome, means
from edge_case.evaluation.finding_trials import FindingEvaluation, evaluate_finding
from edge_case.evaluation.mistakes import ClassErrors, Confusion, Mistake
from edge_case.evaluation.pair import PairEvaluation, evaluate_pair
from edge_case.evaluation.scoring import Evaluation, evaluate
from edge_case.evaluation.thresholds import Threshold
from edge_case.evaluation.trials import Protocol
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.bundles.settings import Defaults
from edge_case.runtime.errors import EngineUnavailable
from edge_case.runtime.finding.marks import frame_size
from edge_case.runtime.progress import Progress, silent
from edge_case.runtime.storage.schema import Record

AnyEvaluation = Evaluation | FindingEvaluation | PairEvaluation
Rounds = Mapping[str, Sequence[Round]]
"""Each domain's."""


class Contender(NamedTuple):
    """A model, its frozen backbone, and the head and strength that it is to run with."""

    name: str
    bundle: Bundle
    frozen: Bundle
    settings: Defaults


class Task(NamedTuple):
    """What every contender is given."""

    data: Path
    protocol: Protocol
    ask: Path | None = None
    """A folder to ask about once all of `data` is taught, in place of the protocol's episodes."""
    find: bool = False
    boxes: Path | None = None
    passes: int | None = None

    @property
    def headline(self) -> str:
        """The figure that decides a comparison."""
        return "recognised" if self.find else "accuracy"


class Details(Record):
    """What lies behind one domain's figures."""

    thresholds: list[Threshold]
    classes: list[ClassErrors]
    confused: list[Confusion]
    mistakes: list[Mistake]


class Paired(Record):
    """Two models on the same photos. The figures are those of `Answer.outcomes`."""

    model: dict[str, Estimate]
    rival: dict[str, Estimate]
    difference: dict[str, Estimate]

    @classmethod
    def of(cls, domains: Sequence[tuple[Sequence[Round], Sequence[Round]]]) -> Self:
        """The mean over the domains."""
        return cls(
            model=means(figures(ours) for ours, _ in domains),
            rival=means(figures(theirs) for _, theirs in domains),
            difference=means(differences(*both) for both in domains),
        )


class Comparison(Record):
    """The model against a rival."""

    name: str
    verdict: Outcome
    domains: dict[str, Paired]
    mean: Paired
    evaluation: AnyEvaluation
    """The rival's own, as are the `thresholds`."""
    thresholds: list[Threshold]


class Assessment(Record):
    """An evaluation, with what is needed to act on it."""

    name: str
    evaluation: AnyEvaluation
    thresholds: list[Threshold]
    """The mean over the domains."""
    details: dict[str, Details]
    against: Comparison | None

    def document(self) -> dict[str, Any]:
        """What `edge-case eval --json` prints: the evaluation's keys, and then the others."""
        document = self.model_dump(mode="json")
        return {**document.pop("evaluation"), **document}


def assess(
    task: Task, model: Contender, rival: Contender | None = None, progress: Progress = silent
) -> Assessment:
    """Episodes depend on the task alone, so `rival` answers the same ones as `model`."""
    if task.find and rival:
        for one in (model, rival):
            _check_can_find(one)
    evaluation, rounds = _run(task, model, progress)
    return Assessment(
        name=model.name,
        evaluation=evaluation,
        thresholds=_thresholds(task, *rounds.values()),
        details={
            name: Details(
                thresholds=_thresholds(task, own),
                classes=mistakes.by_class(own),
                confused=mistakes.confused_pairs(own),
                mistakes=mistakes.worst_mistakes(own),
            )
            for name, own in rounds.items()
        },
        against=_compare(task, rounds, rival, progress) if rival else None,
    )


def _check_can_find(model: Contender) -> None:
    try:
        frame_size(model.bundle.graphs)
    except EngineUnavailable as error:
        raise EngineUnavailable(f"{model.name}: {error}") from error


def _compare(task: Task, ours: Rounds, rival: Contender, progress: Progress) -> Comparison:
    evaluation, theirs = _run(
        task, rival, lambda stage, done, total: progress(f"{rival.name}: {stage}", done, total)
    )
    both = {name: (own, theirs[name]) for name, own in ours.items()}
    mean = Paired.of(list(both.values()))
    return Comparison(
        name=rival.name,
        verdict=mean.difference[task.headline].outcome,
        domains={name: Paired.of([pair]) for name, pair in both.items()},
        mean=mean,
        evaluation=evaluation,
        thresholds=_thresholds(task, *theirs.values()),
    )


def _thresholds(task: Task, *domains: Sequence[Round]) -> list[Threshold]:
    steps = thresholds.FINDING if task.find else thresholds.PREDICTING
    return [Threshold.of(domains, step) for step in steps]


def _run(task: Task, model: Contender, progress: Progress) -> tuple[AnyEvaluation, Rounds]:
    rounds: defaultdict[str, list[Round]] = defaultdict(list)
    shared: dict[str, Any] = {
        "passes": task.passes,
        "frozen": model.frozen,
        "progress": progress,
        "on_round": lambda name, one: rounds[name].append(one),
    }
    bundle, data, settings = model.bundle, task.data, model.settings
    evaluation: AnyEvaluation
    if task.ask is not None:
        evaluation = evaluate_pair(
            bundle, data, task.ask, find=task.find, boxes=task.boxes, settings=settings, **shared
        )
    elif task.find:
        evaluation = evaluate_finding(
            bundle, data, task.protocol, boxes=task.boxes, strength=settings.strength, **shared
        )
    else:
        evaluation = evaluate(bundle, data, task.protocol, settings=settings, **shared)
    return evaluation, rounds
