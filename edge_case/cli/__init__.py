"""The `edge-case` command. Commands import torch only when they run, so `--help` is quick."""

import sys
import warnings
from typing import Annotated, NoReturn

import typer

from edge_case import EdgeCaseError, __version__
from edge_case.cli import (
    adapt,
    bench,
    embed,
    eval,
    export,
    find,
    inspect,
    library,
    predict,
    samples,
    train,
)
from edge_case.cli.terminal import print_error, print_line, standard_streams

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
app.command()(find.find)
app.add_typer(library.app, name="library")
app.command()(inspect.inspect)
app.command()(train.train)
app.command("eval")(eval.eval_)
app.command()(bench.bench)
app.command()(samples.samples)


def _print_version(wanted: bool) -> None:
    if wanted:
        print_line(f"edge-case {__version__}")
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
    with standard_streams():
        try:
            app()
        except EdgeCaseError as error:
            _refuse(str(error))
        except MemoryError:
            _refuse("Too little memory is free.")
        except OSError as error:  # From another library, as when Typer cannot write its help.
            _refuse(f"The operating system refused: {error}.")


def _refuse(message: str) -> NoReturn:
    print_error(message)
    sys.exit(1)
