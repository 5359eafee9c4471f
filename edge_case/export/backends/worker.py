"""A second process, which writes some formats while the first writes another.

It is a new interpreter that runs `main`. Unlike a fork, that is safe on every system, and
unlike `multiprocessing` it does not run the caller's script again.
"""

import dataclasses
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from edge_case.export import backends
from edge_case.export.backends.base import Job, Written
from edge_case.runtime.bundles.format import EngineName, Precision
from edge_case.runtime.errors import EdgeCaseError

Target = tuple[EngineName, Precision]

_JOBS, _RESULT, _LOG = "jobs.pickle", "result.pickle", "log"
_COMMAND = f"import {__name__}; {__name__}.main()"


class Worker:
    """It writes into `scratch`, where the files stay until they are asked for."""

    def __init__(self, process: subprocess.Popen[bytes], scratch: Path) -> None:
        self._process = process
        self._scratch = scratch

    def write(self, engine: EngineName, job: Job) -> Written:
        """Wait for the process, and then do as `backends.write` does."""
        if status := self._process.wait():
            *_, last = "", *(self._scratch / _LOG).read_text(errors="replace").splitlines()
            raise EdgeCaseError(
                f"The process that was to write {engine} ended with status {status}, as when too "
                f"little memory is free. Try one format at a time, with --to. {last}".strip()
            )
        result = pickle.loads((self._scratch / _RESULT).read_bytes())
        if isinstance(result, Exception):
            raise result
        for path in _folder(self._scratch, (engine, job.precision)).iterdir():
            shutil.move(path, job.folder)
        written: Written = result[engine, job.precision]
        return written


@contextmanager
def started(jobs: Mapping[Target, Job]) -> Iterator[Worker]:
    """A process that works on `jobs`, and ends with the block. Their models must be picklable."""
    with tempfile.TemporaryDirectory(prefix="edge-case-") as name:
        scratch = Path(name)
        (scratch / _JOBS).write_bytes(pickle.dumps(jobs))
        with (
            (scratch / _LOG).open("wb") as log,
            subprocess.Popen(
                [sys.executable, "-P", "-c", _COMMAND, scratch, str(os.getpid())],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            ) as process,
        ):
            try:
                yield Worker(process, scratch)
            finally:
                process.kill()
                process.wait()


def _folder(scratch: Path, target: Target) -> Path:
    return scratch / "-".join(target)


def main() -> None:
    """What the second process runs."""
    scratch, parent = Path(sys.argv[1]), int(sys.argv[2])
    if os.name == "posix":  # On Windows, a virtual environment's launcher is the parent.
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    result: dict[Target, Written] | Exception
    try:
        result = {}
        for target, job in pickle.loads((scratch / _JOBS).read_bytes()).items():
            (folder := _folder(scratch, target)).mkdir()
            result[target] = backends.write(target[0], dataclasses.replace(job, folder=folder))
    except (EdgeCaseError, OSError) as error:
        result = error
    (scratch / _RESULT).write_bytes(pickle.dumps(result))
    os._exit(0)  # Freeing the exporters' objects would take seconds.


def _end_with(parent: int) -> None:
    """A parent that is killed cannot end this process itself."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
