"""A library's `library.json`. `docs/formats.md` describes it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self, TypeAlias

from pydantic import Field, StringConstraints, field_validator, model_validator

from edge_case.runtime import limits
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.labels import in_order
from edge_case.runtime.photos.box import Box
from edge_case.runtime.storage import schema
from edge_case.runtime.storage.schema import Extensible, Record, Sha256

FORMAT_VERSION = 2
PHOTO_NAME = r"[0-9a-f]{64}\.(?:ppm|jpg)"
STAMP_BYTES = 128
"""How much of an index's start tells it from any other. The checksum is in there."""


class StoredPhoto(Record):
    """A photo of an object. Its file is named by the hash of its bytes."""

    file: Annotated[str, StringConstraints(pattern=f"^{PHOTO_NAME}$")]
    box: Box | None = Field(default=None, exclude_if=lambda box: box is None)
    """Where the user marked the object, if they did."""
    set_aside: bool = Field(default=False, exclude_if=lambda set_aside: not set_aside)
    """Whether it was missing or damaged, and is left out until it is whole again."""

    @field_validator("box", mode="before")
    @classmethod
    def _box_is_valid(cls, stored: object) -> Box | None:
        try:
            return None if stored is None else Box.checked(stored)
        except InvalidInput as error:
            raise ValueError(error) from error

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, stored: object) -> object:
        return {"file": f"{stored}.ppm"} if isinstance(stored, str) else stored


Objects: TypeAlias = Mapping[str, Sequence[StoredPhoto]]
"""The photos of each label, in the order added."""
IGNORED = ""
"""Where `Objects` has the ignored photos, if any. No label is blank."""


class _Object(Record):
    label: str
    photos: tuple[StoredPhoto, ...] = Field(min_length=1)


class _Document(Extensible):
    format: Literal["edge-case-library"] = "edge-case-library"
    format_version: Literal[1, 2] = 2
    objects: tuple[_Object, ...] = ()
    ignored: tuple[StoredPhoto, ...] = Field(default=(), exclude_if=lambda photos: not photos)
    profile: Sha256 | None = None

    @model_validator(mode="after")
    def _labels_are_valid(self) -> Self:
        try:
            in_order([one.label for one in self.objects])
        except InvalidInput as error:
            raise ValueError(error) from error
        return self


class Index(NamedTuple):
    """What a library holds."""

    objects: Objects
    profile: str | None = None
    """The name of the profile's file."""
    version: int = FORMAT_VERSION
    stamp: bytes = b""
    """The first `STAMP_BYTES` of the file that this was read from."""

    @property
    def files(self) -> set[str]:
        """The names of the photos and the profile."""
        photos = {photo.file for photos in self.objects.values() for photo in photos}
        return photos if self.profile is None else photos | {self.profile}


def encode(index: Index) -> bytes:
    """The file's bytes."""
    objects = tuple(
        _Object(label=label, photos=tuple(index.objects[label]))
        for label in in_order(taught(index.objects))
    )
    profile = None if index.profile is None else Path(index.profile).stem
    ignored = tuple(index.objects.get(IGNORED, ()))
    document = _Document(objects=objects, ignored=ignored, profile=profile)
    return schema.encode_json(document, has_floats=False)


def read(path: Path) -> Index:
    """The checked index in `path`."""
    data = schema.read_bytes(path, limits.INDEX_BYTES)
    stored = schema.decode_json(
        data, _Document, kind="library", version=FORMAT_VERSION, source=path
    )
    objects = {one.label: list(one.photos) for one in stored.objects}
    return Index(
        objects | {IGNORED: list(stored.ignored)} if stored.ignored else objects,
        None if stored.profile is None else f"{stored.profile}.profile",
        stored.format_version,
        data[:STAMP_BYTES],
    )


def taught(objects: Objects) -> Objects:
    """Without the ignored photos."""
    return {label: photos for label, photos in objects.items() if label != IGNORED}


def visible(objects: Objects) -> Objects:
    """Without the photos that are set aside, and the objects that have no others."""
    shown = {label: [one for one in objects[label] if not one.set_aside] for label in objects}
    return {label: photos for label, photos in shown.items() if photos}
