"""Few-shot accuracy of a bundle through its real runtime, beside its own frozen backbone."""

import functools
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import numpy as np

from edge_case.evaluation.domains import Domain, load_domains
from edge_case.evaluation.estimates import Estimate, auroc
from edge_case.evaluation.trials import Protocol, Trial, draw_trials
from edge_case.runtime import heads
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.bundles.settings import Defaults, HeadName
from edge_case.runtime.engines import Floats
from edge_case.runtime.photos.photo import load_pixels
from edge_case.runtime.progress import Progress, silent
from edge_case.runtime.storage.schema import Record

T = TypeVar("T")

_CACHED_PIXEL_BYTES = 300_000_000


class Figures(Record):
    """All are measured on the same episodes. Those that no episode can give are None."""

    accuracy: Estimate
    frozen: Estimate
    """The backbone without its gammas, with the same head."""
    frozen_cosine: Estimate
    """The backbone without its gammas, with cosine class means."""
    gain: Estimate
    """`accuracy` less `frozen`, paired by episode."""
    taught_known: Estimate
    """Queries of taught classes that are called known."""
    foreign_unknown: Estimate | None = None
    """Photos of other domains that are called unknown."""
    untaught_unknown: Estimate | None = None
    """Photos of untaught classes of the same domain that are called unknown."""
    auroc: Estimate | None = None
    """Of the distance, for taught against untaught classes of the same domain."""
    frozen_cosine_auroc: Estimate | None = None


class Row(Figures):
    """The figures of one domain, with the episodes' size as it allowed."""

    way: int
    shot: int
    queries: int
    accuracies: tuple[float, ...] = ()
    """Each episode's, to pair with another model's on the same episodes."""


class Evaluation(Record):
    """What `edge-case eval --json` prints."""

    model: str
    engine: str
    precision: str
    settings: Defaults
    passes: int | None = None
    """None if the gammas came from a sample."""
    protocol: Protocol
    domains: dict[str, Row]
    mean: Figures
    """Over the domains."""
    mixed: Row | None
    """Episodes whose classes are spread over all the domains, if there are several."""


def evaluate(
    bundle: Bundle,
    data: str | os.PathLike[str],
    protocol: Protocol | None = None,
    *,
    settings: Defaults | None = None,
    passes: int | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score `bundle` on each domain in `data`. `settings` may change head and strength."""
    protocol, settings = protocol or Protocol(), settings or bundle.manifest.defaults
    domains = load_domains(Path(data))
    scorer = _Scorer(bundle, settings, passes)

    def row(name: str, sources: Sequence[Domain], episodes: int) -> Row:
        others = [domain for domain in domains if domain not in sources]
        scores = []
        for trial in draw_trials(sources, others, protocol.changed(episodes=episodes)):
            scores.append(scorer.score(trial))
            progress(name, len(scores), episodes)
        used = protocol.within(sources).model_dump(include={"way", "shot", "queries"})
        figures = {key: Estimate.of(values) for key, values in _columns(scores).items()}
        accuracies = tuple(round(one["accuracy"], 4) for one in scores)
        return Row.model_validate(used | figures | {"accuracies": accuracies})

    rows = {domain.name: row(domain.name, [domain], protocol.episodes) for domain in domains}
    mixed_episodes = protocol.mixed_episodes or protocol.episodes
    columns = _columns(
        {key: value for key, value in one if isinstance(value, Estimate)} for one in rows.values()
    )
    return Evaluation(
        model=bundle.manifest.model.identity,
        engine=bundle.engine,
        precision=bundle.precision,
        settings=settings,
        passes=passes,
        protocol=protocol,
        domains=rows,
        mean=Figures.model_validate({key: Estimate.mean_of(all_) for key, all_ in columns.items()}),
        mixed=row("Mixed", domains, mixed_episodes) if len(domains) > 1 else None,
    )


def fit_on(trial: Trial, embed: Callable[[Path], Floats], head: HeadName) -> heads.Head:
    """The head called `head`, fitted on a frozen embedder. Class k is the label `str(k)`."""
    embeddings = np.array([list(map(embed, paths)) for paths in trial.context.values()])
    return heads.FIT[head](heads.Examples.balanced(embeddings))


def accuracy_on(trial: Trial, embed: Callable[[Path], Floats], head: heads.Head) -> float:
    """The share of the queries that a head from `fit_on` gets right."""
    return fmean(str(head.scores(embed(path)).argmax()) == label for label, path in trial.queries)


class _Scorer:
    """Frozen embeddings do not depend on the episode, so each is computed once."""

    def __init__(self, bundle: Bundle, settings: Defaults, passes: int | None) -> None:
        self._bundle = bundle
        self._settings = settings
        self._passes = passes
        size = bundle.graphs.image_size
        cache = functools.lru_cache(_CACHED_PIXEL_BYTES // (3 * size * size))
        self._pixels = cache(functools.partial(load_pixels, size=size))
        # At strength 0 the gammas are the same whatever the context.
        frozen = bundle.adapt({"any": [np.zeros((size, size, 3), np.uint8)]}, strength=0)
        self._frozen = functools.cache(lambda path: frozen.embed(self._pixels(path)))

    def score(self, trial: Trial) -> dict[str, float]:
        profile = self._bundle.adapt(
            {label: map(self._pixels, paths) for label, paths in trial.context.items()},
            head=self._settings.head,
            passes=self._passes,
            strength=self._settings.strength,
        )
        labels, queries = zip(*trial.queries, strict=True)
        taught, untaught, foreign = (
            [profile.predict(self._pixels(path)) for path in paths]
            for paths in (queries, trial.untaught, trial.foreign)
        )
        same, cosine = (fit_on(trial, self._frozen, name) for name in (profile.head, "cosine"))
        scores = {
            "accuracy": fmean(
                one.label == label for one, label in zip(taught, labels, strict=True)
            ),
            "frozen": accuracy_on(trial, self._frozen, same),
            "frozen_cosine": accuracy_on(trial, self._frozen, cosine),
            "taught_known": fmean(one.known for one in taught),
        }
        scores["gain"] = scores["accuracy"] - scores["frozen"]
        if foreign:
            scores["foreign_unknown"] = fmean(not one.known for one in foreign)
        if untaught:
            scores["untaught_unknown"] = fmean(not one.known for one in untaught)
            scores["auroc"] = auroc(
                *([one.distance for one in set_] for set_ in (taught, untaught))
            )
            scores["frozen_cosine_auroc"] = auroc(
                [-cosine.scores(self._frozen(path)).max() for path in queries],
                [-cosine.scores(self._frozen(path)).max() for path in trial.untaught],
            )
        return scores


def _columns(rows: Iterable[Mapping[str, T]]) -> dict[str, list[T]]:
    columns = defaultdict(list)
    for row in rows:
        for key, value in row.items():
            columns[key].append(value)
    return columns
