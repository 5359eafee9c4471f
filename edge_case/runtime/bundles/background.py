"""What empty rooms look like to a model. Most of a photo is the place, and not the thing."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from edge_case.runtime.bundles.manifest import Manifest
from edge_case.runtime.bundles.signature import CellSizes, Sizes
from edge_case.runtime.engines import Floats
from edge_case.runtime.errors import DamagedFile
from edge_case.runtime.storage import tensor_file

FILE_NAME = "background.safetensors"


class Background(NamedTuple):
    """A model that was never shown rooms has no rows."""

    embeddings: Floats
    """(R, D): each is the mean of a cluster of rooms' embeddings at length 1."""
    cells: Floats
    """(R', C): the same of their cells, and then at length 1 again."""

    @classmethod
    def read(cls, folder: Path, manifest: Manifest) -> Self:
        """That of the bundle in `folder`. Its cells are passed over if the bundle has none."""
        width, sizes = Sizes.of(manifest.graphs).embedding, CellSizes.of(manifest.graphs)
        no_cells = np.empty((0, sizes.channels if sizes else 0), np.float32)
        if (file := manifest.background) is None:
            return cls(np.empty((0, width), np.float32), no_cells)
        path = folder / file.path
        tensors = tensor_file.decode(file.read(folder), path, only=cls._fields)

        def checked(name: str, width: int) -> Floats:
            rows = tensors.get(name)
            if rows is None or rows.dtype != np.float32 or rows.shape[1:] != (width,):
                raise DamagedFile(f"{path} is damaged: it lacks float32 '{name}' of width {width}.")
            return rows

        cells = checked("cells", sizes.channels) if sizes and "cells" in tensors else no_cells
        return cls(checked("embeddings", width), cells)
