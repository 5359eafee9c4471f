"""One writer at a time in a folder, among the threads and processes of every SDK."""

import errno
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from edge_case.runtime.errors import InvalidInput, storage_errors

FILE_NAME = ".lock"


class _Mutex:
    """Keeps a process's threads apart, as a POSIX lock belongs to the whole process."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._is_held = False

    @contextmanager
    def held(self, folder: Path) -> Iterator[None]:
        with self._lock:
            if self._is_held:
                raise InvalidInput(
                    f"{folder} cannot be opened or edited from inside one of its own edits, as "
                    "from a progress callback. Do it when that edit has returned."
                )
            try:
                self._is_held = True
                yield
            finally:
                self._is_held = False


_MUTEXES: dict[tuple[int, int], _Mutex] = {}
"""By device and inode, which are the same by whatever path a folder is reached."""

if sys.platform == "win32":
    import msvcrt

    def _lock_file(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)

else:
    import fcntl

    def _lock_file(descriptor: int) -> None:
        fcntl.lockf(descriptor, fcntl.LOCK_EX)  # Java's kind of lock. `flock` would not see it.

    # A child inherits neither the file locks nor the threads that would release the mutexes.
    os.register_at_fork(after_in_child=_MUTEXES.clear)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for the folder, and hold it. A `StorageError` on entering means that it is read-only."""
    with ExitStack() as stack:
        with storage_errors("write to", folder):
            status = folder.stat()
            mutex = _MUTEXES.setdefault((status.st_dev, status.st_ino), _Mutex())
            # First, since closing any descriptor of the file would drop another thread's lock.
            stack.enter_context(mutex.held(folder))
            descriptor = os.open(folder / FILE_NAME, os.O_RDWR | os.O_CREAT, 0o600)
            stack.callback(os.close, descriptor)
            _wait_for(descriptor)
        yield


def _wait_for(descriptor: int) -> None:
    while True:
        try:
            return _lock_file(descriptor)
        except OSError as error:
            # Windows gives up after ten seconds. POSIX, which knows nothing of threads, sees a
            # deadlock when two processes each hold one folder and wait for the other's.
            if error.errno != errno.EDEADLK:
                raise
            time.sleep(0.01)
