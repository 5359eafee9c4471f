"""Score the alternatives on the built-in models' episodes.

    python -m benchmarks.rivals frozen DATA
    python -m benchmarks.rivals fine-tuned DATA BACKBONE

A run goes on from the results that exist. Delete one to repeat it.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import fmean

import typer

from benchmarks import accuracy, learners
from benchmarks.files import RESULTS, save
from benchmarks.scores import SPLITS, Scores
from edge_case.evaluation.trials import Trial
from edge_case.runtime.bundles.settings import HeadName
from edge_case.runtime.engines import Floats

EMBEDDERS = {
    "MobileNetV3-Small": "mobilenetv3_small_100.lamb_in1k",
    "EfficientNet-B0": "efficientnet_b0.ra_in1k",
    "DINOv2-S": "vit_small_patch14_dinov2.lvd142m",
}
HEADS: tuple[HeadName, ...] = ("cosine", "mahalanobis-shared")
FINE_TUNED = ("MobileNetV3-Small", "EfficientNet-B0")
RATES = (1e-5, 3e-5, 1e-4, 3e-4)

app = typer.Typer()


def result(backbone: str, method: str) -> Scores:
    """The scores of a backbone with one of `HEADS`, or `fine-tuned`."""
    return Scores.model_validate_json(_path(backbone, method).read_bytes())


def best_rate(backbone: str) -> float:
    """The learning rate at which `backbone` was best fine-tuned on `val`."""
    return max(RATES, key=lambda rate: result(backbone, f"val-{rate:g}").mean("val").mean)


def built_in(model: str) -> Scores:
    """A built-in model's scores, from `benchmarks.accuracy`."""
    domains = {split: accuracy.evaluation(model, split).domains for split in SPLITS}
    return Scores(
        accuracies={
            split: {name: row.accuracies for name, row in rows.items()}
            for split, rows in domains.items()
        }
    )


@app.command()
def frozen(data: Path, episodes: int = accuracy.MAIN.episodes) -> None:
    """Each embedder with each head. `episodes` is for each domain."""
    for backbone, name in EMBEDDERS.items():
        embed: Callable[..., Floats] = cache(learners.embedder(name, threads=1))
        for head in HEADS:
            score(backbone, head, partial(learners.frozen, embed, head), data, episodes)


@app.command()
def fine_tuned(data: Path, backbone: str, episodes: int = 5, val_episodes: int = 1) -> None:
    """Choose the learning rate on `val`, then fine-tune on the first test episodes."""

    def at(rate: float) -> learners.Learn:
        return partial(learners.fine_tuned, EMBEDDERS[backbone], rate)

    for rate in RATES:
        score(backbone, f"val-{rate:g}", at(rate), data, val_episodes, ["val"])
    score(backbone, "fine-tuned", at(best_rate(backbone)), data, episodes)


def score(
    backbone: str,
    method: str,
    learn: learners.Learn,
    data: Path,
    episodes: int,
    splits: Sequence[str] = SPLITS,
) -> None:
    """Run and keep what `result` then gives."""

    def share(trial: Trial) -> float:
        predict = learn(trial.context)
        return fmean(predict(photo) == label for label, photo in trial.queries)

    if not (path := _path(backbone, method)).exists():
        save(path, Scores.measure(share, data, accuracy.MAIN.changed(episodes=episodes), splits))


def _path(backbone: str, method: str) -> Path:
    return RESULTS / f"rivals/{backbone.lower()}.{method}.json"


if __name__ == "__main__":
    app()
