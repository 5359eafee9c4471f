"""The part of a bundle that goes into an app: its manifest, reference and one engine's files."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from edge_case.packaging.staging import staged_bundle
from edge_case.runtime.bundles.format import Format
from edge_case.runtime.bundles.manifest import FILE_NAME, Manifest, read_manifest
from edge_case.runtime.engines.availability import fitting
from edge_case.runtime.errors import InvalidInput, storage_errors

# Where the Kotlin SDK's `AssetBundle` looks.
_ASSET_NAME = "edge-case"


class Embedded(NamedTuple):
    """What was written, and where."""

    folder: Path
    formats: Sequence[Format]


def embed_for_android(
    bundle: Path, assets: Path, engine: str | None = None, precision: str | None = None
) -> Embedded:
    """Copy the first format that fits into an app's `assets`."""
    manifest = read_manifest(bundle)
    formats = fitting(bundle, manifest, engine, precision, "Android")[:1]
    return copy_formats(bundle, manifest, formats, assets / _ASSET_NAME)


def embed_for_ios(
    bundle: Path, folder: Path, engine: str | None = None, precision: str | None = None
) -> Embedded:
    """Copy an engine's formats to `folder`. Core ML is the one that an app has without asking."""
    manifest = read_manifest(bundle)
    formats = fitting(bundle, manifest, engine or "coreml", precision, "iOS")
    return copy_formats(bundle, manifest, formats, folder)


def copy_formats(
    bundle: Path, manifest: Manifest, formats: Sequence[Format], folder: Path
) -> Embedded:
    """Make `folder` a bundle with the same manifest, and only the checked files of `formats`."""
    _check_apart(bundle, folder)
    files = [manifest.reference, *manifest.needed_files]
    files += (file for held in formats for file in held.files)
    for file in files:
        file.verify(bundle)
    with staged_bundle(folder) as draft:
        for path in (FILE_NAME, *(file.path for file in files)):
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(bundle / path, draft / path)
    return Embedded(folder, formats)


def _check_apart(bundle: Path, folder: Path) -> None:
    # Paths are not compared as text, since a Mac's file system ignores their case.
    with storage_errors("write", folder):
        target = folder.resolve()
        if any(path.exists() and path.samefile(bundle) for path in (target, *target.parents)):
            raise InvalidInput(
                f"{folder} is the bundle itself, or is inside it. Choose another folder."
            )
