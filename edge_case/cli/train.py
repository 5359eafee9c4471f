"""`edge-case train`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from edge_case.cli import options, terminal
from edge_case.cli.recipes import read_recipe
from edge_case.runtime.engines.quiet import quiet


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
    """Train an adapter on a frozen backbone. Run the same command again to resume."""
    options.require_extra("Training", "export")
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
        model = training.train(data, val, out, settings, progress=progress)
    if model is not None:
        terminal.print_line(
            f"Wrote {out}, with a strength of {model.config.defaults.strength:g}. "
            f"The metrics are in {metrics_path(out)}"
        )
