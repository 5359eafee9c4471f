"""Adapt on photos as they are taken."""

import threading

from edge_case.runtime import limits
from edge_case.runtime.adaptation.context import gather, kept_copy
from edge_case.runtime.adaptation.passes import Pass
from edge_case.runtime.labels import spelling
from edge_case.runtime.photos.photo import Photo, load_pixels
from edge_case.runtime.profiles.learning import Learner
from edge_case.runtime.profiles.profile import Profile
from edge_case.runtime.progress import Progress, silent


class Adaptation:
    """It is fed one photo at a time, from any threads. `Bundle.start_adaptation` makes one.

    With a number of passes, each photo gets its first at once, so `finish` has one less to run.
    """

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._first = None if learner.passes is None else Pass(learner.graphs, learner.strength)
        self._photos: dict[str, list[Photo]] = {}
        self._lock = threading.RLock()

    def add(self, label: str, photo: Photo) -> None:
        """Take in `photo`. If this raises, the photo is left out and nothing is lost.

        A frame in memory is copied at a small size, so its buffer is free on return. A file is
        read again by `finish`.
        """
        size = self._learner.graphs.image_size
        kept = kept_copy(photo, size, whole=self._learner.find)
        pixels = load_pixels(kept, size)
        with self._lock:
            label = spelling(self._photos, label)
            classes = len(self._photos) + (label not in self._photos)
            limits.enforce("The context", classes, "classes", limits.CLASSES)
            photos = sum(map(len, self._photos.values())) + 1
            limits.enforce("The context", photos, "photos", limits.PHOTOS)
            if self._first is not None:
                self._first.add(label, pixels)
            self._photos.setdefault(label, []).append(kept)

    def finish(self, progress: Progress = silent) -> Profile:
        """Run what is left and fit the head. More photos may follow, and another `finish`."""
        graphs = self._learner.graphs
        with self._lock:
            context = gather(self._photos, graphs.image_size)
            return Profile(graphs, self._learner.learn(context, progress, first=self._first))
