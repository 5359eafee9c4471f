"""Find the model that a name or a path stands for."""

import os
from importlib import resources
from pathlib import Path

from edge_case.model import checkpoint, upstream
from edge_case.model.model import Model
from edge_case.runtime.errors import InvalidInput, storage_errors

BUILT_IN = ("base", "lite", "small")


def load_model(source: str | os.PathLike[str] = "base") -> Model:
    """A built-in model by its name, one of our checkpoints, or one of the CaSE authors'."""
    if source in BUILT_IN:
        packaged = resources.files("edge_case.model") / "weights" / f"{source}.safetensors"
        with resources.as_file(packaged) as path:
            return checkpoint.load_checkpoint(path)
    path = Path(source)
    with storage_errors("read", path):
        if not path.is_file():
            raise InvalidInput(
                f"'{path}' is neither a checkpoint file nor a built-in model "
                f"({', '.join(BUILT_IN)})."
            )
        is_ours = checkpoint.is_checkpoint(path)
    return checkpoint.load_checkpoint(path) if is_ours else upstream.import_checkpoint(path)
