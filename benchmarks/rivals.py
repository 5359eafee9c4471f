"""Score the alternatives on the built-in models' first episodes: python -m benchmarks.rivals DATA

A run goes on from the results that exist. Delete one to repeat it.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import typer

from benchmarks import accuracy, learners
from benchmarks.files import RESULTS, save
from benchmarks.scores import SPLITS, Scores
from edge_case.evaluation.trials import Trial
from edge_case.runtime.engines import Floats
from edge_case.runtime.settings import HeadName

EMBEDDERS = {
    "MobileNetV3-Small": "mobilenetv3_small_100.lamb_in1k",
    "EfficientNet-B0": "efficientnet_b0.ra_in1k",
    "DINOv2-S": "vit_small_patch14_dinov2.lvd142m",
}
FINE_TUNED = "MobileNetV3-Small"
HEADS: tuple[HeadName, ...] = ("cosine", "mahalanobis-shared")


def result_path(backbone: str, method: str) -> Path:
    """Where the scores are of a backbone with one of `HEADS`, or `fine-tuned`."""
    return RESULTS / f"rivals/{backbone.lower()}.{method}.json"


def built_in(model: str) -> Scores:
    """A built-in model's scores, from `benchmarks.accuracy`."""
    domains = {split: accuracy.evaluation(model, split).domains for split in SPLITS}
    return Scores(
        accuracies={
            split: {name: row.accuracies for name, row in rows.items()}
            for split, rows in domains.items()
        }
    )


def main(data: Path, episodes: int = 4) -> None:
    """`episodes` is for each domain."""

    def score(path: Path, learn: Callable[[learners.Classes], learners.Predict]) -> None:
        def share(trial: Trial) -> float:
            predict = learn(trial.context)
            return fmean(predict(photo) == label for label, photo in trial.queries)

        if not path.exists():
            save(path, Scores.measure(share, data, accuracy.MAIN.changed(episodes=episodes)))

    for backbone, name in EMBEDDERS.items():
        embed: Callable[..., Floats] = functools.cache(learners.embedder(name, threads=1))
        for head in HEADS:
            score(result_path(backbone, head), functools.partial(learners.frozen, embed, head))
    tune = functools.partial(learners.fine_tuned, EMBEDDERS[FINE_TUNED])
    score(result_path(FINE_TUNED, "fine-tuned"), tune)


if __name__ == "__main__":
    typer.run(main)
