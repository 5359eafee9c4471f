"""A library beside other processes, and in one that is killed."""

import fcntl
import itertools
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from edge_case import DamagedFile, Library
from edge_case.runtime.storage import atomic
from tests.support import RELEASED, ROOT, python, released_bundle

PHOTO = np.zeros((64, 64, 3), np.uint8)
BEFORE = {"blue square": 2, "caf\u00e9 \U0001f511": 1, "red ball": 2}
# Java's FileChannel.lock takes this kind of lock.
TRY_LOCK = "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'w'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
HOLD_LOCK = """
import fcntl, sys
fcntl.lockf(file := open(sys.argv[1], "w"), fcntl.LOCK_EX)
print(flush=True)
sys.stdin.read()
"""


def run(function, *arguments):
    """Call a function of this module in a new process, which has no threads to trouble a fork."""
    code = f"import sys, {__name__} as t; t.{function.__name__}(*sys.argv[1:])"
    python("-c", code, *arguments, cwd=ROOT, timeout=300)


def test_edit_holds_a_posix_lock_whatever_else_the_process_does(library, folder, bundle):
    def progress(stage, done, _):
        if (stage, done) == ("Locating", 1):
            library.photos("red ball")
            assert "BlockingIOError" in python("-c", TRY_LOCK, folder / ".lock", status=1).stderr

    Library(folder, bundle, progress=progress).remove_photo("red ball", 0)
    python("-c", TRY_LOCK, folder / ".lock")


def test_opening_waits_for_another_sdks_edit(library, folder, bundle, monkeypatch):
    pending, asked, lockf = folder / f".{'a' * 64}.ppm.pending", threading.Event(), fcntl.lockf
    monkeypatch.setattr(fcntl, "lockf", lambda *arguments: (asked.set(), lockf(*arguments)))
    command, pipe = [sys.executable, "-c", HOLD_LOCK, folder / ".lock"], subprocess.PIPE
    with ThreadPoolExecutor(1) as pool, subprocess.Popen(command, stdin=pipe, stdout=pipe) as other:
        other.stdout.readline()
        pending.write_bytes(b"half a photo")
        opening = pool.submit(Library, folder, bundle)
        assert asked.wait(60)
        assert library.predict(library.photos("red ball")[0]).label == "red ball"
        assert pending.exists()
        assert not opening.done()
    assert opening.result().labels == library.labels
    assert not pending.exists()


def fork_during_an_edit(folder):
    library, inside, forked = (
        Library(folder, released_bundle()),
        threading.Event(),
        threading.Event(),
    )

    def camera():
        yield PHOTO
        inside.set()
        forked.wait()

    with ThreadPoolExecutor(1) as pool:
        editing = pool.submit(library.add, "parent", camera())
        inside.wait()
        child = multiprocessing.get_context("fork").Process(
            target=library.add, args=("child", PHOTO + 1), daemon=True
        )
        child.start()
        forked.set()
        editing.result()
    child.join(60)
    assert library.labels == ("child", "parent")


def test_child_forked_during_an_edit_can_edit_after_it(folder):
    run(fork_during_an_edit, folder)


def die_at(step):
    """Count down at each change to a folder, and in the middle of each write."""
    steps, write = itertools.count(), atomic.write_private

    def tick(event, _):
        if event in ("os.rename", "os.remove", "os.chmod") and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def write_in_halves(path, data):
        write(path, data[: len(data) // 2])
        path.unlink()
        write(path, data)

    atomic.write_private = write_in_halves
    sys.addaudithook(tick)


def kill_at_each_step(name, scratch):
    """Leave a copy of the library in `scratch` for each step at which the edit was killed."""
    bundle, source = (
        released_bundle(),
        shutil.copytree(RELEASED / "library", Path(scratch, "source")),
    )
    if name != "migrate":
        Library(source, bundle)
    if name == "recover":
        (source / "library.json").write_text("torn")

    def edit(folder, step):
        die_at(step)
        library = Library(folder, bundle, recover=name == "recover")
        if name == "add":
            library.add("new", [PHOTO, PHOTO + 99])
        if name == "remove":
            library.remove("red ball")

    for step in itertools.count():
        folder = shutil.copytree(source, Path(scratch, "killed", str(step)))
        child = multiprocessing.get_context("fork").Process(target=edit, args=(folder, step))
        child.start()
        child.join()
        if child.exitcode == 0:
            shutil.rmtree(folder)
            break
        assert child.exitcode == -signal.SIGKILL


def reopened(folder, bundle):
    try:
        return Library(folder, bundle)
    except DamagedFile:
        assert "torn" in {path.read_text() for path in folder.glob("library*.json")}
        return Library(folder, bundle, recover=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "after"),
    [
        ("add", BEFORE | {"new": 2}),
        ("remove", {label: count for label, count in BEFORE.items() if label != "red ball"}),
        ("migrate", BEFORE),
        ("recover", BEFORE),
    ],
)
def test_kill_at_any_step_leaves_the_old_library_or_the_new(name, after, tmp_path):
    run(kill_at_each_step, name, tmp_path)
    bundle, outcomes = released_bundle(), []
    for folder in (tmp_path / "killed").iterdir():
        library = reopened(folder, bundle)
        counts = {label: len(library.photos(label)) for label in library.labels}
        assert counts == library.profile.photo_counts
        assert counts in (BEFORE, after)
        files = [*folder.glob("*.ppm"), *folder.glob("*.jpg")]
        assert len(files) == sum(counts.values())
        assert len(list(folder.glob("*.profile"))) == 1
        assert not list(folder.glob(".*.pending"))
        assert {path.stat().st_mode & 0o777 for path in files} == {0o600}
        outcomes.append(counts)
    assert len(outcomes) >= 10
    assert BEFORE in outcomes
    assert after in outcomes
