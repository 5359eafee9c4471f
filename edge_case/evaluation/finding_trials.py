"""How well a bundle finds the things in a user's class folders, beside its own frozen backbone."""

import functools
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from edge_case.evaluation.answers import OnRound, Round
from edge_case.evaluation.baseline import frozen_bundle
from edge_case.evaluation.boxes import read_boxes
from edge_case.evaluation.domains import Domain, labels_of, load_domains
from edge_case.evaluation.estimates import Estimate, summary
from edge_case.evaluation.finding import Ask, Episode, score
from edge_case.evaluation.trials import Protocol, Trial, draw_trials
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.finding.finder import Found
from edge_case.runtime.finding.marks import frame_size
from edge_case.runtime.photos.box import Box
from edge_case.runtime.progress import Progress, silent
from edge_case.runtime.storage.schema import Record

DEFAULT_PROTOCOL = Protocol(shot=3, queries=3, episodes=30)


class FindingRow(Record):
    """One domain. Each figure is one of `edge_case.evaluation.finding.score`."""

    way: int
    shot: int
    queries: int
    classes: int
    """Those that the episodes draw on. The intervals do not cover the choice of these."""
    adapted: dict[str, Estimate]
    frozen: dict[str, Estimate]
    """The same method and episodes, without gammas."""
    gain: Estimate
    """In `found`, paired by episode."""


class FindingEvaluation(Record):
    """What `edge-case eval --find --json` prints."""

    model: str
    engine: str
    precision: str
    strength: float
    passes: int | None
    protocol: Protocol
    domains: dict[str, FindingRow]


def evaluate_finding(
    bundle: Bundle,
    data: str | os.PathLike[str],
    protocol: Protocol = DEFAULT_PROTOCOL,
    *,
    boxes: str | os.PathLike[str] | None = None,
    strength: float | None = None,
    passes: int | None = None,
    frozen: Bundle | None = None,
    progress: Progress = silent,
    on_round: OnRound = lambda name, one: None,
) -> FindingEvaluation:
    """Score `find` on each domain in `data`. The CSV `boxes` only judges, and is never taught."""
    frame_size(bundle.graphs)
    domains = load_domains(Path(data))
    labels, baseline = labels_of(domains), frozen or frozen_bundle(bundle)
    truth = {} if boxes is None else read_boxes(Path(boxes), Path(data), labels)
    strength = bundle.manifest.defaults.strength if strength is None else strength

    def scores(name: str, trial: Trial) -> tuple[dict[str, float], dict[str, float]]:
        episode = _episode(trial, truth)
        profile = bundle.adapt(episode.teach, passes=passes, strength=strength, find=True)
        find: Callable[..., list[Found]] = functools.cache(profile.find)
        on_round(name, Round.of(trial, labels, lambda photo: next(iter(find(photo)), None), truth))
        unadapted = baseline.adapt(episode.teach, passes=passes, find=True)
        return score(find, episode), score(unadapted.find, episode)

    def row(domain: Domain) -> FindingRow:
        used, pairs = leaving_untaught(protocol, domain), []
        for trial in draw_trials([domain], [], used):
            pairs.append(scores(domain.name, trial))
            progress(domain.name, len(pairs), used.episodes)
        return FindingRow(
            **used.model_dump(include={"way", "shot", "queries"}),
            classes=len(domain.classes),
            adapted=summary(own for own, _ in pairs),
            frozen=summary(other for _, other in pairs),
            gain=Estimate.of([own["found"] - other["found"] for own, other in pairs]),
        )

    return FindingEvaluation(
        domains={domain.name: row(domain) for domain in domains},
        model=bundle.manifest.model.identity,
        engine=bundle.engine,
        precision=bundle.precision,
        strength=strength,
        passes=passes,
        protocol=protocol,
    )


def leaving_untaught(protocol: Protocol, domain: Domain) -> Protocol:
    """Keep a third of the classes back, since finding everything everywhere would score well."""
    count = len(domain.classes)
    untaught = min(protocol.strangers, max(1, count // 3))
    return protocol.changed(way=min(protocol.way, count - untaught)).within([domain])


def _episode(trial: Trial, boxes: Mapping[Path, Box]) -> Episode:
    return Episode(
        teach={label: [*photos] for label, photos in trial.context.items()},
        asks=[Ask(label, photo, boxes.get(photo)) for label, photo in trial.queries],
        untaught=trial.untaught,
    )
