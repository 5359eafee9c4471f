"""`edge-case predict`"""

import dataclasses
from pathlib import Path
from typing import Annotated

from typer import Argument

import edge_case
from edge_case.cli import options, terminal
from edge_case.runtime.photos import folders


def predict(
    bundle: options.BundleFolder,
    profile: Annotated[Path, Argument(help="A file that `adapt` or an app wrote.")],
    images: Annotated[list[Path], Argument(metavar="IMAGE...", help="Photos, or folders of them.")],
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Say which of a profile's classes each photo shows, if any."""
    paths = [
        path
        for image in images
        for path in (folders.read_photos(image) if image.is_dir() else [image])
    ]
    results = []
    with terminal.progress_bar() as progress:
        learned = edge_case.load(bundle, engine, threads, precision).load_profile(profile)
        for path in paths:
            results.append((path, learned.predict(path)))
            progress("Predicting", len(results), len(paths))
    if as_json:
        terminal.print_json(
            [{"image": str(path), **dataclasses.asdict(result)} for path, result in results]
        )
        return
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
