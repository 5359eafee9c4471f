"""`edge-case embed`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from edge_case.cli import options, terminal
from edge_case.packaging.embedding import embed_for_android, embed_for_ios
from edge_case.runtime.errors import InvalidInput


def embed(
    bundle: options.BundleFolder,
    android: Annotated[
        Path | None,
        Option(metavar="DEST", help="The app's assets folder. The copy goes into DEST/edge-case."),
    ] = None,
    ios: Annotated[
        Path | None, Option(metavar="DEST", help="The copy's folder, to add to the Xcode project.")
    ] = None,
    engine: Annotated[
        str | None,
        Option(help="executorch or onnx for Android, and coreml or executorch for iOS."),
    ] = None,
    precision: Annotated[
        str | None, Option(help="By default the engine's first for Android, and all for iOS.")
    ] = None,
) -> None:
    """Put one engine's part of a bundle into an app, in place of an earlier copy."""
    if android is not None and ios is None:
        folder, formats = embed_for_android(bundle, android, engine, precision)
    elif ios is not None and android is None:
        folder, formats = embed_for_ios(bundle, ios, engine, precision)
    else:
        raise InvalidInput("Give one of --android DEST and --ios DEST.")
    names = ", ".join(f"{held.engine} {held.precision}" for held in formats)
    size = sum(file.bytes for held in formats for file in held.files)
    terminal.print_line(f"Wrote {folder}: {names}, {size / 1e6:.1f} MB")
