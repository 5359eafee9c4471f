"""Refuse a look-alike that the user has shown to be none of theirs."""

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads.vectors import unit


def is_ignored(query: Floats, own: Floats, ignored: Floats) -> bool:
    """Whether `query` is nearer to one of the `ignored` than to any of its label's `own`."""
    return bool((unit(ignored) @ query).max() > (unit(own) @ query).max())
