"""Tables, JSON and progress bars. Labels and paths are users' text, and stay text."""

import json
import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TextIO

from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from edge_case.runtime.errors import storage_errors
from edge_case.runtime.progress import Progress

_DIRECTION_OVERRIDES = frozenset({"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"})
_PIPE_WIDTH = 10_000


@contextmanager
def standard_streams() -> Iterator[None]:
    """Make a closed or full stream an error of the write, and not of some later moment."""
    # The null device takes a closed descriptor's place, or the next file that we open would.
    if sys.stdout is None:
        sys.stdout = _null_device(1, os.O_RDONLY)  # Answers must not be lost in silence.
    if sys.stderr is None:
        sys.stderr = _null_device(2, os.O_WRONLY)
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # It has been reported. Python would try again as it exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_line(line: str = "") -> None:
    """One line on standard output."""
    with _writing():
        _console().print(_plain(line), soft_wrap=True)


def print_error(message: str) -> None:
    """A refusal, on standard error."""
    with suppress(OSError):  # There is nowhere left to report it, but the exit status.
        Console(stderr=True).print(
            Text.assemble(("Error: ", "bold red"), _plain(message)), soft_wrap=True
        )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table on standard output. An empty `header` gives a list of names and values."""
    table = Table(box=box.SIMPLE_HEAD, show_header=bool(header), pad_edge=False, show_edge=False)
    for name in header or ("", ""):
        table.add_column(name, overflow="fold")
    for row in rows:
        table.add_row(*(_plain(str(cell)) for cell in row))
    with _writing():
        _console().print(table)


def print_json(document: object) -> None:
    """`document` on standard output, for other programs."""
    with _writing():
        sys.stdout.write(json.dumps(document, indent=2, allow_nan=False) + "\n")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A callback that draws a bar on standard error, if that is a terminal."""
    console = Console(file=sys.stderr)
    with progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Loading", total=None)

        def report(stage: str, done: int, total: int) -> None:
            bar.update(task, description=_plain(stage).plain, completed=done, total=total)

        yield report


@contextmanager
def _writing() -> Iterator[None]:
    with storage_errors("write to", "standard output"):
        try:
            yield
            sys.stdout.flush()
        except BrokenPipeError:  # The reader has had enough, as `head` does.
            sys.exit(1)


def _null_device(descriptor: int, flags: int) -> TextIO:
    os.dup2(os.open(os.devnull, flags), descriptor)
    os.set_inheritable(descriptor, True)
    return os.fdopen(descriptor, "w", closefd=False)


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)


def visible(text: str, encoding: str) -> str:
    """`text` with escapes for what would steer a display, or that `encoding` cannot hold."""
    shown = "".join(ascii(char)[1:-1] if _steers(char) else char for char in text)
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def _plain(text: str) -> Text:
    """`text` for the terminal, with no markup."""
    return Text(visible(text, sys.stdout.encoding or "utf-8"))


def _steers(char: str) -> bool:
    return (
        unicodedata.category(char) in {"Cc", "Zl", "Zp"}
        or unicodedata.bidirectional(char) in _DIRECTION_OVERRIDES
    )


def passes(count: int | None) -> str:
    """How an adaptation got its gammas."""
    return f"passes {count}" if count else "gammas from a sample"
