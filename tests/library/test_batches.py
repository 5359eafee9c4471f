"""Several edits as one."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from edge_case import InvalidInput, Library
from tests.support import snapshot


def test_edits_build_on_each_other_and_show_at_the_end(library, folder, bundle, queries):
    before, other = library.labels, Library(folder, bundle)
    with library.edit():
        library.add("new", queries["red ball"])
        library.rename("new", "newer")
        library.remove("red ball")
        assert library.labels == other.labels == before
    assert other.labels == ("blue square", "newer", "white flower", "yellow star")


def test_error_undoes_them_all(library, folder, queries):
    def edit():
        with library.edit():
            library.remove("red ball")
            library.add("new", queries["red ball"])
            library.remove("red ball")

    files = snapshot(folder)
    with pytest.raises(InvalidInput, match="no object"):
        edit()
    assert snapshot(folder) == files
    library.remove("red ball")
    assert "new" not in library.labels


def test_edit_whose_error_is_caught_leaves_nothing(library, folder, queries):
    with library.edit():
        library.remove("blue square")
        with pytest.raises(InvalidInput, match=r"missing\.jpg"):
            library.add("new", [queries["red ball"], "missing.jpg"])
        with pytest.raises(InvalidInput, match="already"):
            library.rename("red ball", "yellow star")
    assert library.labels == ("red ball", "white flower", "yellow star")
    assert len(list(folder.glob("*.jpg"))) == 9
    assert not list(folder.glob(".*.pending"))


def test_another_threads_edit_is_its_own(library):
    with ThreadPoolExecutor(1) as pool, pytest.raises(KeyError), library.edit():  # noqa: PT012
        library.remove("red ball")
        other = pool.submit(library.remove, "blue square")
        raise KeyError
    other.result()
    assert library.labels == ("red ball", "white flower", "yellow star")


def test_photos_iterator_cannot_edit(library, queries):
    def camera():
        library.remove("red ball")
        yield queries["red ball"]

    with pytest.raises(InvalidInput, match="inside one of its own edits"):
        library.add("new", camera())
