"""The back ends, by name. Each is imported only when it is used, as that takes seconds."""

import gc
import importlib
from collections.abc import Iterator
from contextlib import contextmanager

from edge_case.export.backends.base import Job, Written
from edge_case.runtime.bundles.format import EngineName
from edge_case.runtime.engines.quiet import quiet
from edge_case.runtime.errors import EdgeCaseError, gist

__all__ = ["Job", "Written", "write"]


def write(engine: EngineName, job: Job) -> Written:
    """Write the graphs for `engine`."""
    with quiet(), _fewer_collections():
        try:
            written: Written = importlib.import_module(f"{__name__}.{engine}").write(job)
        except (EdgeCaseError, OSError):
            raise
        except Exception as error:  # Each exporter has errors of its own for an operator it lacks.
            raise EdgeCaseError(
                f"The {engine} exporter cannot convert this model at {job.precision}: {gist(error)}"
            ) from error
    return written


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """Tracing makes millions of small objects, which the garbage collector would keep scanning."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
