"""One fixed episode: teach all of one folder, and ask about all of another."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple, Self

from edge_case.evaluation.answers import OnRound, Round, differences, figures
from edge_case.evaluation.baseline import frozen_bundle
from edge_case.evaluation.boxes import read_boxes
from edge_case.evaluation.estimates import Estimate
from edge_case.evaluation.trials import Trial
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.bundles.settings import Defaults
from edge_case.runtime.errors import InvalidInput, storage_errors
from edge_case.runtime.finding.finder import Found
from edge_case.runtime.photos import folders
from edge_case.runtime.profiles.prediction import Prediction
from edge_case.runtime.progress import Progress, silent
from edge_case.runtime.storage.schema import Record


class PairEvaluation(Record):
    """What `edge-case eval --ask --json` prints. The figures are those of `Answer.outcomes`."""

    model: str
    engine: str
    precision: str
    settings: Defaults
    passes: int | None
    taught: dict[str, int]
    """How many photos each class has, as in the next two."""
    asked: dict[str, int]
    strangers: dict[str, int]
    left_out: int
    """Photos that were not asked, since they are copies of taught ones."""
    adapted: dict[str, Estimate]
    frozen: dict[str, Estimate]
    gain: dict[str, Estimate]


class _Pair(NamedTuple):
    trial: Trial
    labels: dict[Path, str]
    copies: list[Path]

    @classmethod
    def read(cls, teach: Path, ask: Path) -> Self:
        taught, asked = folders.read_classes(teach), folders.read_classes(ask)
        if not taught.keys() & asked.keys():
            raise InvalidInput(
                f"No class of {ask} is in {teach}, so nothing could be recognised. A class needs "
                f"the same folder name in both. They begin with '{min(asked)}' and '{min(taught)}'."
            )
        labels = {photo: label for label, own in (*taught.items(), *asked.items()) for photo in own}
        seen = {_digest(photo) for own in taught.values() for photo in own}
        trial, copies = Trial(taught, [], [], []), []
        for photo in (photo for own in asked.values() for photo in own):
            if _digest(photo) in seen:
                copies.append(photo)
            elif labels[photo] in taught:
                trial.queries.append((labels[photo], photo))
            else:
                trial.untaught.append(photo)
        if not trial.queries:
            raise InvalidInput(
                f"Every photo of a taught class in {ask} is also in {teach}. Ask about other "
                "photos, or leave --ask out to draw episodes from one folder."
            )
        return cls(trial, labels, copies)


def evaluate_pair(
    bundle: Bundle,
    teach: Path,
    ask: Path,
    *,
    find: bool = False,
    boxes: Path | None = None,
    settings: Defaults | None = None,
    passes: int | None = None,
    frozen: Bundle | None = None,
    progress: Progress = silent,
    on_round: OnRound = lambda name, one: None,
) -> PairEvaluation:
    """Classes of `ask` that `teach` lacks are strangers. `boxes` are of the photos in `ask`."""
    settings = settings or bundle.manifest.defaults
    trial, labels, copies = _Pair.read(teach, ask)
    queries = [photo for _, photo in trial.queries]
    asked = [*queries, *trial.untaught]
    truth = None if boxes is None else read_boxes(boxes, ask, [*asked, *copies])

    def run(bundle: Bundle, strength: float | None) -> Round:
        profile = bundle.adapt(
            trial.context,
            head=settings.head,
            passes=passes,
            strength=strength,
            find=find,
            progress=progress,
        )
        guesses: dict[Path, Prediction | Found | None] = {}
        for photo in asked:
            guesses[photo] = (
                next(iter(profile.find(photo)), None) if find else profile.predict(photo)
            )
            progress("Asking", len(guesses), len(asked))
        return Round.of(trial, labels, guesses.get, truth)

    adapted, baseline = run(bundle, settings.strength), run(frozen or frozen_bundle(bundle), None)
    on_round(ask.resolve().name, adapted)
    return PairEvaluation(
        model=bundle.manifest.model.identity,
        engine=bundle.engine,
        precision=bundle.precision,
        settings=settings,
        passes=passes,
        taught={label: len(photos) for label, photos in trial.context.items()},
        asked=Counter(labels[photo] for photo in queries),
        strangers=Counter(labels[photo] for photo in trial.untaught),
        left_out=len(copies),
        adapted=figures([adapted]),
        frozen=figures([baseline]),
        gain=differences([adapted], [baseline]),
    )


def _digest(photo: Path) -> bytes:
    with storage_errors("read", photo), photo.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
