"""The back ends, by name. Each is imported only when it is used, as that takes seconds."""

import importlib

from edge_case.export.backends.base import Job, Written
from edge_case.export.tracing import less_bookkeeping
from edge_case.runtime.bundles.format import EngineName
from edge_case.runtime.engines.quiet import quiet
from edge_case.runtime.errors import EdgeCaseError, gist

__all__ = ["Job", "Written", "write"]


def write(engine: EngineName, job: Job) -> Written:
    """Write the graphs for `engine`."""
    with quiet(), less_bookkeeping():
        try:
            written: Written = importlib.import_module(f"{__name__}.{engine}").write(job)
        except (EdgeCaseError, OSError):
            raise
        except Exception as error:  # Each exporter has errors of its own for an operator it lacks.
            raise EdgeCaseError(
                f"The {engine} exporter cannot convert this model at {job.precision}: {gist(error)}"
            ) from error
    return written
