"""`edge-case find`"""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

import edge_case
from edge_case import Found
from edge_case.cli import options, terminal
from edge_case.cli.batch import Batch
from edge_case.cli.drawing import draw_found
from edge_case.cli.taught import open_profile
from edge_case.runtime.errors import storage_errors


def find(
    bundle: options.BundleFolder,
    taught: options.Taught,
    images: options.Images,
    draw: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Save the photos with their boxes. No file is replaced."),
    ] = None,
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Say which of the taught things are in each photo, and where.

    Photos that cannot be read are named after the others' answers, and the exit status is 1.
    """
    drawings: dict[int, Path] = {}
    with terminal.progress_bar() as progress:
        loaded = edge_case.load(bundle, engine, threads, precision)
        finder = open_profile(loaded, taught, progress).finder
        batch = Batch(images)
        if draw is not None:
            with storage_errors("make the folder", draw):
                draw.mkdir(parents=True, exist_ok=True)
        results = batch.answers(finder.find, "Finding", progress)
        if draw is not None:
            for index, (path, found) in enumerate(results):
                with batch.forgiving():
                    drawings[index] = draw_found(path, found, draw)
                progress("Drawing", index + 1, len(results))
    if as_json:
        terminal.print_json(
            [
                {
                    "image": str(path),
                    "found": [dataclasses.asdict(one) for one in found],
                    "drawing": str(drawings[index]) if index in drawings else None,
                }
                for index, (path, found) in enumerate(results)
            ]
        )
    elif results:
        _print(results, drawings)
    batch.finish()


def _print(results: Sequence[tuple[Path, list[Found]]], drawings: Mapping[int, Path]) -> None:
    header = ["Image", "No.", "Found", "Distance", "Box: x0, y0, x1, y1"]
    rows: list[list[object]] = []
    for index, (path, found) in enumerate(results):
        first, *others = _cells(found)
        drawing = [drawings.get(index, "-")] if drawings else []
        rows += [[path, *first, *drawing], *(["", *cells] for cells in others)]
    terminal.print_table([*header, "Drawing"] if drawings else header, rows)


def _cells(found: Sequence[Found]) -> Iterator[tuple[object, ...]]:
    if not found:
        yield "-", "nothing", "", ""
    for number, one in enumerate(found, start=1):
        yield number, one.label, f"{one.distance:.2f}", " ".join(f"{x:.2f}" for x in one.box)
