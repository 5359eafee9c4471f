"""`edge-case export`"""

import atexit
import gc
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from edge_case.cli import options, terminal
from edge_case.cli.inspect import print_bundle
from edge_case.cli.recipes import read_recipe
from edge_case.runtime.engines.quiet import quiet


def export(
    out: Annotated[Path, Option(help="The bundle's folder. An earlier bundle is replaced.")],
    model: Annotated[
        str, Argument(help="`base`, `lite`, `small`, or a checkpoint: ours or the CaSE authors'.")
    ] = "base",
    to: Annotated[
        str | None, Option(help="Some of executorch,coreml,onnx. By default all three.")
    ] = None,
    size: Annotated[int | None, Option(help="Pixels a side. By default the model's.")] = None,
    precision: Annotated[
        str | None,
        Option(
            help="Some of fp32,fp16,int8. By default fp16 for Core ML, and fp32 for the others."
        ),
    ] = None,
    data: Annotated[
        Path | None,
        Option(help="Folders of photos to calibrate and to check on. int8 needs them."),
    ] = None,
    episodes: Annotated[
        int | None, Option(help="For calibrating, and checking fp16 and int8. By default 12.")
    ] = None,
    fixed_ranges: Annotated[
        bool | None,
        Option(help="Keep a ReLU backbone in int8 throughout: faster, less exact. On by default."),
    ] = None,
    find: Annotated[
        bool | None, Option(help="Add the graph that finding things needs. On by default.")
    ] = None,
    ios: Annotated[
        int | None, Option(help="16, the default, or 18 for one package with shared weights.")
    ] = None,
    recipe: Annotated[
        Path | None, Option(help="A TOML file of these options. The command line overrides it.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Split a model into its graphs, write them as a bundle, and check every file."""
    options.require_extra("Exporting", "export")
    with terminal.progress_bar() as progress, quiet():
        from edge_case import export as exporter
        from edge_case.model import load_model

        settings = read_recipe(
            recipe,
            exporter.ExportRecipe(),
            to=_listed(to),
            size=size,
            precision=_listed(precision),
            data=data,
            episodes=episodes,
            fixed_ranges=fixed_ranges,
            find=find,
            ios=ios,
        )
        manifest = exporter.export(
            load_model(model), out, settings, side_by_side=True, progress=progress
        )
    atexit.register(gc.freeze)  # Python would spend seconds on collecting the exporters' objects.
    if as_json:
        terminal.print_json(manifest.model_dump(mode="json"))
    else:
        print_bundle(manifest, out)
        terminal.print_line()
        terminal.print_line(f"Wrote {out}")


def _listed(names: str | None) -> list[str] | None:
    return None if names is None else [name.strip() for name in names.split(",")]
