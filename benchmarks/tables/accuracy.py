"""The built-in models' accuracy."""

from collections.abc import Sequence
from operator import sub

from benchmarks import crops, rivals
from benchmarks.accuracy import MAIN, OTHER_SIZES, evaluation
from benchmarks.rivals import built_in
from benchmarks.scores import KINDS, SPLITS
from benchmarks.tables.markdown import Rows
from edge_case.evaluation import Figures
from edge_case.evaluation.estimates import Estimate
from edge_case.evaluation.scoring import Row

_MEASURED = ("base", "small")
"""The models that were run at other sizes too."""
_ACCURACY = ("edge-case", "Frozen, same head", "Gain", "Frozen, cosine means")


def headline() -> Rows:
    rows = _domains("base")
    groups = {"People's things, cropped": ("belongings",), **KINDS}
    rival = rivals.result(crops.RIVAL, "mahalanobis-shared").by_kind()
    columns = {
        "`base`": "accuracy",
        "Its frozen backbone, same head": "frozen",
        "Its frozen backbone, cosine means": "frozen_cosine",
    }
    yield ("", *groups)
    for name, key in columns.items():
        yield (name, *(f"{_mean(rows, names, key)}" for names in groups.values()))
    cropped = rivals.result(crops.RIVAL, crops.SPLIT).mean(crops.SPLIT)
    yield (f"Frozen {crops.RIVAL}, same head", f"{cropped}", *(f"{rival.mean(k)}" for k in KINDS))


def five_shot() -> Rows:
    ours, others = built_in("base"), [built_in(name) for name in ("base-2-passes", "base-b0")]
    yield ("Split", "Domain", *_ACCURACY, "Against two passes", "Against `base-b0`")
    for split in SPLITS:
        result = evaluation("base", split)
        for name, row in result.domains.items():
            changes = ([*map(sub, row.accuracies, one.accuracies[split][name])] for one in others)
            yield (split, name, *_accuracies(row), *(f"{Estimate.of(c):+}" for c in changes))
        means = (f"{ours.gain(other, split):+}" for other in others)
        yield (split, "**Mean**", *_accuracies(result.mean), *means)
        assert result.mixed is not None
        yield (split, "Mixed", *_accuracies(result.mixed), "", "")
    yield ("things", "belongings, cropped", *_accuracies(_domains("base")["belongings"]), "", "")


def other_models() -> Rows:
    yield ("Model", "Split", *_ACCURACY)
    for model in ("lite", "small"):
        for split in SPLITS:
            yield (f"`{model}`", split, *_accuracies(evaluation(model, split).mean))


def one_shot() -> Rows:
    yield ("Model", "Split", "Episodes", *_ACCURACY)
    for model in _MEASURED:
        for split in SPLITS:
            result = evaluation(model, split, shot=1)
            yield (f"`{model}`", split, result.protocol.episodes, *_accuracies(result.mean))


def lite_int8() -> Rows:
    lower = built_in("lite-int8")
    full = built_in("lite").first(lower.episodes)
    yield ("Split", "Episodes", "`lite` in int8", "In fp32", "Change", "Frozen in int8, same head")
    for split in SPLITS:
        yield (
            *(split, lower.episodes, f"{lower.mean(split)}", f"{full.mean(split)}"),
            *(f"{lower.gain(full, split):+}", f"{evaluation('lite-int8', split).mean.frozen}"),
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


def _domains(model: str) -> dict[str, Row]:
    splits = (evaluation(model, split).domains for split in (*SPLITS, crops.SPLIT))
    return {name: row for rows in splits for name, row in rows.items()}


def _mean(rows: dict[str, Row], names: Sequence[str], key: str) -> Estimate:
    return Estimate.mean_of([getattr(rows[name], key) for name in names])


def _accuracies(row: Figures) -> tuple[str, ...]:
    return f"{row.accuracy}", f"{row.frozen}", f"{row.gain:+}", f"{row.frozen_cosine}"


TABLES = (headline, five_shot, other_models, one_shot, lite_int8, unknown)
