"""The labels of *strays*: photos in a library's folder that its index does not name.

A restored backup leaves the later photos so, and then only the spare index knows their labels.
"""

from edge_case.runtime.labels import spelling
from edge_case.runtime.library.library_index import IGNORED, Index, Objects, taught


def labelled(strays: set[str], spare: Index | None) -> Objects:
    """Those that the spare knows."""
    objects = spare.objects if spare else {}
    found = {label: [one for one in objects[label] if one.file in strays] for label in objects}
    return {label: photos for label, photos in found.items() if photos}


def joined(objects: Objects, more: Objects) -> Objects:
    """Each label's photos in `objects`, and then its photos in `more`."""
    merged = dict(objects)
    for label, photos in more.items():
        if photos:
            held = _spelling(merged, label)
            merged[held] = [*merged.get(held, ()), *photos]
    return merged


def after_edit(strays: Objects, old: Objects, new: Objects) -> Objects:
    """The strays of a renamed object follow it, and those of a removed one lose their label."""
    kept: Objects = {}
    for label, photos in strays.items():
        if (successor := _successor(_spelling(old, label), old, new)) is not None:
            kept = joined(kept, {successor: photos})
    return kept


def _successor(label: str, old: Objects, new: Objects) -> str | None:
    if label not in taught(old) or label in new:
        return label
    files = {photo.file for photo in old[label]}
    added = taught(new).keys() - old.keys()
    return min((one for one in added if any(p.file in files for p in new[one])), default=None)


def _spelling(objects: Objects, label: str) -> str:
    return label if label == IGNORED else spelling(objects, label)
