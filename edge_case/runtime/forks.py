"""Survive `os.fork`, which `multiprocessing` and data loaders call while other threads work.

A child has only the thread that forked, so a lock that another thread held would never be released.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable

_locks = [threading.RLock()]  # The first makes two threads that fork take turns.
_taken: list[threading.RLock] = []


def lock() -> threading.RLock:
    """A lock for a module to keep. A fork waits for it, so a child never finds its work half done.

    A thread that needs two of them takes the older one first.
    """
    _locks.append(made := threading.RLock())
    return made


def in_child(repair: Callable[[], None]) -> None:
    """Call `repair` in every forked child, before the child's own code."""
    if hasattr(os, "register_at_fork"):  # Windows has no fork.
        os.register_at_fork(after_in_child=repair)


def _take_all() -> None:
    for one in _locks:
        one.acquire()
        _taken.append(one)


def _release_all() -> None:
    taken = _taken.copy()
    _taken.clear()
    for one in reversed(taken):
        one.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)
