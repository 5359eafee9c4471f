"""The tensors that let an edit build on a profile. `docs/formats.md` describes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_case.runtime.adaptation.update import Notes

GROUPS = ("notes", "crop_notes")
FLAGS = tuple(f"{group}.{name}" for group in GROUPS for name in ("blank", "sampled"))
NAMES = (*FLAGS, *(f"{group}.drift" for group in GROUPS))


def encode(group: str, notes: Notes | None) -> dict[str, NDArray[Any]]:
    """By name."""
    if notes is None:
        return {}
    return {
        f"{group}.blank": notes.blank.astype(np.int32),
        f"{group}.sampled": notes.sampled.astype(np.int32),
        f"{group}.drift": np.array([notes.drift], np.float32),
    }


def decode(group: str, tensors: Mapping[str, NDArray[Any]]) -> Notes | None:
    """From tensors that were checked against `shapes`."""
    if f"{group}.drift" not in tensors:
        return None
    blank, sampled, drift = (tensors[f"{group}.{name}"] for name in ("blank", "sampled", "drift"))
    return Notes(blank != 0, sampled != 0, float(drift[0]))


def shapes(group: str, photos: int) -> dict[str, tuple[int, ...]]:
    """What each tensor's shape must be."""
    return {f"{group}.blank": (photos,), f"{group}.sampled": (photos,), f"{group}.drift": (1,)}
