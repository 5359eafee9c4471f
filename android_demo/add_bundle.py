"""Put a bundle into an app's assets, with the model files of one engine only."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from edge_case.benchmark.android_bundle import copy_format, formats_for_android
from edge_case.packaging.staging import staged_bundle
from edge_case.runtime.bundles.manifest import Precision, read_manifest
from edge_case.runtime.errors import EdgeCaseError

DEMO_ASSETS = Path(__file__).parent / "app/src/main/assets"


def main(
    bundle: Annotated[Path, typer.Argument(help="The folder that `edge-case export` wrote.")],
    assets: Annotated[Path, typer.Option(help="The app's assets folder.")] = DEMO_ASSETS,
    engine: Literal["executorch", "onnx"] | None = None,
    precision: Precision | None = None,
) -> None:
    """Copy BUNDLE to ASSETS/edge-case, in its first format that Android runs unless asked."""
    target = assets / "edge-case"
    try:
        manifest = read_manifest(bundle)
        held = formats_for_android(manifest, engine, precision)[0]
        with staged_bundle(target) as folder:
            copy_format(bundle, manifest, held, folder)
    except EdgeCaseError as error:
        raise SystemExit(str(error)) from error
    typer.echo(f"{target} now holds the {held.engine} {held.precision} model.")


if __name__ == "__main__":
    typer.run(main)
