"""The built-in models beside frozen embedders and fine-tuning, on the same episodes."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure

from benchmarks import rivals, speed
from benchmarks.scores import KINDS, Scores
from benchmarks.tables.markdown import Rows
from edge_case.model.loading import BUILT_IN

_HEADS = dict(zip(rivals.HEADS, ("cosine means", "our head"), strict=True))


class _Way(NamedTuple):
    model: str
    method: str
    scores: Scores

    @property
    def timed_as(self) -> str:
        """A head's time is too small to show beside its embedder's."""
        return f"{self.model} fine-tuned" if self.method.startswith("fine-tuned") else self.model


def embedders() -> Rows:
    return _compared([*_ours(), *_frozen(rivals.EMBEDDERS)])


def fine_tuning() -> Rows:
    tuned = [
        _Way(
            name,
            f"fine-tuned at {rivals.best_rate(name):g}",
            rivals.result(name, "fine-tuned").by_kind(),
        )
        for name in rivals.FINE_TUNED
    ]
    frozen = [way for way in _frozen(rivals.FINE_TUNED) if way.method == "our head"]
    return _compared([*_ours(), *frozen, *tuned])


def _compared(ways: Sequence[_Way]) -> Rows:
    """On the episodes that all have, and against the first."""
    episodes = min(way.scores.episodes for way in ways)
    times = speed.result("rivals", 1)
    yield (
        *("Model", "Method", *(cell for kind in KINDS for cell in (kind, "Against `base`"))),
        *("Predict (ms)", "Learn 50 (s)"),
    )
    for way in ways:
        scores, cells = way.scores.first(episodes), []
        for kind in KINDS:
            gain = "" if way is ways[0] else f"{scores.gain(ways[0].scores, kind):+}"
            cells += [f"{scores.mean(kind)}", gain]
        yield (
            *(way.model, way.method, *cells),
            f"{times.prediction[way.model]:.1f}",
            f"{times.adaptation[way.timed_as] / 1000:.1f}",
        )


def plot(path: Path) -> None:
    """Accuracy against the time of one prediction on one thread."""
    ours, times = _ours(), speed.result("rivals", 1).prediction
    ways = [*ours, *_frozen(rivals.EMBEDDERS)]
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for axes, kind in zip(figure.subplots(1, 2), KINDS, strict=True):
        for method, marker in zip(("edge-case", *_HEADS.values()), "osD", strict=True):
            some = [way for way in ways if way.method == method]
            means = [way.scores.mean(kind) for way in some]
            x, y = [times[way.model] for way in some], [mean.mean for mean in means]
            errors = [mean.ci95 or 0 for mean in means]
            axes.errorbar(x, y, errors, fmt=marker, capsize=2, elinewidth=0.7, label=method)
        for way in ours:
            point = times[way.model], way.scores.mean(kind).mean
            shift, side = ((6, -3), "left") if way.model == "lite" else ((-6, -3), "right")
            axes.annotate(way.model, point, shift, textcoords="offset points", ha=side, fontsize=8)
        for name in rivals.EMBEDDERS:
            where = axes.get_xaxis_transform()
            axes.text(times[name], 1.01, name, transform=where, ha="center", fontsize=8)
        axes.set(xscale="log", xlabel=f"{kind}: one prediction on one x86 thread (ms)")
        axes.margins(x=0.15)
    figure.axes[0].set_ylabel("10-way 5-shot accuracy (%)")
    figure.axes[0].legend(loc="lower right", fontsize=8)
    with matplotlib.rc_context({"svg.hashsalt": "edge-case", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _ours() -> list[_Way]:
    return [_Way(model, "edge-case", rivals.built_in(model).by_kind()) for model in BUILT_IN]


def _frozen(backbones: Iterable[str]) -> list[_Way]:
    return [
        _Way(backbone, label, rivals.result(backbone, head).by_kind())
        for backbone in backbones
        for head, label in _HEADS.items()
    ]


TABLES = (embedders, fine_tuning)
