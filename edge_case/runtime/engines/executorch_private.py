"""Every use of ExecuTorch's private names, as release 1.5 has them.

Its public `executorch.runtime` cannot set the number of threads or a back end's options, and spends
seconds on importing the exporter.
"""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch  # noqa: F401 - The bindings link against its libraries.
from executorch.extension.pybindings import _C

_CHECKED = _C.Verification.InternalConsistency
_BOOL, _INT = 0, 1
_PER_PROGRAM = 1


def load_program(source: bytes | Path) -> Any:
    """A program that points into bytes, which must outlive it, or maps parts of a file."""
    if isinstance(source, Path):
        return _C._load_program(os.fsencode(source), program_verification=_CHECKED)
    return _C._load_program_from_buffer(source, program_verification=_CHECKED)


def thread_count() -> int:
    """The number of threads in the process's one pool, which this starts if there is none."""
    return int(_C._threadpool_get_thread_count())


def replace_pool(threads: int) -> None:
    """Free the pool that loaded methods point to, and start another."""
    _C._unsafe_reset_threadpool(threads)


class _Option(ctypes.Structure):
    """A `BackendOption`: its key, and a variant of a bool, an int and 256 characters."""

    _fields_ = (
        ("key", ctypes.c_char * 64),
        ("value", ctypes.c_int * 64),
        ("alternative", ctypes.c_uint8),
    )


class _Span(ctypes.Structure):
    _fields_ = (("data", ctypes.POINTER(_Option)), ("length", ctypes.c_size_t))


@contextmanager
def shared_memory(*, weights: bool) -> Iterator[None]:
    """A program's methods that load in the block share a workspace, and maybe packed `weights`.

    The phone builds share both by default. The bindings have no call for it, so this uses C++'s,
    whose names and layout we know only in the Linux wheel.
    """
    if sys.platform != "linux":
        yield
        return
    wanted = [
        _Option(b"weight_cache_enabled", (weights,), _BOOL),
        _Option(b"workspace_sharing_mode", (_PER_PROGRAM,), _INT),
    ]
    earlier = [_Option(option.key) for option in wanted]
    _xnnpack_options("get", earlier)
    _xnnpack_options("set", wanted)
    try:
        yield
    finally:
        _xnnpack_options("set", earlier)


def _xnnpack_options(verb: str, options: list[_Option]) -> None:
    name = f"_ZN10executorch7runtime10{verb}_optionEPKcNS0_4SpanINS0_13BackendOptionEEE"
    call = ctypes.CDLL(_C.__file__)[name]
    for option in options:
        if error := call(b"XnnpackBackend", _Span(ctypes.pointer(option), 1)):
            raise RuntimeError(f"XNNPACK cannot {verb} {option.key.decode()}: error {error}.")
