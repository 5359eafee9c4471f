"""Embed a library's ignored photos. They have no say in the gammas, the head or the detector."""

from collections.abc import Callable

import numpy as np

from edge_case.runtime.adaptation.context import Context
from edge_case.runtime.adaptation.embedded import Embed
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.finding.details import details_of
from edge_case.runtime.finding.marks import mark
from edge_case.runtime.photos.photo import Photo, load_pixels, with_box
from edge_case.runtime.profiles.learning import Learned
from edge_case.runtime.progress import Progress


def with_ignored(
    bundle: Bundle, learned: Learned, ignored: Context, before: Learned | None, progress: Progress
) -> Learned:
    """`learned`, made to refuse these photos. An embedding is kept for as long as its gammas."""
    graphs, data, keys = bundle.graphs, learned.data, ignored.keys
    old_keys = () if before is None else before.ignored

    def embedded(
        gammas: Floats, kept: Floats | None, shown: Callable[[Photo], Photo], embed: Embed
    ) -> Floats:
        known = {} if kept is None else dict(zip(old_keys, kept, strict=True))
        new = {key: one for key, (_, one) in zip(keys, ignored.photos, strict=True)}
        new = {key: photo for key, photo in new.items() if key not in known}
        for done, (key, photo) in enumerate(new.items(), start=1):
            known[key] = embed(graphs, load_pixels(shown(photo), graphs.image_size), gammas)
            progress("Ignoring", done, len(new))
        return np.array([known[key] for key in keys])

    def crop(photo: Photo) -> Photo:
        """Each is marked alone, since the ignored photos show many things."""
        return with_box(photo, next(mark(graphs, [photo], bundle.background.cells, [0])).box)

    old = data if before is None else before.data
    kept = old.ignored if np.array_equal(old.gammas, data.gammas) else None
    data = data._replace(ignored=embedded(data.gammas, kept, lambda photo: photo, Graphs.inference))
    if (knowledge := data.knowledge) is not None:
        is_same = old.knowledge and np.array_equal(old.knowledge.gammas, knowledge.gammas)
        kept = old.ignored_crops if is_same else None
        data = data._replace(ignored_crops=embedded(knowledge.gammas, kept, crop, details_of))
    return Learned(learned.context, data, keys)
