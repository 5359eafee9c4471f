"""An answer about one photo."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Prediction:
    """What a photo shows."""

    label: str | None
    """The nearest class, known or not. Only an empty library has none."""
    known: bool
    """False if the photo is too far from that class, shows nothing, or is of an ignored thing."""
    distance: float
    """To that class, in units of its radius: 1 or less is known."""
    scores: Mapping[str, float]
    """Each label's probability, given that the photo shows one of them."""

    @property
    def known_label(self) -> str | None:
        """The label, if the object is known."""
        return self.label if self.known else None
