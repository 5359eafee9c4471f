"""Folders of labelled photos, from which episodes are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.photos import folders


@dataclass(frozen=True)
class Domain:
    """Classes of one kind, such as groceries or drawings."""

    name: str
    classes: Sequence[Sequence[Path]]
    labels: Sequence[str] = ()

    @property
    def fewest_photos(self) -> int:
        return min(map(len, self.classes))


def load_domains(folder: Path) -> list[Domain]:
    """The domains in `folder`, each with enough photos for a context and a query."""
    domains = []
    for name, classes in folders.read_domains(folder).items():
        if len(classes) < 2:
            raise InvalidInput(f"The domain '{name}' in {folder} has one class, and needs two.")
        for photos in classes.values():
            if len(photos) < 2:
                raise InvalidInput(
                    f"{photos[0]} is the only photo of its class. An episode needs two or more: "
                    "one to learn from and one to test on."
                )
        domains.append(Domain(name, list(classes.values()), list(classes)))
    return domains


def labels_of(domains: Sequence[Domain]) -> dict[Path, str]:
    """Each photo's class."""
    return {
        photo: label
        for domain in domains
        for label, photos in zip(domain.labels, domain.classes, strict=True)
        for photo in photos
    }


def draw_classes(
    domains: Sequence[Domain], way: int, rng: np.random.Generator
) -> list[tuple[Domain, list[Path]]]:
    """Up to `way` classes, spread evenly over `domains`, each with its photos shuffled."""
    order = [domains[index] for index in rng.permutation(len(domains))]
    shuffled = [rng.permutation(len(domain.classes)) for domain in order]
    picks = [
        (domain, domain.classes[indices[turn]])
        for turn in range(way)
        for domain, indices in zip(order, shuffled, strict=True)
        if turn < len(indices)
    ]
    return [
        (domain, [photos[index] for index in rng.permutation(len(photos))])
        for domain, photos in picks[:way]
    ]
