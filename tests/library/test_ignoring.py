"""What is ignored is refused from then on, and is no label."""

import numpy as np
import pytest

import edge_case
from edge_case import DamagedFile, InvalidInput, Library
from edge_case.runtime.heads.ignored import Ignored
from tests.sdk_lessons import look_alikes
from tests.support import as_another_model, rewritten

MINE, OTHER = look_alikes()


@pytest.fixture
def library(folder, bundle):
    library = Library(folder, bundle)
    library.add("mine", MINE)
    assert accepts(library, OTHER[0]) == (True, True)
    library.ignore(OTHER)
    return library


def accepts(library, photo):
    return library.predict(photo).known, bool(library.find(photo))


def check(library):
    assert accepts(library, OTHER[0]) == (False, False)
    assert accepts(library, MINE[0]) == (True, True)
    assert library.predict(OTHER[0]).distance > 1
    assert tuple(library.predict(OTHER[0]).scores) == library.labels == ("mine",)
    assert len(library.ignored()) == len(OTHER)


def test_it_is_refused_after_opening_recovery_and_a_new_model(
    library, folder, bundle, bundle_path, tmp_path
):
    check(library)
    check(Library(folder, bundle, progress=lambda *_: pytest.fail("It adapted again.")))
    (folder / "library.json").unlink()
    check(Library(folder, bundle, recover=True))
    check(Library(folder, edge_case.load(as_another_model(bundle_path, tmp_path / "b"), "onnx")))


@pytest.mark.parametrize(("theirs", "refused"), [(0.1, True), (0.19, True), (0.21, False)])
def test_the_nearest_photo_decides(theirs, refused):
    def at(*distances):
        return np.array([(3 - 3 * one, 3 * (1 - (1 - one) ** 2) ** 0.5) for one in distances])

    ignored = Ignored.of(at(0.9, theirs), at(0.5, 0, 0.2), np.array([1, 0, 1]))
    assert (ignored.refuses(at(0)[0], 0), ignored.refuses(at(0)[0], 1)) == (False, refused)


def test_it_outlasts_every_object(library, folder, bundle):
    library.remove("mine")
    library = Library(folder, bundle)
    assert (library.labels, library.find(OTHER[0])) == ((), [])
    library.add("mine", MINE)
    check(library)


def test_a_rename_runs_no_network(library, bundle, monkeypatch):
    monkeypatch.setattr(bundle.graphs.engine, "run", lambda *_: pytest.fail("A graph ran."))
    library.rename("mine", "yours")


def test_it_can_be_forgotten(library, folder):
    second = library.ignored()[1]
    library.remove_ignored(0)
    assert library.ignored()[0] == second
    with pytest.raises(InvalidInput, match="no photo 7"):
        library.remove_ignored(7)
    library.remove_ignored()
    assert (library.ignored(), accepts(library, OTHER[0])) == ([], (True, True))
    assert len(list(folder.glob("*.jpg"))) == len(MINE)


def test_a_damaged_ignored_photo_is_set_aside(library, folder, bundle):
    before = set(folder.glob("*.jpg"))
    library.ignore(np.flipud(OTHER[0]))
    (set(folder.glob("*.jpg")) - before).pop().write_bytes(b"")
    with pytest.raises(DamagedFile, match="an ignored photo"):
        library.ignored()
    check(Library(folder, bundle, drop_damaged=True))


@pytest.mark.parametrize("name", ["ignored", "ignored_crops"])
def test_a_profile_with_half_of_it_is_damaged(library, bundle, tmp_path, name):
    (path := tmp_path / "p").write_bytes(rewritten(library.profile, lambda _, t: t.pop(name)))
    with pytest.raises(DamagedFile, match=name):
        bundle.load_profile(path)
