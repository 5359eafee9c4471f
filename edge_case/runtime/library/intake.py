"""Which photos a library keeps of what it is given: all photos, and a few views of each clip."""

import os
from collections.abc import Iterable, Iterator, Sized
from itertools import chain
from pathlib import Path

from PIL import Image

from edge_case.runtime.adaptation.context import ClassPhotos, each_photo
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.library.photo_file import frame_of
from edge_case.runtime.photos import folders, kinds, video
from edge_case.runtime.photos.choice import MOST_KEPT, Choice
from edge_case.runtime.photos.photo import Photo, Region, box_of, with_box


class Intake:
    """Iterate over it once, and be done with each photo before the next."""

    def __init__(self, label: str, given: ClassPhotos) -> None:
        self._label = label
        self._given = given
        self.seen = 0
        """The photos and frames that were read so far."""

    def __iter__(self) -> Iterator[Photo]:
        return each_photo(self._label, self._kept(_as_path(self._given)))

    def _kept(self, given: ClassPhotos) -> Iterator[Photo]:
        if isinstance(given, Path) and folders.is_folder(given):
            yield from self._each(folders.read_videos_alone(given) or folders.read_photos(given))
        elif isinstance(given, Path | Image.Image) and video.is_animated(given):
            yield from self._chosen(video.animation_frames(given))
        elif isinstance(given, Iterable) and not isinstance(given, Sized):
            yield from self._streamed(iter(given))
        else:
            yield from self._each(each_photo(self._label, given))

    def _streamed(self, photos: Iterator[Photo]) -> Iterator[Photo]:
        """It is a clip if it begins with more frames than a clip keeps, and no file among them."""
        first: list[Photo] = []
        for photo in photos:
            if _is_file(photo):
                return self._each(chain(first, [photo], photos))
            # A copy, since a camera may overwrite a frame with the next.
            first.append(with_box(frame_of(photo), box_of(photo)))
            if len(first) > MOST_KEPT:
                return self._chosen(chain(first, photos))
        return self._each(first)

    def _each(self, photos: Iterable[Photo]) -> Iterator[Photo]:
        for photo in photos:
            if isinstance(path := _as_path(photo), Path) and kinds.is_video(path):
                yield from self._chosen(video.video_frames(path))
            else:
                self.seen += 1
                yield photo

    def _chosen(self, frames: Iterable[Photo]) -> Iterator[Photo]:
        choice = Choice()
        for frame in frames:
            choice.offer(frame_of(frame), box_of(frame))
        if choice.seen == 0:
            raise InvalidInput(f"A video of {self._label!r} has no frames.")
        self.seen += choice.seen
        return (with_box(one.frame, one.box) for one in choice.chosen())


def _as_path(given: ClassPhotos) -> ClassPhotos:
    return Path(given) if isinstance(given, str | os.PathLike) else given


def _is_file(photo: Photo) -> bool:
    picture = photo.photo if isinstance(photo, Region) else photo
    if isinstance(picture, Image.Image) and getattr(picture, "filename", None):
        # Every frame of an animation has its file's name.
        return picture.tell() == 0 and not video.is_animated(picture)
    return isinstance(picture, str | os.PathLike)
