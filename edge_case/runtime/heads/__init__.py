"""The heads, by name. They run on the host, because none of the engines has a solver."""

from collections.abc import Callable

from edge_case.runtime.bundles.settings import Defaults, HeadName
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.heads import linear, mahalanobis, prototypes
from edge_case.runtime.heads.examples import Examples
from edge_case.runtime.heads.head import Affine, Head
from edge_case.runtime.heads.vectors import unit

__all__ = ["AFFINE", "FIT", "Affine", "Examples", "Head", "logit_scale", "named", "unit"]

FIT: dict[HeadName, Callable[[Examples], Head]] = {
    "mahalanobis-shared": mahalanobis.fit_shared,
    "mahalanobis": mahalanobis.PerClass,
    "mahalanobis-diagonal": mahalanobis.Diagonal,
    "cosine": prototypes.Cosine,
    "euclidean": prototypes.Euclidean,
    "linear": linear.fit_linear,
}
AFFINE: frozenset[HeadName] = frozenset({"mahalanobis-shared", "linear"})
"""The heads that fit to an `Affine`."""

# Cosines lie too close together for a softmax to tell them apart.
_COSINE_SCALE = 30.0


def named(name: str) -> HeadName:
    """`name`, if it is a head's."""
    for known in FIT:
        if name == known:
            return known
    raise InvalidInput(f"There is no head '{name}'. Choose from: {', '.join(FIT)}.")


def logit_scale(name: HeadName, defaults: Defaults) -> float:
    """What a head's scores are multiplied by before the softmax."""
    if name.startswith("mahalanobis"):
        return defaults.mahalanobis_scale
    return _COSINE_SCALE if name == "cosine" else 1.0
