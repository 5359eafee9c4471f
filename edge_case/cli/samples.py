"""`edge-case samples`"""

from pathlib import Path
from typing import Annotated

from PIL import Image
from typer import Argument

from edge_case import pictures
from edge_case.cli import terminal
from edge_case.runtime.errors import InvalidInput, storage_errors

_SIZE = 256


def samples(out: Annotated[Path, Argument(help="A new or empty folder.")]) -> None:
    """Generate pictures to try things on: OUT/teach for `adapt`, and OUT/ask for `predict`."""
    files = {Path("ask", "something else.png"): pictures.stranger(_SIZE)}
    for label, (query, *context) in pictures.generate(6, _SIZE).items():
        files[Path("ask", f"{label}.png")] = query
        files |= {Path("teach", label, f"{n}.png"): pixels for n, pixels in enumerate(context, 1)}
    with storage_errors("write", out):
        if out.exists() and any(out.iterdir()):
            raise InvalidInput(f"{out} is not empty, so it was left alone. Choose a new folder.")
        for name, pixels in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(out / name)
    terminal.print_line(f"Wrote {len(files)} pictures to {out}")
