"""How well a bundle finds the things in a user's class folders, beside its own frozen backbone."""

import os
from collections.abc import Mapping
from pathlib import Path

from edge_case.evaluation.boxes import read_boxes
from edge_case.evaluation.domains import Domain, load_domains
from edge_case.evaluation.estimates import Estimate
from edge_case.evaluation.finding import Ask, Episode, score, summary
from edge_case.evaluation.trials import Protocol, Trial, draw_trials
from edge_case.runtime.bundles.bundle import Bundle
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
    progress: Progress = silent,
) -> FindingEvaluation:
    """Score `find` on each domain in `data`. The CSV `boxes` only judges, and is never taught."""
    frame_size(bundle.graphs)
    domains = load_domains(Path(data))
    photos = (photo for domain in domains for own in domain.classes for photo in own)
    truth = {} if boxes is None else read_boxes(Path(boxes), Path(data), photos)
    strength = bundle.manifest.defaults.strength if strength is None else strength

    def row(domain: Domain) -> FindingRow:
        used = leaving_untaught(protocol, domain)
        adapted: list[dict[str, float]] = []
        frozen: list[dict[str, float]] = []
        for trial in draw_trials([domain], [], used):
            episode = _episode(trial, truth)
            for scores, share in ((adapted, strength), (frozen, 0)):
                profile = bundle.adapt(episode.teach, passes=passes, strength=share, find=True)
                scores.append(score(profile.find, episode))
            progress(domain.name, len(adapted), used.episodes)
        gains = [one["found"] - other["found"] for one, other in zip(adapted, frozen, strict=True)]
        return FindingRow(
            **used.model_dump(include={"way", "shot", "queries"}),
            classes=len(domain.classes),
            adapted=summary(adapted),
            frozen=summary(frozen),
            gain=Estimate.of(gains),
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
