import pytest

from edge_case import Library


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "library"


@pytest.fixture
def library(folder, bundle, photos):
    library = Library(folder, bundle)
    for label, members in photos.items():
        library.add(label, members)
    return library
