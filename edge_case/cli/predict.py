"""`edge-case predict`"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import edge_case
from edge_case import Prediction
from edge_case.cli import options, terminal
from edge_case.cli.batch import Batch
from edge_case.cli.taught import open_profile


def predict(
    bundle: options.BundleFolder,
    taught: options.Taught,
    images: options.Images,
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Say which of the taught classes each photo shows, if any.

    Photos that cannot be read are named after the others' answers, and the exit status is 1.
    """
    with terminal.progress_bar() as progress:
        profile = open_profile(edge_case.load(bundle, engine, threads, precision), taught, progress)
        batch = Batch(images)
        results = batch.answers(profile.predict, "Predicting", progress)
    if as_json:
        terminal.print_json(
            [{"image": str(path), **dataclasses.asdict(result)} for path, result in results]
        )
    elif results:
        _print(results)
    batch.finish()


def _print(results: Sequence[tuple[Path, Prediction]]) -> None:
    terminal.print_table(
        ("Image", "Nearest", "Known", "Probability", "Distance"),
        (
            (
                path,
                result.label,
                "yes" if result.known else "unknown",
                f"{max(result.scores.values()):.0%}",
                f"{result.distance:.2f}",
            )
            for path, result in results
        ),
    )
