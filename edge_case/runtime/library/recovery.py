"""Going on without a library's damaged photos, and getting back those that its index has lost."""

import re
from typing import NamedTuple

from edge_case.runtime.library import strays
from edge_case.runtime.library.library_index import PHOTO_NAME, Index, Objects, StoredPhoto
from edge_case.runtime.library.library_store import INDEX, SPARE, Store

RECOVERED = "Recovered"
"""The label of the photos whose own label is lost."""


class Survey(NamedTuple):
    """What opening finds in a library's folder."""

    basis: Index
    """The index that was read."""
    objects: Objects
    """The index's, with any photos that were recovered."""
    is_lost: bool
    """Whether `basis` only stands in for one that is missing or damaged."""


def checked(store: Store, objects: Objects, *, drop_damaged: bool = False) -> Objects:
    """Take back the photos that are whole again. With `drop_damaged`, set aside all others."""

    def check(photo: StoredPhoto) -> StoredPhoto:
        if photo.set_aside or drop_damaged:
            return photo.changed(set_aside=store.find_whole(photo.file) is None)
        return photo

    return {label: list(map(check, photos)) for label, photos in objects.items()}


def survey(store: Store, *, recover: bool) -> Survey:
    """Read the index. With `recover`, make do without it, and add the photos that it lacks."""
    if not recover:
        stored = store.read_index()
        return Survey(stored, stored.objects, is_lost=False)
    stamp, whole, spare = store.stamp(), store.readable(INDEX), store.readable(SPARE)
    index = whole or (spare or Index({}))._replace(stamp=stamp)
    # With neither, nothing says that a pending photo was on its way out.
    names = store.names() if whole or spare else store.names() | store.pending()
    found = {
        name
        for name in names - index.files
        if re.fullmatch(PHOTO_NAME, name) and store.find_whole(name)
    }
    known = strays.labelled(found, spare)
    unknown = [StoredPhoto(file=name) for name in sorted(found - Index(known).files)]
    objects = strays.joined(strays.joined(index.objects, known), {RECOVERED: unknown})
    return Survey(index, objects, is_lost=whole is None)
