"""The libraries among the SDKs' fixtures, and the check of one that an SDK wrote.

JPEG codecs differ, so numbers are compared only where photos are kept without loss. Paths are
relative to FIXTURES, which gets:

    library/       the context, added in one edit, as JPEG
    library-ppm/   the same frames as PPM, for tests that have no JPEG codec
    edits/edits.json   a list of steps, to be made in order on an empty library with `bundle/` and
                   a codec that loses nothing. Each has its `edits`, which are made as one, the
                   `calls` of each graph that this takes, and the resulting `profile`. An edit is
                   an `action` (add, remove, remove_photo or rename) and a `label`, with `photos`
                   (each a PPM `file` and a `box` or null), an `index` or a `new_label`
"""

import io
import json
from collections import Counter
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np
import safetensors.numpy
from PIL import Image

import edge_case
from edge_case import Library, Region, pictures
from edge_case.runtime.adaptation.context import round_robin
from edge_case.runtime.finding.details import details_of
from edge_case.runtime.heads import unit
from edge_case.runtime.library import photo_file
from edge_case.runtime.library.library_index import StoredPhoto
from edge_case.runtime.library.library_store import Store
from edge_case.runtime.photos.frame import reduced
from edge_case.runtime.photos.photo import load_frame, load_pixels, with_box


def as_ppm(photo):
    reduced(load_frame(photo, 480)).save(data := io.BytesIO(), "PPM")
    return data.getvalue()


def write(out, bundle, context):
    with (library := Library(out / "library", bundle)).edit():
        for label, photos in context.items():
            library.add(label, photos)
    with (store := Store(out / "library-ppm")).locked():
        objects = {
            label: [StoredPhoto(file=store.put(as_ppm(photo), ".ppm")) for photo in photos]
            for label, photos in context.items()
        }
        store.commit(store.read_index(), objects, None)
    Library(store.folder, bundle)
    (out / "edits").mkdir()
    (out / "edits/edits.json").write_text(json.dumps(list(edits(out)), indent=1))


def steps(out):
    things = pictures.generate(12, 160)
    for label, photos in things.items():
        for number, photo in enumerate(photos):
            Image.fromarray(photo[20:140]).save(out / f"edits/{label}-{number}.ppm")

    def add(label, numbers, box=None):
        photos = [{"file": f"edits/{label}-{number}.ppm", "box": box} for number in numbers]
        return {"action": "add", "label": label, "photos": photos}

    def remove_photo(label, index):
        return {"action": "remove_photo", "label": label, "index": index}

    square, ball, flower, star = things
    return [
        [add(ball, range(3))],
        [add(ball, range(3, 8)), add(square, range(8)), add(flower, range(8)), add(star, range(4))],
        [{"action": "rename", "label": square, "new_label": "zebra"}],
        [add(ball, [8], [0.1, 0.05, 0.9, 0.95])],
        [add(star, [4])],  # Its peers change.
        [remove_photo(flower, 7)],  # It gave no gammas.
        [add(flower, range(8, 12))],  # The gammas are checked.
        [remove_photo(ball, 0)],  # It gave gammas.
        [{"action": "remove", "label": label} for label in ("zebra", flower, star)],
    ]


def edits(out):
    bundle = edge_case.load(out / "bundle", "onnx")
    with (
        TemporaryDirectory() as folder,
        mock.patch.object(photo_file, "encode", as_ppm),
        mock.patch.object(bundle.graphs, "run", wraps=bundle.graphs.run) as run,
    ):
        library = Library(folder, bundle)
        for number, step in enumerate(steps(out)):
            run.reset_mock()
            with library.edit():
                for edit in step:
                    action, label, *rest = edit.values()
                    if action == "add":
                        rest = [[with_box(out / one["file"], one["box"]) for one in rest[0]]]
                    getattr(library, action)(label, *rest)
            library.profile.save(out / (profile := f"edits/{number}.profile"))
            calls = Counter(call.args[0] for call in run.call_args_list)
            counts = {graph: calls[graph] for graph in ("context", "inference", "cells")}
            yield {"edits": step, "calls": counts, "profile": profile}


def check(fixtures, written, bundle):
    """It holds the context's frames, and a profile of them that Python can build on."""

    def adapting(*_):
        raise AssertionError("the library's profile was not usable")

    theirs, ours = (
        Library(one / "library", bundle, progress=adapting) for one in (written, fixtures)
    )
    assert theirs.profile.photo_counts == ours.profile.photo_counts
    for label in ours.labels:
        for a, b in zip(theirs.photos(label), ours.photos(label), strict=True):
            assert np.abs(np.subtract(a, b, dtype=int)).mean() < 6
    tensors = safetensors.numpy.load(theirs.profile.to_bytes())
    assert {"notes.drift", "crop_notes.drift"} <= tensors.keys()
    frames = round_robin([theirs.photos(label) for label in theirs.labels])
    for at, (_, frame) in enumerate(frames):
        crop = load_pixels(Region(frame, tensors["find.boxes"][at]), bundle.graphs.image_size)
        for name, embedding in (
            ("embeddings", theirs.profile.embed(frame)),
            ("find.details", details_of(bundle.graphs, crop, tensors["find.gammas"])),
        ):
            assert unit(tensors[name][at]) @ unit(embedding) > 0.9, (name, at)
