"""Every way in which edge-case refuses to go on."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pydantic import ValidationError


class EdgeCaseError(Exception):
    """A refusal. Its message names the cause and, where there is one, the remedy."""


class InvalidInput(EdgeCaseError):
    """A photo, label, folder or option that cannot be used."""


class LimitExceeded(EdgeCaseError):
    """Input past one of the limits in `edge_case.runtime.limits`."""


class DamagedFile(EdgeCaseError):
    """A bundle, profile, library or checkpoint that is not as it was written."""


class UnsupportedVersion(EdgeCaseError):
    """A file from a later release."""


class ModelMismatch(EdgeCaseError):
    """A profile that was made by another model."""


class EngineUnavailable(EdgeCaseError):
    """An engine that the bundle does not hold or that this machine cannot run."""


class MissingExtra(EdgeCaseError):
    """A feature whose optional dependencies are not installed."""

    @classmethod
    def of(cls, feature: str, extra: str) -> Self:
        """The refusal of `feature`, with the command that installs `extra`."""
        return cls(
            f"{feature} needs the '{extra}' extra. "
            f'Install it from your clone of edge-case with: pip install ".[{extra}]"'
        )


class StorageError(EdgeCaseError):
    """The operating system refused a read or a write."""


@contextmanager
def storage_errors(action: str, path: Path | str) -> Iterator[None]:
    """Report an `OSError` as a refusal that names the file."""
    if not _can_be_a_path(path):
        raise InvalidInput(f"Cannot {action} {os.fspath(path)!r}: no file can have that name.")
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot {action} {path}: {error.strerror or error}.") from error
    except MemoryError as error:
        raise LimitExceeded(f"Cannot {action} {path}: too little memory is free.") from error
    except RuntimeError as error:
        # Python 3.11's `Path.resolve` reports a loop of links so.
        if not isinstance(cause := error.__context__, OSError) or cause.errno != errno.ELOOP:
            raise
        raise StorageError(f"Cannot {action} {path}: {cause.strerror}.") from error


def _can_be_a_path(path: Path | str) -> bool:
    try:
        return b"\0" not in os.fsencode(path)
    except UnicodeEncodeError:
        return False


def gist(error: Exception) -> str:
    """Another library's error on one line. Some run to pages."""
    first, _, _ = str(error).strip().partition("\n")
    return f"{type(error).__name__}: {first}"


def describe(error: ValidationError) -> str:
    """Pydantic's findings on one line, each with the key that it concerns."""
    findings: list[str] = []
    for finding in error.errors()[:5]:
        if findings and finding["type"] == "too_short":
            continue  # A list is also called too short once its wrong items are left out.
        key = ".".join(map(str, finding["loc"]))
        problem = "unknown key" if finding["type"] == "extra_forbidden" else finding["msg"]
        problem = problem.removeprefix("Value error, ")
        findings.append(f"{key}: {problem}" if key else problem)
    return "; ".join(findings)
