"""Going on without a library's damaged photos, and getting back those that its index has lost."""

import re
from contextlib import suppress

from edge_case.runtime.errors import DamagedFile
from edge_case.runtime.library.library_index import (
    PHOTO_NAME,
    Index,
    Objects,
    StoredPhoto,
    spelling,
)
from edge_case.runtime.library.library_store import INDEX, SPARE, Store

RECOVERED = "Recovered"
"""The label of the photos whose own label is lost."""


def checked(store: Store, objects: Objects, *, drop_damaged: bool = False) -> Objects:
    """Take back the photos that are whole again. With `drop_damaged`, set aside all others."""

    def check(photo: StoredPhoto) -> StoredPhoto:
        if photo.set_aside or drop_damaged:
            return photo.changed(set_aside=store.find_whole(photo.file) is None)
        return photo

    return {label: list(map(check, photos)) for label, photos in objects.items()}


def readable(store: Store, name: str) -> Index | None:
    """The index or its spare, unless it is lost or damaged."""
    with suppress(DamagedFile):
        return store.read_index(name)
    return None


def recover(store: Store) -> tuple[Index, Objects]:
    """The best index that is left, and its objects with every whole photo that it does not name."""
    spare = readable(store, SPARE)
    index = readable(store, INDEX) or spare
    # Without an index, nothing says that a pending photo was on its way out.
    names = store.names() | store.pending() if index is None else store.names()
    index, spare = index or Index({}), spare or Index({})
    strays = {
        name
        for name in names - index.files
        if re.fullmatch(PHOTO_NAME, name) and store.find_whole(name)
    }
    found = [(label, one.file) for label, photos in spare.objects.items() for one in photos]
    found += [(RECOVERED, name) for name in sorted(strays - spare.files)]
    objects = {label: list(photos) for label, photos in index.objects.items()}
    for label, name in found:
        if name in strays:
            objects.setdefault(spelling(objects, label), []).append(StoredPhoto(file=name))
    return index, objects
