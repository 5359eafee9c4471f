"""The built-in models beside frozen embedders and fine-tuning, on the same episodes."""

from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure

from benchmarks import rivals, speed
from benchmarks.scores import SPLITS, Scores
from benchmarks.tables.markdown import Rows
from edge_case.model.loading import BUILT_IN

_METHODS = {
    "cosine": "cosine means",
    "mahalanobis-shared": "our head",
    "fine-tuned": "fine-tuned",
}


class _Way(NamedTuple):
    model: str
    method: str
    scores: Scores

    @property
    def timed_as(self) -> str:
        """A head's time is too small to show beside its embedder's."""
        return self.method if self.method == "fine-tuned" else self.model


def alternatives() -> Rows:
    ways, times = _ways(), [speed.result("rivals", threads) for threads in (1, 2)]
    yield (
        *("Model", "Method", "test-seen", "Against `base`", "test-unseen", "Against `base`"),
        *("Predict (ms)", "Learn 50 (s)"),
    )
    for way in ways:
        cells = []
        for split in SPLITS:
            gain = "" if way is ways[0] else f"{way.scores.gain(ways[0].scores, split):+}"
            cells += [f"{way.scores.mean(split)}", gain]
        yield (
            *(way.model, way.method, *cells),
            ", ".join(f"{one.prediction[way.timed_as]:.1f}" for one in times),
            ", ".join(f"{one.adaptation[way.timed_as] / 1000:.1f}" for one in times),
        )


def plot(path: Path) -> None:
    """Accuracy against the time of one prediction on one thread."""
    ways, times = _ways(), speed.result("rivals", 1).prediction
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for axes, split in zip(figure.subplots(1, 2, sharey=True), SPLITS, strict=True):
        for method, marker in zip(("edge-case", *_METHODS.values()), "osD^", strict=True):
            some = [way for way in ways if way.method == method]
            means = [way.scores.mean(split) for way in some]
            x, y = [times[way.timed_as] for way in some], [mean.mean for mean in means]
            errors = [mean.ci95 or 0 for mean in means]
            axes.errorbar(x, y, errors, fmt=marker, capsize=2, elinewidth=0.7, label=method)
        for name in rivals.EMBEDDERS:
            where = axes.get_xaxis_transform()
            axes.text(times[name], 1.01, name, transform=where, ha="center", fontsize=8)
        axes.set(xscale="log", xlabel=f"{split}: one prediction on one x86 thread (ms)")
        axes.margins(x=0.15)
    figure.axes[0].set_ylabel("10-way 5-shot accuracy (%)")
    figure.axes[0].legend(loc="lower right", fontsize=8)
    with matplotlib.rc_context({"svg.hashsalt": "edge-case", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _ways() -> list[_Way]:
    others = [
        _Way(backbone, label, Scores.model_validate_json(path.read_bytes()))
        for backbone in rivals.EMBEDDERS
        for method, label in _METHODS.items()
        if (path := rivals.result_path(backbone, method)).exists()
    ]
    ours = [_Way(model, "edge-case", rivals.built_in(model)) for model in BUILT_IN]
    episodes = min(way.scores.episodes for way in others)
    return [way._replace(scores=way.scores.first(episodes)) for way in (*ours, *others)]


TABLES = (alternatives,)
