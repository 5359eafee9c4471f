"""Seeded episodes of people's own things. `docs/models.md` describes the folder THINGS."""

import csv
import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias, TypeVar

import numpy as np
from PIL import Image

from benchmarks.cutouts import Thing, laid
from edge_case.evaluation.finding import Ask, Episode
from edge_case.runtime.photos import folders
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.photo import Photo, Pixels, load_frame

T = TypeVar("T")
Rng: TypeAlias = np.random.Generator


Protocol: TypeAlias = Callable[[Path, str, Rng], Episode]
"""From THINGS and a split."""


def episodes(protocol: Protocol, things: Path, split: str, count: int) -> Iterator[Episode]:
    """The first n are the same however many are drawn."""
    return (protocol(things, split, np.random.default_rng(number)) for number in range(count))


def belongings(things: Path, split: str, rng: Rng) -> Episode:
    """10 objects with 3 photos each, nearly every photo in another place."""
    classes = _classes(things / split / "belongings")
    drawn = {label: shuffled(classes[label], rng) for label in shuffled(list(classes), rng)[:20]}
    taught, true = list(drawn)[:10], boxes(things / split)
    return Episode(
        teach={label: [*drawn[label][:3]] for label in taught},
        asks=[Ask(label, p, true[p]) for label in taught for p in drawn[label][3:6]],
        untaught=[drawn[label][0] for label in drawn if label not in taught],
        rooms=shuffled(rooms(things, split), rng)[:10],
    )


def turned(things: Path, split: str, rng: Rng) -> Episode:
    """The same episodes, with each asked photo turned by one, two or three quarters."""
    episode = belongings(things, split, rng)

    def turn(photo: Photo) -> Photo:
        return np.rot90(np.asarray(load_frame(photo, 320)), int(rng.integers(1, 4)))

    asks = [Ask(ask.label, turn(ask.photo)) for ask in episode.asks]
    return Episode(episode.teach, asks, list(map(turn, episode.untaught)))


def lookalikes(things: Path, split: str, rng: Rng) -> Episode:
    """Two objects of each kind, taught by one camera. All of each kind are asked by another."""
    classes = _classes(things / split / "lookalikes")

    def photos(label: str, camera: str, count: int) -> list[Photo]:
        return [
            *shuffled([one for one in classes[label] if one.parent.name == camera], rng)[:count]
        ]

    kinds: dict[str, list[str]] = {}
    for label in shuffled(list(classes), rng):
        kinds.setdefault(label.rpartition("_")[0], []).append(label)
    taught = [label for labels in kinds.values() for label in labels[:2]]
    return Episode(
        teach={label: photos(label, "webcam", 5) for label in taught},
        asks=[Ask(label, photo) for label in taught for photo in photos(label, "dslr", 3)],
        untaught=[p for label in classes if label not in taught for p in photos(label, "dslr", 3)],
    )


def one_cloth(things: Path, split: str, rng: Rng) -> Episode:
    """5 cut-outs with 4 photos each, and 10 untaught ones, all on one drawn cloth."""
    cloth = woven(rng)

    def photo(thing: Thing) -> Photo:
        return np.asarray(laid(thing, cloth(), rng.uniform(0.3, 0.6), 0.03, rng))

    drawn = shuffled(cutouts(things, split), rng)
    taught = {str(number): thing for number, thing in enumerate(drawn[:5])}
    return Episode(
        teach={label: [photo(thing) for _ in range(4)] for label, thing in taught.items()},
        asks=[Ask(label, photo(thing)) for label, thing in taught.items() for _ in range(2)],
        untaught=[photo(thing) for thing in drawn[5:15]],
    )


def moved(things: Path, split: str, rng: Rng) -> Episode:
    """10 cut-outs with 4 photos each on one cloth, asked in rooms at 1/4 to 1/2 of the side."""
    cloth, places = woven(rng), rooms(things, "test")

    def taught_photo(thing: Thing) -> Photo:
        return np.asarray(laid(thing, cloth(), rng.uniform(0.35, 0.7), 0.05, rng))

    def asked_photo(thing: Thing) -> Photo:
        room = load_frame(places[rng.integers(len(places))], 320)
        return np.asarray(laid(thing, room, rng.uniform(0.25, 0.5), 0.13, rng))

    drawn = shuffled(cutouts(things, split), rng)
    taught = {str(number): thing for number, thing in enumerate(drawn[:10])}
    return Episode(
        teach={label: [taught_photo(thing) for _ in range(4)] for label, thing in taught.items()},
        asks=[Ask(label, asked_photo(thing)) for label, thing in taught.items() for _ in range(2)],
        untaught=[asked_photo(thing) for thing in drawn[10:20]],
    )


def table_scenes(things: Path) -> dict[Path, set[str]]:
    """The things that lie on the table in each scene."""
    with (things / "table/present.csv").open(newline="") as file:
        rows = csv.DictReader(file)
        return {things / "table/scenes" / row["scene"]: set(row["classes"].split()) for row in rows}


def held_still(photo: Pixels, frames: int, rng: Rng) -> list[Pixels]:
    """Frames that are each moved by up to 3 pixels, with their own exposure and noise."""
    (height, width, _), margin = photo.shape, 3
    padded = Image.fromarray(np.pad(photo, [(margin, margin)] * 2 + [(0, 0)], "edge"))

    def frame() -> Pixels:
        left, top = rng.uniform(0, 2 * margin, 2)
        moved = np.asarray(
            padded.resize((width, height), box=(left, top, left + width, top + height))
        )
        noisy = moved * rng.uniform(0.97, 1.03) + rng.normal(0, 1.5, moved.shape)
        return np.array(noisy.clip(0, 255), np.uint8)

    return [frame() for _ in range(frames)]


def woven(rng: Rng) -> Callable[[], Image.Image]:
    """Photos of one cloth, each from a slightly different place."""
    colour, (across, down) = rng.uniform(70, 190, 3), rng.uniform(0.3, 1.2, 2)

    def photo() -> Image.Image:
        y, x = np.mgrid[:320, :320] + rng.integers(20, size=(2, 1, 1))
        weave = 20 * np.sin(x * across) + 14 * np.sin(y * down) + rng.normal(0, 10, x.shape)
        return Image.fromarray((weave[..., None] + colour).clip(0, 255).astype(np.uint8))

    return photo


def cutouts(things: Path, split: str) -> list[Thing]:
    """Every other object belongs to `val`."""
    return [Thing(views) for views in _half(list(_classes(things / "cutouts").values()), split)]


def rooms(things: Path, split: str) -> list[Path]:
    """Every other room belongs to `val`, with all of its views."""
    photos = folders.read_photos(things / "rooms")
    kept = _half(sorted({photo.stem.rpartition("_")[0] for photo in photos}), split)
    return [photo for photo in photos if photo.stem.rpartition("_")[0] in kept]


def shuffled(items: Sequence[T], rng: Rng) -> list[T]:
    """A copy in random order."""
    return [items[index] for index in rng.permutation(len(items))]


@functools.cache
def boxes(split: Path) -> dict[Path, Box]:
    """The true box of each photo of belongings."""
    with (split / "boxes.csv").open(newline="") as file:
        return {
            split / "belongings" / row["path"]: Box(*(float(row[edge]) for edge in Box._fields))
            for row in csv.DictReader(file)
        }


def _half(items: list[T], split: str) -> list[T]:
    return items[split == "test" :: 2]


_classes = functools.cache(folders.read_classes)
