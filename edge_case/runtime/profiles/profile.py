"""What a bundle learned from one person's photos."""

import os
from pathlib import Path

from edge_case.runtime.bundles.settings import HeadName
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.finding.finder import Finder, Found
from edge_case.runtime.finding.marks import frame_size
from edge_case.runtime.heads.ignored import Ignored
from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.photo import Photo, load_pixels
from edge_case.runtime.profiles import profile_file
from edge_case.runtime.profiles.prediction import Prediction
from edge_case.runtime.profiles.profile_file import ProfileData
from edge_case.runtime.storage import atomic


class Profile:
    """Immutable, and safe to share between threads. `Bundle.adapt` and `load_profile` make one."""

    __slots__ = ("_data", "_finder", "_graphs", "_ignored")

    def __init__(self, graphs: Graphs, data: ProfileData) -> None:
        self._graphs = graphs
        self._data = data
        self._finder: Finder | None = None
        self._ignored: Ignored | None = None
        if data.ignored is not None:
            embeddings, classes, _ = data.classifier.examples
            self._ignored = Ignored.of(data.ignored, embeddings, classes)
        data.gammas.flags.writeable = False

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes, in the order of their UTF-8 bytes."""
        return self._data.classifier.labels

    @property
    def photo_counts(self) -> dict[str, int]:
        """How many photos each class was learned from."""
        counts = self._data.classifier.examples.counts.tolist()
        return dict(zip(self.labels, counts, strict=True))

    @property
    def gammas(self) -> Floats:
        """The modulation of every site, flat and in network order."""
        return self._data.gammas

    @property
    def head(self) -> HeadName:
        """The name of the head that classifies."""
        return self._data.classifier.head_name

    @property
    def can_find(self) -> bool:
        """Whether it was adapted with `find`, and its bundle has the graph for that."""
        return self._data.knowledge is not None and self._graphs.frame_size is not None

    @property
    def finder(self) -> Finder:
        """What `find` and a `Tracker` run."""
        if self._finder is None:
            frame_size(self._graphs)
            if (knowledge := self._data.knowledge) is None:
                raise InvalidInput(
                    "This profile cannot find things. Adapt again with find=True, or with --find."
                )
            classes = self._data.classifier.examples.classes
            self._finder = Finder(
                self._graphs, self.labels, classes, knowledge, self._data.ignored_crops
            )
        return self._finder

    @property
    def data(self) -> ProfileData:
        """All that it holds, for the commands that describe it."""
        return self._data

    def embed(self, photo: Photo) -> Floats:
        """The flat embedding of `photo` under this profile's gammas."""
        return self._graphs.inference(load_pixels(photo, self._graphs.image_size), self.gammas)

    def predict(self, photo: Photo) -> Prediction:
        """Which of the classes `photo` shows, if any."""
        pixels = load_pixels(photo, self._graphs.image_size)
        blank = is_blank(pixels)
        embedding = self._graphs.inference(pixels, self.gammas)
        return self._data.classifier.classify(embedding, blank=blank, ignored=self._ignored)

    def find(self, photo: Photo) -> list[Found]:
        """Every taught thing that is anywhere in `photo`, best first, each with its box."""
        return self.finder.find(photo)

    def to_bytes(self) -> bytes:
        """The file that `save` writes."""
        return profile_file.encode(self._data)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the profile atomically. It may replace an earlier profile, and nothing else."""
        check_replaceable(Path(path))
        atomic.write_file(Path(path), self.to_bytes())

    def __repr__(self) -> str:
        return f"Profile(labels={self.labels!r}, head={self.head!r})"


def check_replaceable(path: Path) -> None:
    """Refuse a path where something other than an earlier profile stands."""
    atomic.check_replaceable(path, "profile", profile_file.is_profile)
