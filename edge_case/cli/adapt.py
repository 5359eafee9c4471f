"""`edge-case adapt`"""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import edge_case
from edge_case.cli import options, terminal
from edge_case.runtime.profiles.profile import check_replaceable


def adapt(
    bundle: options.BundleFolder,
    photos: Annotated[Path, Argument(help="A folder with a folder of photos for each class.")],
    out: Annotated[Path, Option(help="The profile's file. An earlier profile is replaced.")],
    find: Annotated[
        bool, Option("--find", help="Also learn to find the things anywhere in a frame.")
    ] = False,
    engine: options.Engine = None,
    precision: options.Precision = None,
    head: options.Head = None,
    passes: options.Passes = None,
    strength: options.Strength = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn the classes in a folder of photos, and save them as a profile."""
    check_replaceable(out)
    with terminal.progress_bar() as progress:
        loaded = edge_case.load(bundle, engine, threads, precision)
        start = time.perf_counter()
        profile = loaded.adapt(
            photos, passes=passes, head=head, strength=strength, find=find, progress=progress
        )
        seconds = time.perf_counter() - start
    profile.save(out)
    counts = profile.photo_counts
    if as_json:
        terminal.print_json(
            {
                "profile": str(out),
                "engine": loaded.engine,
                "head": profile.head,
                "can_find": profile.can_find,
                "photos": counts,
                "seconds": round(seconds, 3),
            }
        )
    else:
        terminal.print_table(("Label", "Photos"), counts.items())
        terminal.print_line()
        terminal.print_line(f"Adapted in {seconds:.1f} s on {loaded.engine}. Wrote {out}")
