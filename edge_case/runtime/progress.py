"""How long calls report progress. Only the CLI prints."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the name of the stage, the steps done and the steps in all. Raise to cancel."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""
