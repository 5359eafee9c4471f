"""A library's objects as a context, and the profile that goes with them."""

import os
from contextlib import suppress
from dataclasses import dataclass

from edge_case.runtime.adaptation.context import Context, round_robin
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.errors import DamagedFile, ModelMismatch, StorageError
from edge_case.runtime.labels import in_order
from edge_case.runtime.library.ignoring import with_ignored
from edge_case.runtime.library.library_index import IGNORED, Index, Objects, taught, visible
from edge_case.runtime.library.library_store import Store
from edge_case.runtime.photos.photo import with_box
from edge_case.runtime.profiles import profile_file
from edge_case.runtime.profiles.learning import Learned, Learner
from edge_case.runtime.progress import Progress


@dataclass(frozen=True)
class CheckedPath:
    """A stored photo, whose hash is checked when it is read, and only then."""

    store: Store
    label: str
    file: str

    def __fspath__(self) -> str:
        if (path := self.store.find_whole(self.file)) is None:
            what = "an ignored photo" if self.label == IGNORED else f"a photo of {self.label!r}"
            raise DamagedFile(
                f"{self.store.folder / self.file}, {what}, is missing or "
                "damaged. Restore it, or open the library with drop_damaged=True to go on "
                "without it."
            )
        return os.fspath(path)


def learn(
    bundle: Bundle, store: Store, objects: Objects, before: Learned | None, progress: Progress
) -> Learned | None:
    """The profile of `objects`, which finds if the bundle can. None if there are no photos."""
    if not visible(taught(objects)):
        return None
    context, defaults = _context(store, objects), bundle.manifest.defaults
    learner = Learner(
        bundle.graphs,
        bundle.manifest,
        bundle.background,
        passes=None,
        head=defaults.head,
        strength=defaults.strength,
        find=bundle.graphs.frame_size is not None,
    )
    learned = Learned(context, learner.learn(context, progress, before))
    ignored = _ignored(store, objects)
    return with_ignored(bundle, learned, ignored, before, progress) if ignored.photos else learned


def stored(bundle: Bundle, store: Store, index: Index) -> Learned | None:
    """None if it cannot be used. The photos are the source, so nothing is lost with it."""
    for path in store.places(index.profile) if index.profile else ():
        with suppress(ModelMismatch, DamagedFile, StorageError):
            data, context = profile_file.read(path, bundle.manifest), _context(store, index.objects)
            classes = data.classifier.examples.classes.tolist()
            ignored = _ignored(store, index.objects).keys
            fits = len(ignored) == (0 if data.ignored is None else len(data.ignored))
            if fits and (data.classifier.labels, classes) == (context.labels, context.classes):
                return Learned(context, data, ignored)
    return None


def _context(store: Store, objects: Objects) -> Context:
    shown = visible(taught(objects))
    labels = in_order(shown)
    ordered = round_robin([shown[label] for label in labels])
    photos = [
        (index, with_box(CheckedPath(store, labels[index], photo.file), photo.box))
        for index, photo in ordered
    ]
    return Context(labels, photos, [photo.file for _, photo in ordered])


def _ignored(store: Store, objects: Objects) -> Context:
    shown = visible(objects).get(IGNORED, ())
    photos = [(0, with_box(CheckedPath(store, IGNORED, one.file), one.box)) for one in shown]
    return Context((IGNORED,), photos, [photo.file for photo in shown])
