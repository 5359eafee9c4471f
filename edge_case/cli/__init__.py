"""The `edge-case` command. Commands import torch only when they run, so `--help` is quick."""

import sys
import warnings
from typing import Annotated

import typer

from edge_case import EdgeCaseError, __version__
from edge_case.cli import adapt, bench, embed, eval, export, inspect, predict, samples, train
from edge_case.cli.terminal import print_error

app = typer.Typer(
    help="Teach a phone a person's own objects from a few photos.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(export.export)
app.command()(embed.embed)
app.command()(adapt.adapt)
app.command()(predict.predict)
app.command()(inspect.inspect)
app.command()(train.train)
app.command("eval")(eval.eval_)
app.command()(bench.bench)
app.command()(samples.samples)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"edge-case {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command line. A refusal is a message and exit status 1, with no traceback."""
    warnings.simplefilter("ignore")  # Such as Pillow's, on a camera's odd metadata.
    try:
        app()
    except EdgeCaseError as error:
        print_error(str(error))
        sys.exit(1)
