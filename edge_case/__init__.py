"""Teach a phone a person's own objects from a few photos, with no gradients and no server.

This is the runtime, which needs no torch. `edge_case.export` and `edge_case.training` make models.
"""

from edge_case.runtime.bundles.bundle import Bundle, load
from edge_case.runtime.errors import (
    DamagedFile,
    EdgeCaseError,
    EngineUnavailable,
    InvalidInput,
    LimitExceeded,
    MissingExtra,
    ModelMismatch,
    StorageError,
    UnsupportedVersion,
)
from edge_case.runtime.finding.finder import Found
from edge_case.runtime.finding.tracker import Tracker
from edge_case.runtime.library.lesson import Advice, AdviceCode, Lesson
from edge_case.runtime.library.library import Library
from edge_case.runtime.photos.box import Box
from edge_case.runtime.photos.photo import Region
from edge_case.runtime.profiles.adaptation import Adaptation
from edge_case.runtime.profiles.prediction import Prediction
from edge_case.runtime.profiles.profile import Profile

__version__ = "0.1.0"
__all__ = [
    "Adaptation",
    "Advice",
    "AdviceCode",
    "Box",
    "Bundle",
    "DamagedFile",
    "EdgeCaseError",
    "EngineUnavailable",
    "Found",
    "InvalidInput",
    "Lesson",
    "Library",
    "LimitExceeded",
    "MissingExtra",
    "ModelMismatch",
    "Prediction",
    "Profile",
    "Region",
    "StorageError",
    "Tracker",
    "UnsupportedVersion",
    "load",
]
