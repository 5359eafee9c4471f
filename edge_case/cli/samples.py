"""`edge-case samples`"""

from pathlib import Path
from typing import Annotated

from PIL import Image
from typer import Argument

from edge_case import pictures
from edge_case.cli import terminal
from edge_case.runtime.errors import InvalidInput, storage_errors

_SIZE = 256
_SCENE = {
    "blue square": (0.17, 0.3, 0.3),
    "red ball": (0.8, 0.28, 0.28),
    "white flower": (0.38, 0.72, 0.34),
    "yellow star": (0.76, 0.75, 0.32),
}


def samples(out: Annotated[Path, Argument(help="A new or empty folder.")]) -> None:
    """Generate pictures to try: OUT/teach to `adapt`, OUT/ask to `predict`, OUT/find to `find`."""
    files = {
        Path("ask", "something else.png"): pictures.stranger(_SIZE),
        Path("find", "desk.png"): pictures.scene(_SCENE, (640, 480), 3, clutter=40),
    }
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
