"""Seeded evaluation episodes, as paths, so that any model can be scored on the same ones."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field

from edge_case.evaluation.domains import Domain, draw_classes
from edge_case.runtime import limits
from edge_case.runtime.photos.photo import Pixels, load_pixels
from edge_case.runtime.storage.schema import Record


class Protocol(Record):
    """The size of the episodes. Way, shot and queries are capped at what a domain has."""

    way: int = Field(default=10, ge=1, le=limits.CLASSES)
    shot: int = Field(default=5, ge=1)
    queries: int = Field(default=5, ge=1)
    """For each class."""
    strangers: int = Field(default=10, ge=0)
    """How many photos of untaught classes an episode has, and how many of other domains."""
    episodes: int = Field(default=100, ge=1)
    """For each domain."""
    mixed_episodes: int | None = Field(default=None, ge=1)
    """Those that mix the domains. The default is as many as `episodes`."""
    seed: int = Field(default=0, ge=0)

    def within(self, domains: Sequence[Domain]) -> "Protocol":
        """This protocol, cut down so that every class of `domains` can take part."""
        fewest = min(domain.fewest_photos for domain in domains)
        shot = min(self.shot, fewest - 1)
        way = min(self.way, sum(len(domain.classes) for domain in domains))
        return self.changed(way=way, shot=shot, queries=min(self.queries, fewest - shot))


class Trial(NamedTuple):
    """One episode. No photo is in it twice."""

    context: dict[str, list[Path]]
    queries: list[tuple[str, Path]]
    untaught: list[Path]
    """Of other classes of the same domains, if there are any."""
    foreign: list[Path]
    """Of other domains, if there are any."""

    def without(self, index: int) -> "Trial":
        """Less one class, in the order of their folders. Its queries are all that is asked."""
        label = sorted(self.context, key=lambda label: self.context[label][0])[index]
        context = {other: photos for other, photos in self.context.items() if other != label}
        return Trial(context, [], [photo for own, photo in self.queries if own == label], [])


def draw_trials(
    sources: Sequence[Domain], others: Sequence[Domain], protocol: Protocol
) -> Iterator[Trial]:
    """Episodes with classes from `sources`. The first n are the same however many are drawn."""
    protocol = protocol.within(sources)
    way, shot = protocol.way, protocol.shot
    key = zlib.crc32("/".join(domain.name for domain in sources).encode())
    for number in range(protocol.episodes):
        rng = np.random.default_rng([protocol.seed, key, number])
        drawn = [photos for _, photos in draw_classes(sources, way + protocol.strangers, rng)]
        taught = {str(label): photos for label, photos in enumerate(drawn[:way])}
        yield Trial(
            context={label: photos[:shot] for label, photos in taught.items()},
            queries=[
                (label, photo)
                for label, photos in taught.items()
                for photo in photos[shot : shot + protocol.queries]
            ],
            untaught=[photos[0] for photos in drawn[way:]],
            foreign=[photos[0] for _, photos in draw_classes(others, protocol.strangers, rng)],
        )


class Grid(NamedTuple):
    """An episode for one batch: as many photos of each class, round-robin, the context first."""

    photos: list[Path]
    way: int
    shot: int

    @classmethod
    def draw(cls, domain: Domain, rng: np.random.Generator) -> Self:
        """10-way 5-shot with 3 queries a class, or as near as the domain allows."""
        classes = [photos for _, photos in draw_classes([domain], 10, rng)]
        depth = min(5 + 3, *map(len, classes))
        photos = [one[turn] for turn in range(depth) for one in classes]
        return cls(photos, len(classes), min(5, depth - 1))

    def pixels(self, size: int, count: int | None = None) -> list[Pixels]:
        """All the photos, or the first `count`, prepared as a bundle does."""
        return [load_pixels(photo, size) for photo in self.photos[:count]]
