"""Arguments and options that several commands share."""

import importlib.util
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from edge_case.runtime.errors import MissingExtra
from edge_case.runtime.heads import FIT

BundleFolder = Annotated[Path, Argument(metavar="BUNDLE", help="A folder that `export` wrote.")]
Data = Annotated[
    Path, Argument(help="A folder of class folders, or a folder with one of those for each domain.")
]
Taught = Annotated[
    Path,
    Argument(metavar="PROFILE_OR_LIBRARY", help="A profile's file, or a library's folder."),
]
Images = Annotated[
    list[Path], Argument(metavar="IMAGE...", readable=False, help="Photos, or folders of them.")
]
Engine = Annotated[
    str | None,
    Option(help="executorch, onnx or coreml. By default the first that can run the bundle here."),
]
Precision = Annotated[
    str | None, Option(help="fp32, fp16 or int8. By default the bundle's first for the engine.")
]
Threads = Annotated[int | None, Option(help="Threads for the engine. By default it chooses.")]
Head = Annotated[str | None, Option(help=f"One of {', '.join(FIT)}. By default the model's.")]
Passes = Annotated[
    int | None, Option(help="Passes over all photos. By default the gammas come from a sample.")
]
Strength = Annotated[
    float | None, Option(help="From 0, the frozen backbone, to 1. By default the model's.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]

_EXTRAS = {
    "export": ("torch", "timm", "executorch", "coremltools", "onnxscript"),
    "plot": ("matplotlib",),
}


def require_extra(feature: str, extra: str) -> None:
    """Refuse, with the command that installs it, if an extra is missing."""
    if not all(importlib.util.find_spec(package) for package in _EXTRAS[extra]):
        raise MissingExtra.of(feature, extra)
