"""A library on a disk that is full or read-only."""

import errno
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest

from edge_case import Library, StorageError
from edge_case.runtime.library import photo_file
from edge_case.runtime.storage import atomic
from tests.support import RELEASED, ROOT, released_bundle, snapshot

QUERY = np.zeros((64, 64, 3), np.uint8)
NOBODY = 65534
UNSHARE = ("unshare", "--map-root-user", "--mount")


def check_full(folder, bundle, fill):
    """Removals succeed and additions change nothing, each just after `fill` took all the room."""
    library = Library(shutil.copytree(RELEASED / "library", folder), bundle)
    fill()
    files = snapshot(folder)
    with pytest.raises(StorageError, match="No space"):
        library.add("new", QUERY)
    assert snapshot(folder) == files

    library.remove_photo("blue square", 0)
    for label in library.labels:
        fill()
        library.remove(label)
        assert label not in library.predict(QUERY).scores
        assert Library(folder, bundle).labels == library.labels
    assert {path.suffix for path in folder.iterdir()} == {"", ".json"}


def check_read_only(folder, bundle):
    files, library = snapshot(folder), Library(folder, bundle)
    assert library.predict(library.photos("red ball")[0]).label == "red ball"
    for edit in (lambda: library.add("new", QUERY), lambda: library.remove("red ball")):
        with pytest.raises(StorageError):
            edit()
    assert snapshot(folder) == files


def fill_a_real_disk(disk):
    def fill():
        with (disk / "filler").open("ab", buffering=0) as file, suppress(OSError):
            while True:
                file.write(bytes(512))

    check_full(disk / "library", released_bundle(), fill)


def mount_a_read_only_disk(disk):
    shutil.copytree(RELEASED / "library", disk / "library")
    subprocess.run(["mount", "-o", "remount,bind,ro", disk], check=True)
    check_read_only(disk / "library", released_bundle())


@pytest.mark.parametrize("check", [fill_a_real_disk, mount_a_read_only_disk])
@pytest.mark.slow
def test_real_disk(check, tmp_path):
    """A small file system that only a child process sees."""
    mount = [*UNSHARE, "sh", "-c", 'mount -t tmpfs -o size=256k small "$0" && "$@"', tmp_path]
    if not shutil.which("unshare") or subprocess.run([*mount, "true"]).returncode:
        pytest.skip("needs Linux's user namespaces")
    code = f"import sys, {__name__} as t; t.{check.__name__}(t.Path(sys.argv[1]))"
    subprocess.run([*mount, sys.executable, "-c", code, tmp_path], check=True, cwd=ROOT)


@pytest.fixture
def fill(folder, monkeypatch):
    """Leaves the folder only the room that it takes up."""
    write = atomic.write_private

    def used():
        return sum(path.stat().st_size for path in folder.iterdir())

    def fill():
        size = used()

        def write_what_fits(path, data):
            room = size - used()
            write(path, data[:room])
            if room < len(data):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(atomic, "write_private", write_what_fits)

    return fill


def test_simulated_full_disk(folder, fill):
    check_full(folder, released_bundle(), fill)


def test_what_opening_could_not_store_still_holds(library, folder, bundle, photos, stored, fill):
    first = photo_file.encode(photos["red ball"][0])
    [damaged] = [path for path, data in snapshot(folder).items() if data == first]
    damaged.unlink()
    fill()
    library = Library(folder, bundle, drop_damaged=True)
    library.remove_photo("red ball", 0)
    np.testing.assert_array_equal(
        Library(folder, bundle).photos("red ball"), stored["red ball"][2:]
    )


def test_removal_on_a_full_disk_keeps_later_labels(library, folder, bundle, fill, monkeypatch):
    backup, write = (folder / "library.json").read_bytes(), atomic.write_private
    library.add("new", QUERY)
    (folder / "library.json").write_bytes(backup)
    library = Library(folder, bundle)
    fill()
    library.remove("red ball")
    monkeypatch.setattr(atomic, "write_private", write)
    assert set(Library(folder, bundle, recover=True).labels) == {*library.labels, "new"}


@contextmanager
def unprivileged():
    """Permissions do not bind root, so root becomes another user for a while."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize("state", ["version 1", "no lock", "writable lock", "killed in an edit"])
def test_folder_without_permission_to_write(state):
    bundle = released_bundle()
    with tempfile.TemporaryDirectory() as name:  # pytest's folders let no other user in.
        folder = shutil.copytree(RELEASED / "library", Path(name), dirs_exist_ok=True)
        Library(shutil.copytree(folder, folder / "warm"), bundle)  # Imports the decoders.
        shutil.rmtree(folder / "warm")
        if state != "version 1":
            Library(folder, bundle)
        if state == "no lock":
            (folder / ".lock").unlink()
        if state == "killed in an edit":
            for path in [*folder.glob("*.ppm"), *folder.glob("*.profile")]:
                path.rename(folder / f".{path.name}.pending")
        for path in folder.iterdir():
            path.chmod(0o666 if state == "writable lock" else 0o444)
        folder.chmod(0o555)
        with unprivileged():
            check_read_only(folder, bundle)
