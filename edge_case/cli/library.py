"""`edge-case library`"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Context, Option, Typer

import edge_case
from edge_case import Library
from edge_case.cli import options, terminal
from edge_case.cli.lessons import in_words
from edge_case.cli.taught import naming_the_remedy, open_library
from edge_case.runtime.labels import check_label
from edge_case.runtime.photos import folders

app = Typer(no_args_is_help=True)

Label = Annotated[str, Argument(metavar="LABEL", help="The object's name.")]
Photos = Annotated[
    list[Path], Argument(metavar="PHOTO...", readable=False, help="Photos, videos, or folders.")
]


class _Place(NamedTuple):
    bundle: Path
    folder: Path


@app.callback()
def library(
    context: Context,
    bundle: options.BundleFolder,
    folder: Annotated[Path, Argument(metavar="FOLDER", help="The library. Only `add` makes one.")],
) -> None:
    """Edit or list a library: the objects that an app was taught, with their photos."""
    context.obj = _Place(bundle, folder)


@app.command()
def add(
    context: Context,
    label: Label,
    photos: Photos,
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Teach an object, or add photos to one. If any photo cannot be read, none is added."""
    check_label(label)
    paths = _files(photos)
    with _opened(context.obj, engine, precision, threads, create=True) as opened:
        lesson = opened.add(label, _as_given(paths))
    _print(opened, as_json, {"lesson": asdict(lesson)}, in_words(lesson, paths))


@app.command()
def ignore(
    context: Context,
    photos: Photos,
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Refuse what these photos show, such as a look-alike of a taught object."""
    paths = _files(photos)
    with _opened(context.obj, engine, precision, threads) as opened:
        lesson = opened.ignore(_as_given(paths))
    _print(opened, as_json, {"lesson": asdict(lesson)}, in_words(lesson, paths))


@app.command()
def unignore(
    context: Context,
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Delete all the photos that `ignore` was given."""
    with _opened(context.obj, engine, precision, threads) as opened:
        opened.remove_ignored()
    _print(opened, as_json)


@app.command()
def remove(
    context: Context,
    label: Label,
    photo: Annotated[
        int | None, Option(min=0, help="Only the photo of this index, as on `inspect --sheet`.")
    ] = None,
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Forget an object, and delete the library's copies of its photos."""
    with _opened(context.obj, engine, precision, threads) as opened:
        if photo is None:
            opened.remove(label)
        else:
            opened.remove_photo(label, photo)
    _print(opened, as_json)


@app.command()
def rename(
    context: Context,
    label: Label,
    new_label: Annotated[str, Argument(metavar="NEW_LABEL", help="A name that no other has.")],
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Give an object another name."""
    with _opened(context.obj, engine, precision, threads) as opened:
        opened.rename(label, new_label)
    _print(opened, as_json)


@app.command("list")
def list_(
    context: Context,
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Name the objects, and count their photos."""
    with _opened(context.obj, engine, precision, threads) as opened:
        ignored = len(opened.ignored())
    _print(opened, as_json, {"ignored": ignored}, [f"Ignored photos: {ignored}"] if ignored else [])


@app.command()
def recover(
    context: Context,
    engine: options.Engine = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Take back the photos that a lost index named, and set damaged ones aside."""
    with _opened(context.obj, engine, precision, threads, recover=True) as opened:
        pass
    _print(opened, as_json)


@contextmanager
def _opened(
    place: _Place,
    engine: str | None,
    precision: str | None,
    threads: int | None,
    *,
    create: bool = False,
    recover: bool = False,
) -> Iterator[Library]:
    with terminal.progress_bar() as progress:
        bundle = edge_case.load(place.bundle, engine, threads, precision)
        with naming_the_remedy():
            yield (
                Library(place.folder, bundle, progress=progress)
                if create
                else open_library(bundle, place.folder, progress, recover=recover)
            )


def _files(given: Sequence[Path]) -> list[Path]:
    files = []
    for path in given:
        is_folder = folders.is_folder(path)
        files += (
            (folders.read_videos_alone(path) or folders.read_photos(path)) if is_folder else [path]
        )
    return files


def _as_given(files: list[Path]) -> Path | list[Path]:
    """Only on its own is an animated image a clip."""
    return files[0] if len(files) == 1 else files


def _print(
    opened: Library,
    as_json: bool,
    keys: Mapping[str, object] | None = None,
    lines: Iterable[str] = (),
) -> None:
    """The objects, with further `keys` in JSON, and else with further `lines`."""
    counts = {} if (profile := opened.profile) is None else profile.photo_counts
    if as_json:
        terminal.print_json({"photos": counts, **(keys or {})})
        return
    if counts:
        terminal.print_table(("Label", "Photos"), counts.items())
    else:
        terminal.print_line("The library has no objects.")
    for line in lines:
        terminal.print_line(line)
