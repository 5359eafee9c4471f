"""Few-shot accuracy of a bundle through its real runtime, beside its own frozen backbone."""

import functools
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from edge_case.evaluation.answers import OnRound, Round
from edge_case.evaluation.baseline import frozen_bundle
from edge_case.evaluation.domains import Domain, labels_of, load_domains
from edge_case.evaluation.estimates import Estimate, auroc, means, summary
from edge_case.evaluation.trials import Protocol, Trial, draw_trials
from edge_case.runtime import heads
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.bundles.settings import Defaults, HeadName
from edge_case.runtime.engines import Floats
from edge_case.runtime.photos.photo import load_pixels
from edge_case.runtime.profiles.prediction import Prediction
from edge_case.runtime.progress import Progress, silent
from edge_case.runtime.storage.schema import Record

_CACHED_PIXEL_BYTES = 300_000_000
_TURNS_AS_STRANGER = 3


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
    frozen: Bundle | None = None,
    progress: Progress = silent,
    on_round: OnRound | None = None,
) -> Evaluation:
    """Score `bundle` on each domain in `data`. `settings` may change head and strength.

    Where the episodes teach every class of a domain, `on_round` also gets some in which the classes
    take turns at being the stranger. Those add nothing to the result.
    """
    protocol, settings = protocol or Protocol(), settings or bundle.manifest.defaults
    domains = load_domains(Path(data))
    scorer = _Scorer(bundle, frozen or frozen_bundle(bundle), settings, passes)
    labels = labels_of(domains)

    def row(name: str, sources: Sequence[Domain], episodes: int) -> Row:
        others = [domain for domain in domains if domain not in sources]
        scores = []
        for trial in draw_trials(sources, others, protocol.changed(episodes=episodes)):
            predict = scorer.taught(trial)
            scores.append(scorer.score(trial, predict))
            if on_round and len(sources) == 1:
                on_round(name, Round.of(trial, labels, predict))
                turn, way = len(scores) - 1, len(trial.context)
                if protocol.strangers and not trial.untaught and turn < _TURNS_AS_STRANGER * way:
                    fewer = trial.without(turn % way)
                    on_round(name, Round.of(fewer, labels, scorer.taught(fewer)))
            progress(name, len(scores), episodes)
        used = protocol.within(sources).model_dump(include={"way", "shot", "queries"})
        accuracies = tuple(round(one["accuracy"], 4) for one in scores)
        return Row.model_validate(used | summary(scores) | {"accuracies": accuracies})

    rows = {domain.name: row(domain.name, [domain], protocol.episodes) for domain in domains}
    mixed_episodes = protocol.mixed_episodes or protocol.episodes
    mean = means(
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
        mean=Figures.model_validate(mean),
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

    def __init__(
        self, bundle: Bundle, frozen: Bundle, settings: Defaults, passes: int | None
    ) -> None:
        self._bundle = bundle
        self._settings = settings
        self._passes = passes
        size = bundle.graphs.image_size
        cache = functools.lru_cache(_CACHED_PIXEL_BYTES // (3 * size * size))
        self._pixels = cache(functools.partial(load_pixels, size=size))
        # The frozen backbone's gammas are the same whatever the context.
        profile = frozen.adapt({"any": [np.zeros((size, size, 3), np.uint8)]})
        self._frozen = functools.cache(lambda path: profile.embed(self._pixels(path)))

    def taught(self, trial: Trial) -> Callable[[Path], Prediction]:
        profile = self._bundle.adapt(
            {label: map(self._pixels, paths) for label, paths in trial.context.items()},
            head=self._settings.head,
            passes=self._passes,
            strength=self._settings.strength,
        )
        return functools.cache(lambda path: profile.predict(self._pixels(path)))

    def score(self, trial: Trial, predict: Callable[[Path], Prediction]) -> dict[str, float]:
        labels, queries = zip(*trial.queries, strict=True)
        taught, untaught, foreign = (
            list(map(predict, paths)) for paths in (queries, trial.untaught, trial.foreign)
        )
        same, cosine = (
            fit_on(trial, self._frozen, name) for name in (self._settings.head, "cosine")
        )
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
