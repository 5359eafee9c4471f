"""What came of teaching, for an app to show or speak."""

import enum
from dataclasses import dataclass


class AdviceCode(enum.StrEnum):
    """What went wrong."""

    DARK = "dark"
    """These photos are blank or too dark."""
    BLURRED = "blurred"
    """These photos are out of focus, or shaken."""
    TOO_SMALL = "too_small"
    """These photos have too few pixels, or the object is too small in them."""
    SAME_VIEW = "same_view"
    """All of the object's photos show one view of it."""
    NO_COMMON_OBJECT = "no_common_object"
    """The object's photos do not seem to show one thing."""
    UNLIKE_OTHERS = "unlike_others"
    """These photos are unlike the object's others."""
    ALREADY_TAUGHT = "already_taught"
    """The photos seem to show the object with this label."""
    CONFUSABLE = "confusable"
    """The object is easily confused with the one with this label."""


@dataclass(frozen=True)
class Advice:
    """One thing that the user could do better."""

    code: AdviceCode
    photos: tuple[int, ...] = ()
    """Counted among the lesson's kept photos, from 0. Empty if it concerns them all as a set."""
    label: str | None = None
    """The other object, if one is concerned."""


@dataclass
class Lesson:
    """Advice drops no photo: all that were kept are learned from."""

    seen: int
    """How many photos and frames were given."""
    kept: int
    """How many were stored: every photo, and some frames of each clip."""
    first: int
    """The index of the first of them in `Library.photos`, or in `Library.ignored`."""
    advice: tuple[Advice, ...]
    """At most one of each code, in the codes' order. In an `edit`, it is complete at the end."""
