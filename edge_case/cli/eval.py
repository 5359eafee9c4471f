"""`edge-case eval`"""

from typing import Annotated

from typer import Option

import edge_case
from edge_case.cli import options, terminal
from edge_case.cli.recipes import read_recipe
from edge_case.evaluation import Evaluation, Figures, Protocol, evaluate

_DEFAULT = Protocol()


def eval_(
    bundle: options.BundleFolder,
    data: options.Data,
    way: Annotated[int, Option(help="Classes in an episode.")] = _DEFAULT.way,
    shot: Annotated[int, Option(help="Photos of each class to learn from.")] = _DEFAULT.shot,
    queries: Annotated[int, Option(help="Photos of each class to test on.")] = _DEFAULT.queries,
    strangers: Annotated[
        int, Option(help="Photos of untaught classes, and of other domains, in an episode.")
    ] = _DEFAULT.strangers,
    episodes: Annotated[int, Option(help="For each domain.")] = _DEFAULT.episodes,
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
    protocol = _DEFAULT.changed(
        way=way, shot=shot, queries=queries, strangers=strangers, episodes=episodes, seed=seed
    )
    with terminal.progress_bar() as progress:
        loaded = edge_case.load(bundle, engine, threads, precision)
        settings = read_recipe(None, loaded.manifest.defaults, head=head, strength=strength)
        result = evaluate(
            loaded, data, protocol, settings=settings, passes=passes, progress=progress
        )
    if as_json:
        terminal.print_json(result.model_dump(mode="json"))
    else:
        _print(result)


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
