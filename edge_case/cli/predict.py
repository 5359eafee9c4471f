"""`edge-case predict`"""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

import edge_case
from edge_case import InvalidInput, LimitExceeded, MissingExtra, Prediction, StorageError
from edge_case.cli import options, terminal
from edge_case.runtime.photos import folders


def predict(
    bundle: options.BundleFolder,
    profile: Annotated[Path, Argument(help="A file that `adapt` or an app wrote.")],
    images: Annotated[
        list[Path], Argument(metavar="IMAGE...", readable=False, help="Photos, or folders of them.")
    ],
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Say which of a profile's classes each photo shows, if any.

    Photos that cannot be read are named after the others' answers, and the exit status is 1.
    """
    refusals: list[str] = []
    paths: list[Path] = []
    results: list[tuple[Path, Prediction]] = []
    with terminal.progress_bar() as progress:
        learned = edge_case.load(bundle, engine, threads, precision).load_profile(profile)
        for image in images:
            with _noted_in(refusals):
                paths += folders.read_photos(image) if folders.is_folder(image) else [image]
        for done, path in enumerate(paths, start=1):
            with _noted_in(refusals):
                results.append((path, learned.predict(path)))
            progress("Predicting", done, len(paths))
    if as_json:
        terminal.print_json(
            [{"image": str(path), **dataclasses.asdict(result)} for path, result in results]
        )
    elif results:
        _print(results)
    for refusal in refusals:
        terminal.print_error(refusal)
    if refusals:
        raise Exit(1)


@contextmanager
def _noted_in(refusals: list[str]) -> Iterator[None]:
    """Go on after what concerns one photo or folder. A fault of the model concerns them all."""
    try:
        yield
    except (InvalidInput, LimitExceeded, MissingExtra, StorageError) as error:
        refusals.append(str(error))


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
