"""A safetensors file that carries one JSON record and a checksum: a profile or a checkpoint."""

import json
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from edge_case.runtime import limits
from edge_case.runtime.errors import DamagedFile, storage_errors
from edge_case.runtime.storage import schema
from edge_case.runtime.storage.schema import S, Sealed

_KEY = "edge_case"
_LARGEST_HEADER = 100_000_000  # safetensors' own limit
_TYPES = {
    "BOOL": "?",
    "U8": "u1",
    "I8": "i1",
    "I16": "<i2",
    "I32": "<i4",
    "I64": "<i8",
    "F16": "<f2",
    "F32": "<f4",
    "F64": "<f8",
}


def encode(record: Sealed, tensors: Mapping[str, NDArray[Any]]) -> bytes:
    """The bytes of a file that holds `record` and `tensors`."""
    unsealed = record.model_copy(update={"checksum": schema.UNSEALED})
    # safetensors 0.8 scrambles arrays that are not contiguous.
    contiguous = {name: np.asarray(array, order="C") for name, array in tensors.items()}
    return schema.seal(safetensors.numpy.save(contiguous, {_KEY: unsealed.model_dump_json()}))


def read(
    path: Path,
    record: type[S],
    *,
    kind: str,
    version: int,
    limit: int,
    only: Container[str] | None = None,
) -> tuple[S, dict[str, NDArray[Any]]]:
    """The record and the read-only tensors of a file of at most `limit` bytes.

    Given `only`, the tensors of other names are passed over, whatever they hold.
    """
    with storage_errors(f"read the {kind}", path):
        limits.enforce(path, path.stat().st_size, "bytes", limit)
        text = _record_text(path)
        if text is None:
            raise DamagedFile(f"{path} is truncated or damaged, or is not an edge-case {kind}.")
        parsed = schema.parse(text, record, kind=kind, version=version, source=path)
        data = path.read_bytes()
    schema.check_seal(data, parsed.checksum, path)
    return parsed, decode(data, path, only)


def decode(data: bytes, path: Path, only: Container[str] | None) -> dict[str, NDArray[Any]]:
    """The finite, read-only tensors in `data`, which is any safetensors file from `path`."""
    try:
        tensors = {
            name: np.frombuffer(stored["data"], _TYPES[stored["dtype"]]).reshape(stored["shape"])
            for name, stored in safetensors.deserialize(data)
            if only is None or name in only
        }
    except KeyError as error:
        raise DamagedFile(f"{path} is damaged: a tensor has the type {error}.") from error
    except SafetensorError as error:
        raise DamagedFile(f"{path} is damaged: {error}.") from error
    for name, tensor in tensors.items():
        if not np.isfinite(tensor).all():
            raise DamagedFile(f"{path} is damaged: '{name}' holds values that are not finite.")
        tensor.flags.writeable = False
    return tensors


def holds(path: Path, kind: str) -> bool:
    """Whether `path` is a file of ours of this kind, whole or not."""
    return path.is_file() and f'"edge-case-{kind}"' in (_record_text(path) or "")


def _record_text(path: Path) -> str | None:
    """The record in the header. `safe_open` would not give it from a truncated file."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        if length > _LARGEST_HEADER:
            return None
        try:
            return str(json.loads(file.read(length))["__metadata__"][_KEY])
        except (ValueError, KeyError, TypeError, RecursionError):
            return None
