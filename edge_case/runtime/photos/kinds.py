"""Tell photos from the other files that people keep beside them."""

import enum
import re
from pathlib import Path

from PIL import ExifTags, TiffImagePlugin

# These include formats that we cannot decode, so that such a photo is an error and never a gap.
_PHOTO_NAME = re.compile(
    r"""\.(jpe?g|jpe|jfif?|jif|pjpe?g|mpo|a?png|webp|avifs?|hei[cf]s?|hif|tiff?|bmp|dib|gif|p[bgnp]m
          |jxl|jxr|jp2|j2k|jpx|bpg|exr|qoi|tga|pcx)$""",
    re.VERBOSE | re.IGNORECASE,
)
_HEIF_START = re.compile(rb".{4}ftyp(hei[cxms]|hev[cx]|mif1|msf1)", re.DOTALL)
_TIFF_START = re.compile(rb"II[*+]\0|MM\0[*+]")
_OTHER_PHOTO_START = re.compile(
    rb"""\xff\xd8\xff | \x89PNG | RIFF.{4}WEBP | .{4}ftypavi[fs] | GIF8[79]a
       | BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0{3}
       | P[1-6]\s+(\#[^\n]*\n\s*)*\d+\s+\d+\s
       | \xff\x0a | \0{3}\x0c(JXL|jP\ )                    # JPEG XL and JPEG 2000""",
    re.VERBOSE | re.DOTALL,
)
_START_BYTES = 256
_RAW_NAME = re.compile(
    r"""\.(3fr|ari|arq|arw|cr2|cr3|crw|dcr|dng|erf|fff|gpr|iiq|k25|kdc|mef|mos|mrw|nef|nrw|orf|ori
          |pef|raf|raw|rw2|rwl|sr2|srf|srw|x3f)$""",
    re.VERBOSE | re.IGNORECASE,
)
_VIDEO_NAME = re.compile(r"\.(mp4|m4v|mov|qt|3gp|3g2|mkv|webm|avi|mts|m2ts)$", re.IGNORECASE)
_VIDEO_START = re.compile(rb".{4}ftyp(?!M4[ABP] )|\x1a\x45\xdf\xa3|RIFF.{4}AVI ", re.DOTALL)
_THUMBNAIL_NAME = re.compile(r"\.(thm|thumb|tec|cot|cop)$", re.IGNORECASE)


class Kind(enum.Enum):
    """What a file is. A photo may yet turn out to be damaged."""

    PHOTO = enum.auto()
    RAW = enum.auto()
    OTHER = enum.auto()


def kind_of(path: Path) -> Kind:
    """A photo is whatever is named as one or starts as one, but for raw files and thumbnails."""
    if is_named_as_photo(path):
        return Kind.PHOTO
    if _THUMBNAIL_NAME.search(path.name):
        return Kind.OTHER
    try:
        start = b"" if path.exists() and not path.is_file() else _start(path)
    except OSError:
        if not path.suffix:  # Nothing tells, as with a link to a drive that is not mounted.
            return Kind.PHOTO
        start = b""
    if _HEIF_START.match(start) or _OTHER_PHOTO_START.match(start):
        return Kind.PHOTO
    if is_raw(path):
        return Kind.RAW
    return Kind.PHOTO if _TIFF_START.match(start) else Kind.OTHER


def is_named_as_photo(path: Path) -> bool:
    """Whether the extension is that of a photo."""
    return bool(_PHOTO_NAME.search(path.name))


def is_video(path: Path) -> bool:
    """Whether a file is named as a video or starts as one, and does not start as a photo."""
    try:
        start = _start(path) if path.is_file() else b""
    except (OSError, ValueError):  # Reading it as a photo will say what is wrong.
        return False
    if not start or _HEIF_START.match(start) or _OTHER_PHOTO_START.match(start) or is_raw(path):
        return False
    return bool(_VIDEO_NAME.search(path.name) or _VIDEO_START.match(start))


def is_heif(path: Path) -> bool:
    """Whether a file starts as a HEIC photo does."""
    return bool(_HEIF_START.match(_start(path)))


def is_raw(path: Path) -> bool:
    """Whether a file is a camera's raw data. Most are TIFFs whose first page is a preview."""
    if _RAW_NAME.search(path.name):
        return True
    try:
        if not (path.is_file() and _TIFF_START.match(start := _start(path))):
            return False
        with TiffImagePlugin.TiffImageFile(path) as tiff:
            is_preview = tiff.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & 1
            is_dng = ExifTags.Base.DNGVersion in tiff.tag_v2
    except Exception:  # Decoding it will say what is wrong with it.
        return False
    return bool(is_preview or is_dng or start[8:11] == b"CR\2")


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_START_BYTES)
