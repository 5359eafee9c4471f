"""`edge-case eval`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import edge_case
from edge_case import InvalidInput
from edge_case.cli import options, terminal
from edge_case.cli.recipes import read_recipe
from edge_case.evaluation import Evaluation, Figures, Protocol, evaluate
from edge_case.evaluation.finding_trials import (
    DEFAULT_PROTOCOL,
    FindingEvaluation,
    evaluate_finding,
)

_DEFAULT = Protocol()
_FINDING_FIGURES = {
    "found": "Found",
    "untaught": "Untaught accepted",
    "centred": "Box centred on it",
    "overlapping": "Box overlaps by half",
}


def _size(help_: str, name: str) -> Any:
    usual, finding = getattr(_DEFAULT, name), getattr(DEFAULT_PROTOCOL, name)
    return Option(help=help_, show_default=f"{usual}, or {finding} with --find")


def eval_(
    bundle: options.BundleFolder,
    data: options.Data,
    find: Annotated[
        bool, Option("--find", help="Measure `find` on whole frames, instead of `predict`.")
    ] = False,
    boxes: Annotated[
        Path | None,
        Option(metavar="CSV", help="With --find: the true boxes, as path,x0,y0,x1,y1."),
    ] = None,
    way: Annotated[int, Option(help="Classes in an episode.")] = _DEFAULT.way,
    shot: Annotated[int | None, _size("Photos of each class to learn from.", "shot")] = None,
    queries: Annotated[int | None, _size("Photos of each class to test on.", "queries")] = None,
    strangers: Annotated[
        int, Option(help="Photos of untaught classes, and of other domains, in an episode.")
    ] = _DEFAULT.strangers,
    episodes: Annotated[int | None, _size("For each domain.", "episodes")] = None,
    seed: int = _DEFAULT.seed,
    engine: options.Engine = None,
    precision: options.Precision = None,
    head: options.Head = None,
    passes: options.Passes = None,
    strength: options.Strength = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure few-shot accuracy on seeded episodes, beside the same backbone frozen."""
    if boxes is not None and not find:
        raise InvalidInput("--boxes judges the boxes of `find`, so it needs --find.")
    if head is not None and find:
        raise InvalidInput("`find` uses no head, so --head cannot go with --find.")
    protocol = read_recipe(
        None,
        DEFAULT_PROTOCOL if find else _DEFAULT,
        way=way,
        shot=shot,
        queries=queries,
        strangers=strangers,
        episodes=episodes,
        seed=seed,
    )
    with terminal.progress_bar() as progress:
        loaded = edge_case.load(bundle, engine, threads, precision)
        settings = read_recipe(None, loaded.manifest.defaults, head=head, strength=strength)
        measure = (
            partial(evaluate_finding, boxes=boxes, strength=strength)
            if find
            else partial(evaluate, settings=settings)
        )
        result = measure(loaded, data, protocol, passes=passes, progress=progress)
    if as_json:
        terminal.print_json(result.model_dump(mode="json"))
    elif isinstance(result, FindingEvaluation):
        _print_finding(result)
    else:
        _print(result)


def _print_finding(result: FindingEvaluation) -> None:
    terminal.print_line(
        f"{result.protocol.episodes} episodes a domain on {result.engine} {result.precision}. "
        "Percent, with 95% intervals."
    )
    for name, row in result.domains.items():
        terminal.print_line()
        terminal.print_line(
            f"{name}: {row.classes} classes, way/shot/queries {row.way}/{row.shot}/{row.queries}"
        )
        terminal.print_table(
            ("", "Adapted", "Frozen", "Gain"),
            (
                (
                    title,
                    *(f"{figures.get(key, '-')}" for figures in (row.adapted, row.frozen)),
                    f"{row.gain:+}" if key == "found" else "",
                )
                for key, title in _FINDING_FIGURES.items()
                if key in row.adapted | row.frozen
            ),
        )


def _print(result: Evaluation) -> None:
    rows: list[tuple[str, str, Figures]] = [
        (name, f"{row.way}/{row.shot}/{row.queries}", row) for name, row in result.domains.items()
    ]
    if (mixed := result.mixed) is not None:
        rows += [
            ("Mean", "", result.mean),
            ("Mixed", f"{mixed.way}/{mixed.shot}/{mixed.queries}", mixed),
        ]
    terminal.print_line(
        f"{result.protocol.episodes} episodes a domain on {result.engine} {result.precision}, "
        f"with the {result.settings.head} head. Percent, with 95% intervals."
    )
    terminal.print_line()
    terminal.print_table(
        ("Domain", "Way/shot/queries", "Accuracy", "Frozen", "Gain", "Frozen cosine"),
        (
            (
                name,
                size,
                f"{row.accuracy}",
                f"{row.frozen}",
                f"{row.gain:+}",
                f"{row.frozen_cosine}",
            )
            for name, size, row in rows
        ),
    )
    terminal.print_line()
    columns = {
        "Taught: known": "taught_known",
        "Other domains: unknown": "foreign_unknown",
        "Untaught: unknown": "untaught_unknown",
        "AUROC": "auroc",
        "Frozen cosine AUROC": "frozen_cosine_auroc",
    }
    terminal.print_table(
        ("Domain", *columns),
        (
            (name, *(f"{getattr(row, key) or '-'}" for key in columns.values()))
            for name, _, row in rows
        ),
    )
