"""The built-in models' accuracy."""

from operator import sub

from benchmarks.accuracy import MAIN, OTHER_SIZES, evaluation
from benchmarks.rivals import built_in
from benchmarks.scores import SPLITS
from benchmarks.tables.markdown import Rows
from edge_case.evaluation import Figures
from edge_case.evaluation.estimates import Estimate
from edge_case.model.loading import BUILT_IN

_MEASURED = ("base", "small")
"""The models that were run with their defaults."""
_ACCURACY = ("edge-case", "Frozen, same head", "Gain", "Frozen, cosine means")


def headline() -> Rows:
    yield ("Model", "Classes", *_ACCURACY)
    for model in _MEASURED:
        for split, name in zip(SPLITS, ("New, of trained domains", "Of new domains"), strict=True):
            yield (f"`{model}`", name, *_accuracies(evaluation(model, split).mean))


def five_shot() -> Rows:
    yield ("Model", "Split", "Domain", *_ACCURACY, "Against two passes")
    for model in _MEASURED:
        ours, long = built_in(model), built_in(f"{model}-2-passes")
        for split in SPLITS:
            result = evaluation(model, split)
            for name, row in result.domains.items():
                pairs = map(sub, row.accuracies, long.accuracies[split][name])
                yield (f"`{model}`", split, name, *_accuracies(row), f"{Estimate.of([*pairs]):+}")
            change = f"{ours.gain(long, split):+}"
            yield (f"`{model}`", split, "**Mean**", *_accuracies(result.mean), change)
            assert result.mixed is not None
            yield (f"`{model}`", split, "Mixed", *_accuracies(result.mixed), "")


def two_passes() -> Rows:
    yield ("Model", "Split", *_ACCURACY)
    for model in BUILT_IN:
        for split in SPLITS:
            yield (f"`{model}`", split, *_accuracies(evaluation(f"{model}-2-passes", split).mean))


def one_shot() -> Rows:
    yield ("Model", "Split", "Episodes", *_ACCURACY)
    for model in _MEASURED:
        for split in SPLITS:
            result = evaluation(model, split, shot=1)
            yield (f"`{model}`", split, result.protocol.episodes, *_accuracies(result.mean))


def lite_int8() -> Rows:
    full, lower = built_in("lite-2-passes"), built_in("lite-int8")
    yield ("Split", "Episodes", "`lite` in int8", "In fp32", "Change", "Frozen in fp32, same head")
    for split in SPLITS:
        yield (
            *(split, lower.episodes, f"{lower.mean(split)}", f"{full.mean(split)}"),
            *(f"{lower.gain(full, split):+}", f"{evaluation('lite-2-passes', split).mean.frozen}"),
        )


def unknown() -> Rows:
    columns = {
        "taught_known": "Taught: known",
        "foreign_unknown": "Other domain: unknown",
        "untaught_unknown": "Untaught class: unknown",
        "auroc": "AUROC",
        "frozen_cosine_auroc": "Frozen cosine AUROC",
    }
    yield ("Model", "Way, shot", "Episodes", *columns.values())
    for model in _MEASURED:
        for way, shot in ((MAIN.way, MAIN.shot), *OTHER_SIZES):
            results = [evaluation(model, split, way, shot) for split in SPLITS]
            rows = [row for result in results for row in result.domains.values()]
            means = (f"{Estimate.mean_of([getattr(row, key) for row in rows])}" for key in columns)
            yield (f"`{model}`", f"{way}, {shot}", results[0].protocol.episodes, *means)


def _accuracies(row: Figures) -> tuple[str, ...]:
    return f"{row.accuracy}", f"{row.frozen}", f"{row.gain:+}", f"{row.frozen_cosine}"


TABLES = (headline, five_shot, two_passes, one_shot, lite_int8, unknown)
