"""The upright frames of a video file or an animated image, one at a time."""

import importlib.util
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageSequence

from edge_case.runtime import limits
from edge_case.runtime.errors import InvalidInput, MissingExtra
from edge_case.runtime.photos import decoding
from edge_case.runtime.photos.code_points import CodePoints
from edge_case.runtime.photos.photo import Picture

if TYPE_CHECKING:
    import av.filter

# Not MPO or TIFF, whose further pictures are depth maps, previews and pages.
_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")
# Named, because some of FFmpeg's other readers follow a file's links to other files and hosts.
_CONTAINERS = "mov,matroska,avi,mpegts"
# It costs time by the pixel, so it also scales down, to twice the size that a library keeps.
_TONE_MAPPING = (
    "w=min(iw,1280):h=min(ih,1280):force_original_aspect_ratio=decrease:"
    "out_primaries=bt709:out_transfer=iec61966-2-1:intent=relative_colorimetric"
)


def is_animated(picture: object) -> bool:
    """Whether `picture` is an animated image's file, or one that is open at its first frame."""
    try:
        if isinstance(picture, Path):
            with decoding.open_image(picture) as image:
                return is_animated(image)
        is_unread = (
            isinstance(picture, Image.Image) and picture.format in _ANIMATED and not picture.tell()
        )
        return is_unread and getattr(picture, "is_animated", False)
    except Exception:  # Reading it as a photo will say what is wrong, if anything is.
        return False


def animation_frames(animation: Path | Image.Image) -> Iterator[Image.Image]:
    """Each is overwritten by the next."""
    if isinstance(animation, Path):
        with decoding.errors(str(animation)), decoding.open_image(animation) as image:
            for frame in ImageSequence.Iterator(image):
                limits.enforce(str(animation), frame.width * frame.height, "pixels", limits.PIXELS)
                frame.load()
                yield frame
    else:
        with decoding.errors("A PIL image"):
            yield from ImageSequence.Iterator(animation)
            animation.seek(0)


def video_frames(path: Path) -> Iterator[Picture]:
    """In sRGB, and turned and mirrored as a player shows them."""
    if importlib.util.find_spec("av") is None:
        raise MissingExtra.of(f"The video {path}", "video")
    import av

    try:
        with av.open(path.absolute(), options={"format_whitelist": _CONTAINERS}) as container:
            if not container.streams.video:
                raise InvalidInput(f"{path} has no pictures in it.")
            stream, tone_mapper = container.streams.video[0], None
            for frame in container.decode(stream):
                limits.enforce(str(path), frame.width * frame.height, "pixels", limits.PIXELS)
                matrix = frame.side_data.get("DISPLAYMATRIX")
                if _space_of(frame).is_hdr:
                    tone_mapper = tone_mapper or _tone_mapper(frame)
                    tone_mapper.vpush(frame)
                    frame = tone_mapper.vpull()
                width = round(frame.width * (stream.sample_aspect_ratio or 1))
                image = Image.fromarray(frame.reformat(width, frame.height, "rgb24").to_ndarray())
                image = _space_of(frame).to_srgb(image)
                yield image if matrix is None else _displayed(image, bytes(matrix))
    except av.FFmpegError as error:
        raise InvalidInput(f"{path} cannot be read as a video: {error.strerror}.") from error


def _space_of(frame: "av.VideoFrame") -> CodePoints:
    return CodePoints(frame.color_primaries, frame.color_trc)


def _tone_mapper(first: "av.VideoFrame") -> "av.filter.Graph":
    """Turns HDR frames like `first` into sRGB. Many phones film in HDR by default."""
    import av.filter

    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_buffer(
            width=first.width, height=first.height, format=first.format, time_base=first.time_base
        ),
        graph.add("scale", _TONE_MAPPING),
        graph.add("format", "rgb24"),
        graph.add("buffersink"),
    ).configure()
    return graph


def _displayed(image: Image.Image, matrix: bytes) -> Image.Image:
    """FFmpeg's display matrix takes (x, y) to (ax + cy, bx + dy)."""
    a, b, _, c, d, *_ = memoryview(matrix).cast("i")
    if abs(b) > abs(a):
        image, a, d = image.transpose(Image.Transpose.TRANSPOSE), c, b
    if a < 0:
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM) if d < 0 else image
