"""`edge-case train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from edge_case.cli import options, terminal
from edge_case.cli.recipes import read_recipe
from edge_case.runtime.engines.quiet import quiet

if TYPE_CHECKING:
    from edge_case.training import Verdict


def train(
    data: options.Data,
    val: Annotated[Path, Option(help="Other classes, laid out alike. Every choice is made here.")],
    out: Annotated[Path, Option(help="The checkpoint's file. An earlier one is replaced.")],
    start: Annotated[
        str | None, Option("--from", help="A built-in model or a checkpoint, to specialise it.")
    ] = None,
    backbone: Annotated[str | None, Option(help="A timm name. By default efficientnet_b0.")] = None,
    adapter: Annotated[
        str | None, Option(help="case, the default, se, film, tri-m or none.")
    ] = None,
    size: Annotated[int | None, Option(help="Pixels a side. By default 224.")] = None,
    episodes: Annotated[int | None, Option(help="By default 2000, over all processes.")] = None,
    seed: Annotated[int | None, Option(help="By default 0.")] = None,
    recipe: Annotated[
        Path | None, Option(help="A TOML file of settings. The command line overrides it.")
    ] = None,
) -> None:
    """Train an adapter on a frozen backbone, and say whether that helped.

    A result that is clearly worse than where it began is not written. Run the same command again to
    resume an interrupted run.
    """
    options.require_extra("Training", "export")
    verdicts: list[Verdict] = []
    try:
        with terminal.progress_bar() as progress, quiet():
            from edge_case import training
            from edge_case.training.state import metrics_path

            settings = read_recipe(
                recipe,
                training.TrainingRecipe(),
                start=start,
                backbone=backbone,
                size=size,
                episodes=episodes,
                seed=seed,
            )
            if adapter is not None:
                settings = settings.changed(adapter=dict(settings.adapter) | {"name": adapter})
            model = training.train(
                data, val, out, settings, progress=progress, on_verdict=verdicts.append
            )
    finally:
        for verdict in verdicts:
            _print(verdict)
    if model is not None:
        terminal.print_line(
            f"Wrote {out}, with a strength of {model.config.defaults.strength:g}. "
            f"The metrics are in {metrics_path(out)}"
        )


def _print(verdict: "Verdict") -> None:
    rows = list(verdict.domains.items())
    if len(rows) > 1:
        rows.append(("Mean", verdict.mean))
    terminal.print_line(
        "Accuracy on val, in percent with 95% intervals. Differences are paired. "
        f"The starting model is {verdict.start or 'the frozen backbone'}."
    )
    terminal.print_line()
    terminal.print_table(
        ("Domain", "Result", "Frozen", "Vs frozen", "Start", "Vs start", "Verdict"),
        (
            (
                name,
                f"{row.result}",
                f"{row.frozen}",
                f"{row.over_frozen:+}",
                f"{row.start}",
                f"{row.over_start:+}",
                row.over_start.outcome,
            )
            for name, row in rows
        ),
    )
    terminal.print_line()
    for sentence in verdict.sentences:
        terminal.print_line(sentence)
