"""The tensors of a profile that can find. `docs/formats.md` describes them."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from edge_case.runtime.finding.detector import Detector
from edge_case.runtime.finding.knowledge import Knowledge
from edge_case.runtime.finding.turns import TURNS

VIEWS = "find.views"
_PLAIN = tuple(name for name in Knowledge._fields if name != "detector")
NAMES = tuple(f"find.{name}" for name in (*_PLAIN, *Detector._fields))


def encode(knowledge: Knowledge) -> dict[str, NDArray[Any]]:
    """By name."""
    return dict(zip(NAMES, (*knowledge[:-1], *knowledge.detector), strict=True))


def decode(tensors: Mapping[str, NDArray[Any]]) -> Knowledge | None:
    """From tensors that were checked against `shapes`."""
    if VIEWS not in tensors:
        return None
    detector = Detector(tensors["find.weight"], tensors["find.bias"])
    return Knowledge(**{name: tensors[f"find.{name}"] for name in _PLAIN}, detector=detector)


def shapes(
    *, photos: int, classes: int, gammas: int, details: int, channels: int
) -> dict[str, tuple[int, ...]]:
    """What each tensor's shape must be."""
    return {
        "find.boxes": (photos, 4),
        "find.prototypes": (photos, channels),
        "find.surroundings": (photos, channels),
        "find.gammas": (gammas,),
        "find.details": (photos, details),
        VIEWS: (photos,),
        "find.turned": (classes * TURNS, details),
        "find.weight": (classes, channels),
        "find.bias": (classes,),
    }
