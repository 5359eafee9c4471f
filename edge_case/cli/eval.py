"""`edge-case eval`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from edge_case import InvalidInput
from edge_case.cli import options, terminal
from edge_case.cli.contenders import open_model
from edge_case.cli.recipes import read_recipe
from edge_case.cli.report import page, tables
from edge_case.evaluation import Protocol
from edge_case.evaluation.assessment import Assessment, Contender, Task, assess
from edge_case.evaluation.finding_trials import DEFAULT_PROTOCOL
from edge_case.runtime.photos.folders import is_folder

_DEFAULT = Protocol()
_MOST_ROWS = 10


def _size(help_: str, name: str) -> Any:
    usual, finding = getattr(_DEFAULT, name), getattr(DEFAULT_PROTOCOL, name)
    shown = f"{usual}" if usual == finding else f"{usual}, or {finding} with --find"
    return Option(help=help_, show_default=shown)


def eval_(
    model: Annotated[
        str, Argument(help="A bundle's folder, a checkpoint, or `base`, `lite` or `small`.")
    ],
    data: options.Data,
    ask: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Teach all of DATA, and ask about these class folders instead of drawing "
            "episodes. Classes that DATA lacks are strangers.",
        ),
    ] = None,
    against: Annotated[
        str | None, Option(metavar="MODEL", help="Compare with this model, on the same photos.")
    ] = None,
    report: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write one HTML page, with plots and the worst mistakes."),
    ] = None,
    find: Annotated[
        bool, Option("--find", help="Measure `find` on whole frames, instead of `predict`.")
    ] = False,
    boxes: Annotated[
        Path | None,
        Option(metavar="CSV", help="With --find: the true boxes, as path,x0,y0,x1,y1."),
    ] = None,
    way: Annotated[int | None, _size("Classes in an episode.", "way")] = None,
    shot: Annotated[int | None, _size("Photos of each class to learn from.", "shot")] = None,
    queries: Annotated[int | None, _size("Photos of each class to test on.", "queries")] = None,
    strangers: Annotated[
        int | None,
        _size("Photos of untaught classes, and of other domains, in an episode.", "strangers"),
    ] = None,
    episodes: Annotated[int | None, _size("For each domain.", "episodes")] = None,
    seed: Annotated[int | None, _size("Decides the episodes.", "seed")] = None,
    engine: options.Engine = None,
    precision: options.Precision = None,
    head: options.Head = None,
    passes: options.Passes = None,
    strength: options.Strength = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure a model beside its frozen backbone, with its mistakes and a choice of thresholds."""
    if boxes is not None and not find:
        raise InvalidInput("--boxes judges the boxes of `find`, so it needs --find.")
    if head is not None and find:
        raise InvalidInput("`find` uses no head, so --head cannot go with --find.")
    names = [model] if against is None else [model, against]
    if (engine or precision) and not any(is_folder(Path(name)) for name in names):
        raise InvalidInput(
            f"--engine and --precision choose among a bundle's files, and '{model}' is not a "
            "bundle's folder. A checkpoint or a built-in model runs in PyTorch, at fp32."
        )
    sizes = {"way": way, "shot": shot, "queries": queries, "strangers": strangers}
    sizes |= {"episodes": episodes, "seed": seed}
    if ask is not None and (given := [key for key, value in sizes.items() if value is not None]):
        raise InvalidInput(f"--ask uses every photo once, so --{given[0]} cannot go with it.")
    protocol = read_recipe(None, DEFAULT_PROTOCOL if find else _DEFAULT, **sizes)
    task = Task(data, protocol, ask, find, boxes, passes)
    if report is not None:
        page.check_replaceable(report)

    def contender(name: str) -> Contender:
        bundle, frozen = open_model(name, engine, threads, precision)
        settings = read_recipe(None, bundle.manifest.defaults, head=head, strength=strength)
        return Contender(name, bundle, frozen, settings)

    with terminal.progress_bar() as progress:
        own, rival = contender(model), None if against is None else contender(against)
        result = assess(task, own, rival, progress)
    try:  # A reader that stops early, as `head` does, must not cost the report.
        if as_json:
            terminal.print_json(result.document())
        else:
            _print(task, result)
    finally:
        if report is not None:
            page.write(task, result, report)
    if report is not None and not as_json:
        terminal.print_line()
        terminal.print_line(f"Wrote {report}")


def _print(task: Task, result: Assessment) -> None:
    for line in tables.introduction(task, result):
        terminal.print_line(line)
    for table in (
        *tables.overview(task, result),
        tables.thresholds(task, result.thresholds, len(result.details)),
        tables.classes(task, result.details).first(_MOST_ROWS),
        tables.confused(result.details).first(_MOST_ROWS),
        *tables.comparison(task, result),
    ):
        terminal.print_line()
        terminal.print_line(f"{table.title}. {table.note}".strip())
        if table.rows:
            terminal.print_table(table.header, table.rows)
    if verdict := tables.verdict(task, result):
        terminal.print_line()
        terminal.print_line(verdict)
