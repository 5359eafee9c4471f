"""The part of a bundle that goes onto an Android phone."""

import shutil
from pathlib import Path

from edge_case.runtime.bundles.manifest import FILE_NAME, EngineName, Format, Manifest
from edge_case.runtime.errors import EngineUnavailable, storage_errors

_ENGINES: tuple[EngineName, ...] = ("executorch", "onnx")


def formats_for_android(
    manifest: Manifest, engine: str | None, precision: str | None
) -> list[Format]:
    """The first format that fits of each engine that Android has. There is at least one."""
    fitting = [
        held
        for held in manifest.formats
        if engine in (None, held.engine) and precision in (None, held.precision)
    ]
    firsts = {held.engine: held for held in reversed(fitting)}
    if chosen := [firsts[name] for name in _ENGINES if name in firsts]:
        return chosen
    wanted = " ".join(filter(None, (engine, precision, "model")))
    holds = ", ".join(f"{held.engine} {held.precision}" for held in manifest.formats)
    raise EngineUnavailable(
        f"The bundle has no {wanted} for Android, which runs {' and '.join(_ENGINES)}. "
        f"It holds: {holds}."
    )


def copy_format(bundle: Path, manifest: Manifest, held: Format, target: Path) -> None:
    """Make `target` a bundle with the same manifest, and only the checked files of `held`."""
    files = [file.verify(bundle) for file in (manifest.reference, *held.files)]
    for source in (bundle / FILE_NAME, *files):
        copy = target / source.relative_to(bundle)
        with storage_errors("write", copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
