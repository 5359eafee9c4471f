"""An assessment as sentences and tables of plain text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from edge_case.evaluation import Evaluation, Figures
from edge_case.evaluation.assessment import AnyEvaluation, Assessment, Details, Task
from edge_case.evaluation.estimates import Estimate, in_words
from edge_case.evaluation.finding_trials import FindingEvaluation
from edge_case.evaluation.pair import PairEvaluation
from edge_case.evaluation.thresholds import Threshold

_PREDICTING = {
    "accuracy": "Accuracy",
    "recognised": "Recognised",
    "mistaken": "Mistaken",
    "untaught": "Strangers accepted",
    "foreign": "Other domains accepted",
}
_FINDING = {
    "found": "Found",
    "recognised": "Found",
    "mistaken": "Mistaken",
    "untaught": "Untaught accepted",
    "centred": "Box centred on it",
    "overlapping": "Box overlaps by half",
}
_UNKNOWN = {
    "taught_known": "Taught: known",
    "foreign_unknown": "Other domains: unknown",
    "untaught_unknown": "Untaught: unknown",
    "auroc": "AUROC",
    "frozen_cosine_auroc": "Frozen cosine AUROC",
}
_MOST_NAMES = 20


class Table(NamedTuple):
    """Only the header is sure to hold none of a user's text."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def first(self, count: int) -> Self:
        """With at most `count` rows."""
        if len(self.rows) <= count:
            return self
        note = f"{self.note} These are {count} of {len(self.rows)}: --report and --json have more."
        return self._replace(rows=self.rows[:count], note=note)


def titles(task: Task) -> Mapping[str, str]:
    """What each figure is called."""
    return _FINDING if task.find else _PREDICTING


def introduction(task: Task, result: Assessment) -> list[str]:
    """What was run."""
    own = result.evaluation
    if not isinstance(own, PairEvaluation):
        episodes = _counted(own.protocol.episodes, "episode")
        return [f"{episodes} a domain {_setup(task, own)}. Percent, with 95% intervals."]
    lines = [
        f"Taught {_photos(own.taught)}, {_setup(task, own)}. Asked about {_photos(own.asked)}. "
        "Percent, with 95% intervals over photos."
    ]
    if own.strangers:
        more = ", ..." if len(own.strangers) > _MOST_NAMES else ""
        names = ", ".join(list(own.strangers)[:_MOST_NAMES])
        lines.append(
            f"Strangers, which were not taught, are {_photos(own.strangers)}: {names}{more}"
        )
    if own.left_out:
        lines.append(f"Left out as copies of taught photos: {_counted(own.left_out, 'photo')}.")
    return lines


def overview(task: Task, result: Assessment) -> list[Table]:
    """The model beside its frozen backbone."""
    match own := result.evaluation:
        case PairEvaluation():
            return [_beside_frozen("Results", task, own.adapted, own.frozen, own.gain)]
        case FindingEvaluation():
            return [
                _beside_frozen(
                    f"{name}: {row.classes} classes, "
                    f"way/shot/queries {row.way}/{row.shot}/{row.queries}",
                    task,
                    row.adapted,
                    row.frozen,
                    {"found": row.gain},
                )
                for name, row in own.domains.items()
            ]
        case Evaluation():
            return _by_domain(own)


def thresholds(task: Task, steps: Sequence[Threshold], domains: int = 1) -> Table:
    """`steps` are the mean over so many `domains`."""
    keys = [key for key in titles(task) if getattr(steps[0], key, None)]
    note = "What is accepted if distance may be at most this. The default is 1."
    if domains > 1:
        note += " These are means over the domains."
    if steps[0].untaught is None:
        note += " No strangers were asked."
    return Table(
        "Thresholds",
        ("Threshold", *(titles(task)[key] for key in keys)),
        [(f"{step.threshold:.2f}", *(f"{getattr(step, key)}" for key in keys)) for step in steps],
        note,
    )


def classes(task: Task, details: Mapping[str, Details]) -> Table:
    """Errors by class, over all these domains."""
    each = [(name, one) for name, own in details.items() for one in own.classes]
    each.sort(key=lambda pair: pair[1].severity, reverse=True)
    return _counts(
        "Errors by class",
        (
            "Class",
            "Asked",
            titles(task)["recognised"],
            "Mistaken",
            "Missed",
            "Accepted as a stranger",
        ),
        (
            (
                name,
                one.label,
                *map(str, (one.asked, one.recognised, one.mistaken, one.missed)),
                _of(one.accepted, one.asked_as_stranger),
            )
            for name, one in each
        ),
        "Counts of answers, the worst class first.",
        with_domain=len(details) > 1,
    )


def confused(details: Mapping[str, Details]) -> Table:
    """The most confused pairs, over all these domains."""
    each = [(name, one) for name, own in details.items() for one in own.confused]
    each.sort(key=lambda pair: pair[1].severity, reverse=True)
    return _counts(
        "Most confused pairs",
        ("Photos of", "Taken for", "When taught", "When a stranger"),
        (
            (
                name,
                one.label,
                one.taken_for,
                _of(one.times, one.asked),
                _of(one.times_as_stranger, one.asked_as_stranger),
            )
            for name, one in each
        ),
        "Counts of answers." if each else "There are none.",
        with_domain=len(details) > 1,
    )


def comparison(task: Task, result: Assessment) -> list[Table]:
    """The model beside its rival, if it has one."""
    if (rival := result.against) is None:
        return []
    rows = list(rival.domains.items())
    if len(rows) > 1:
        rows.append(("Mean", rival.mean))
    keys = dict.fromkeys((task.headline, "recognised", "untaught"))
    return [
        Table(
            f"Against {rival.name} {_setup(task, rival.evaluation)}",
            ("Figure", "Domain", "Model", "Rival", "Difference", "Verdict"),
            [
                (
                    titles(task)[key],
                    name,
                    f"{row.model[key]}",
                    f"{row.rival[key]}",
                    f"{gain:+}",
                    gain.changed(mean=-gain.mean if key == "untaught" else gain.mean).outcome,
                )
                for key in keys
                for name, row in rows
                if (gain := row.difference.get(key))
            ],
            "Differences are paired, and intervals also cover the choice of photos.",
        )
    ]


def verdict(task: Task, result: Assessment) -> str | None:
    """The comparison in plain words."""
    if (rival := result.against) is None:
        return None
    key, measure = task.headline, "finding" if task.find else "accuracy"
    domains = {name: row.difference[key] for name, row in rival.domains.items()}
    words = in_words(rival.name, rival.mean.difference[key], domains)
    return f"In {measure}, {result.name} is {words}"


def _by_domain(result: Evaluation) -> list[Table]:
    rows: list[tuple[str, str, Figures]] = [
        (name, f"{row.way}/{row.shot}/{row.queries}", row) for name, row in result.domains.items()
    ]
    if (mixed := result.mixed) is not None:
        rows += [
            ("Mean", "", result.mean),
            ("Mixed", f"{mixed.way}/{mixed.shot}/{mixed.queries}", mixed),
        ]
    accuracy = [
        (name, size, f"{row.accuracy}", f"{row.frozen}", f"{row.gain:+}", f"{row.frozen_cosine}")
        for name, size, row in rows
    ]
    unknown = [
        (name, *(f"{getattr(row, key) or '-'}" for key in _UNKNOWN)) for name, _, row in rows
    ]
    header = ("Domain", "Way/shot/queries", "Accuracy", "Frozen", "Gain", "Frozen cosine")
    return [
        Table("Accuracy", header, accuracy, "How often the nearest class is the right one."),
        Table("Unknown objects", ("Domain", *_UNKNOWN.values()), unknown),
    ]


def _beside_frozen(
    title: str,
    task: Task,
    adapted: Mapping[str, Estimate],
    frozen: Mapping[str, Estimate],
    gain: Mapping[str, Estimate],
) -> Table:
    rows = [
        (
            name,
            *(f"{own.get(key, '-')}" for own in (adapted, frozen)),
            f"{gain[key]:+}" if key in gain else "",
        )
        for key, name in titles(task).items()
        if key in adapted or key in frozen
    ]
    return Table(title, ("", "Adapted", "Frozen", "Gain"), rows)


def _counts(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], note: str, with_domain: bool
) -> Table:
    """Each row begins with its domain."""
    start = 0 if with_domain else 1
    return Table(title, ("Domain", *header)[start:], [row[start:] for row in rows], note)


def _setup(task: Task, own: AnyEvaluation) -> str:
    where = f"on {own.engine} {own.precision}"
    if task.find or isinstance(own, FindingEvaluation):
        return where
    return f"{where}, with the {own.settings.head} head"


def _photos(counts: Mapping[str, int]) -> str:
    return f"{_counted(sum(counts.values()), 'photo')} of {_counted(len(counts), 'class', 'es')}"


def _counted(count: int, noun: str, ending: str = "s") -> str:
    return f"{count} {noun}{'' if count == 1 else ending}"


def _of(times: int, asked: int) -> str:
    return f"{times} of {asked}" if asked else "-"
