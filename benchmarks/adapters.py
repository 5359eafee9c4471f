"""Repeat the papers' comparisons of adapters: python -m benchmarks.adapters STUDY DATA

Every row of a study has the same backbone, size, training episodes and test episodes. None of our
own guards against harm is on, so each adapter is the published method. A run goes on from the
results that exist. Delete one to repeat it.
"""

import json
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import torch
import typer

from benchmarks.files import BUILD, RESULTS, save
from benchmarks.scores import Scores
from edge_case.evaluation import Protocol
from edge_case.evaluation.scoring import accuracy_on, fit_on
from edge_case.evaluation.trials import Trial
from edge_case.model import Model, load_model, save_checkpoint
from edge_case.model.model import as_batch
from edge_case.runtime.photos.photo import load_pixels
from edge_case.runtime.storage.schema import Record
from edge_case.training import TrainingRecipe, WorseModel, train
from edge_case.training.state import metrics_path

_PUBLISHED = TrainingRecipe(
    gamma_penalty=0, strengths=(1,), photos=30, max_way=10, store_backbone=False
)


class Study(NamedTuple):
    """A recipe, the changes to it that make each row, and the test episodes for each domain."""

    recipe: TrainingRecipe
    rows: dict[str, dict[str, object]]
    test_episodes: int


def _adapter(name: str, **options: object) -> dict[str, object]:
    return {"adapter": {"name": name, **options}}


STUDIES = {
    "comparison": Study(
        _PUBLISHED.changed(backbone="efficientnet_b0.ra_in1k", size=84, episodes=250),
        {
            "none": _adapter("none"),
            "se-32": _adapter("se", reduction=32),
            "film": _adapter("film"),
            "tri-m": _adapter("tri-m"),
            **{f"case-{r}": _adapter("case", reduction=r) for r in (64, 32, 16)},
        },
        test_episodes=15,
    ),
    "ablation": Study(
        _PUBLISHED.changed(backbone="resnet18.a1_in1k", size=64, episodes=100),
        {
            "none": _adapter("none"),
            "channel": _adapter("tri-m", fusion="channel"),
            "scalar": _adapter("tri-m", fusion="scalar"),
            "average": _adapter("tri-m", fusion="average"),
            "channel-soft-gate": _adapter("tri-m", fusion="channel", gate="soft"),
            "hard-gate-alone": _adapter("tri-m", fusion="none", gate="hard"),
            "soft-gate-alone": _adapter("tri-m", fusion="none", gate="soft"),
        },
        test_episodes=6,
    ),
}


class Result(Record):
    """One row."""

    recipe: TrainingRecipe
    parameters: int
    val: float
    """The mean accuracy over `val`'s domains, from training's log."""
    scores: Scores


def result_path(study: str, row: str) -> Path:
    """Where a row's result is kept."""
    return RESULTS / f"adapters/{study}.{row}.json"


def checkpoint_path(study: str, row: str) -> Path:
    """Where a row's trained model is."""
    return BUILD / f"adapters/{study}.{row}.safetensors"


@torch.no_grad()
def accuracy(model: Model, trial: Trial) -> float:
    """Whole-batch adaptation and the per-class Mahalanobis head, as in the papers."""
    context = [path for paths in trial.context.values() for path in paths]
    paths = [*context, *(path for _, path in trial.queries)]
    images = as_batch([load_pixels(path, model.config.size) for path in paths])
    embeddings = dict(zip(paths, model(images, len(context)).embeddings.numpy(), strict=True))
    embed = embeddings.__getitem__
    return accuracy_on(trial, embed, fit_on(trial, embed, "mahalanobis"))


def main(study: str, data: Path, only: list[str] | None = None) -> None:
    """Train and score each row of `study`, or `only` some."""
    shared, rows, episodes = STUDIES[study]
    for row in only or rows:
        if result_path(study, row).exists():
            continue
        recipe, checkpoint = shared.changed(**rows[row]), checkpoint_path(study, row)
        try:
            train(data / "train", data / "val", checkpoint, recipe)
        except WorseModel as worse:  # A method that does harm is a result too.
            save_checkpoint(worse.model, checkpoint, with_backbone=False)
        val = json.loads(metrics_path(checkpoint).read_text().splitlines()[-1])["val"]
        model = load_model(checkpoint)
        model.to(memory_format=torch.channels_last)
        protocol = Protocol(queries=3, strangers=0, episodes=episodes)
        result = Result(
            recipe=recipe,
            parameters=sum(parameter.numel() for parameter in model.adapter.parameters()),
            val=round(100 * fmean(domain["adapted"] for domain in val.values()), 2),
            scores=Scores.measure(partial(accuracy, model), data, protocol),
        )
        save(result_path(study, row), result)


if __name__ == "__main__":
    typer.run(main)
