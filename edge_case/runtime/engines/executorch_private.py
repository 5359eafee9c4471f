"""Every use of ExecuTorch's private names, as release 1.5 has them.

Its public `executorch.runtime` cannot set the number of threads, and spends seconds on importing
the exporter.
"""

from typing import Any

import torch  # noqa: F401 - The bindings link against its libraries.
from executorch.extension.pybindings import _C


def load_program(data: bytes) -> Any:
    """A program that points into `data`, which must outlive it."""
    return _C._load_program_from_buffer(
        data, program_verification=_C.Verification.InternalConsistency
    )


def thread_count() -> int:
    """The number of threads in the process's one pool, which this starts if there is none."""
    return int(_C._threadpool_get_thread_count())


def replace_pool(threads: int) -> None:
    """Free the pool that loaded methods point to, and start another."""
    _C._unsafe_reset_threadpool(threads)
