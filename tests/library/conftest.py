import io

import numpy as np
import pytest
from PIL import Image

from edge_case import Library
from edge_case.runtime.library import photo_file


def as_stored(photos):
    return [np.asarray(Image.open(io.BytesIO(photo_file.encode(photo)))) for photo in photos]


def never(*_):
    pytest.fail("the library adapted again")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "library"


@pytest.fixture(scope="session")
def stored(photos):
    """`photos`, as a library gives them back."""
    return {label: as_stored(members) for label, members in photos.items()}


@pytest.fixture(scope="session")
def stored_profile(bundle, stored):
    return bundle.adapt(stored, find=True)


@pytest.fixture
def library(folder, bundle, photos):
    library = Library(folder, bundle)
    with library.edit():
        for label, members in photos.items():
            library.add(label, members)
    return library
