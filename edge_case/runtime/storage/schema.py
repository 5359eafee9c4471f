"""What our stored documents have in common: a schema, a version and a checksum."""

import codecs
import hashlib
import json
import re
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from edge_case.runtime import limits
from edge_case.runtime.errors import (
    DamagedFile,
    InvalidInput,
    UnsupportedVersion,
    describe,
    storage_errors,
)

Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]

UNSEALED = "0" * 64
"""What stands in place of a file's checksum while the checksum is computed."""

_STRING_OR_NOT_WHITESPACE = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[^ \t\r\n"]+|"')


class Record(BaseModel):
    """An immutable record that refuses unknown keys and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def changed(self, **values: object) -> Self:
        """A copy with other values, which are checked as a user's options."""
        try:
            given = {key: getattr(self, key) for key in self.model_fields_set}
            return self.model_validate(given | values)
        except ValidationError as error:
            raise InvalidInput(f"{describe(error)}.") from error


class Sealed(Record):
    """A record that is the root of a file. The checksum is its first key."""

    checksum: Sha256 = UNSEALED
    format: str
    format_version: int


class Extensible(Sealed):
    """The root of a file that later releases may add to. Unknown keys are passed over."""

    requires: tuple[str, ...] = ()
    """The features without which the file would be misread. This release knows none."""

    @classmethod
    def drop_unknown(cls, document: dict[str, Any]) -> None:
        """Take what is unknown, and more than a key, out of JSON that is yet to be checked."""


S = TypeVar("S", bound=Sealed)


def parse(text: str | bytes, schema: type[S], *, kind: str, version: int, source: Path) -> S:
    """Read a JSON document whose `format` is `edge-case-<kind>`.

    The version and `requires` are looked at before the schema, so that a file from a later release
    is reported as that, and not as damage.
    """
    try:
        document: Any = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DamagedFile(f"{source} is damaged: its JSON is not valid ({error}).") from error
    if not isinstance(document, dict) or document.get("format") != f"edge-case-{kind}":
        raise DamagedFile(f"{source} is damaged, or is not part of an edge-case {kind}.")
    found = document.get("format_version")
    if isinstance(found, int) and found > version:
        raise UnsupportedVersion(
            f"{source} has {kind} format version {found}, and this release reads up to "
            f"version {version}. Upgrade edge-case."
        )
    if issubclass(schema, Extensible):
        _check_requirements(document.get("requires"), source)
        schema.drop_unknown(document)
    try:
        # Strict validation takes a list for a tuple only in JSON.
        return schema.model_validate_json(
            json.dumps(document),
            strict=True,
            extra="ignore" if issubclass(schema, Extensible) else "forbid",
        )
    except ValidationError as error:
        raise DamagedFile(f"{source} is damaged: {describe(error)}.") from error


def read_bytes(path: Path, limit: int) -> bytes:
    """A file of at most `limit` bytes."""
    with storage_errors("read", path):
        limits.enforce(path, path.stat().st_size, "bytes", limit)
        return path.read_bytes()


def decode_json(data: bytes, schema: type[S], *, kind: str, version: int, source: Path) -> S:
    """The record that `encode_json` wrote."""
    data = data.removeprefix(codecs.BOM_UTF8)
    record = parse(data, schema, kind=kind, version=version, source=source)
    check_seal(without_whitespace(data, record.format_version), record.checksum, source)
    return record


def encode_json(record: Sealed, *, has_floats: bool = True) -> bytes:
    """`record` as JSON. The checksum leaves out whitespace, which git and editors change.

    Floats are spelt as `json` does, so that it can indent the file again. Without them is faster.
    """
    unsealed = record.model_copy(update={"checksum": UNSEALED})
    text = unsealed.model_dump_json(indent=2, ensure_ascii=True)
    data = (json.dumps(json.loads(text), indent=2) if has_floats else text).encode() + b"\n"
    return seal(data, without_whitespace(data, record.format_version))


def without_whitespace(data: bytes, version: int) -> bytes:
    """What the checksum of a JSON file covers. Version 1 leaves out the spaces in strings too."""
    if version == 1:
        return data.translate(None, b" \t\r\n")
    return b"".join(_STRING_OR_NOT_WHITESPACE.findall(data))


def seal(data: bytes, covered: bytes | None = None) -> bytes:
    """Replace the first `UNSEALED` checksum in `data` by the SHA-256 of `covered`, or of `data`."""
    checksum = hashlib.sha256(data if covered is None else covered).hexdigest()
    return data.replace(UNSEALED.encode(), checksum.encode(), 1)


def check_seal(covered: bytes, checksum: str, source: Path) -> None:
    """Refuse bytes that have changed since `seal` wrote `checksum` into them."""
    unsealed = covered.replace(checksum.encode(), UNSEALED.encode(), 1)
    if hashlib.sha256(unsealed).hexdigest() != checksum:
        raise DamagedFile(f"{source} was damaged or edited: its checksum does not match.")


def _check_requirements(requires: object, source: Path) -> None:
    match requires:
        case [str(), *_]:
            raise UnsupportedVersion(
                f"{source} requires {', '.join(map(repr, requires))}, which this release does "
                "not have. Upgrade edge-case."
            )
