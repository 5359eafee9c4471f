"""What empty rooms look like to a model. Most of a photo is the place, and not the thing."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from edge_case.runtime.bundles.manifest import Manifest
from edge_case.runtime.bundles.signature import Sizes
from edge_case.runtime.engines import Floats
from edge_case.runtime.errors import DamagedFile
from edge_case.runtime.storage import tensor_file

FILE_NAME = "background.safetensors"


class Background(NamedTuple):
    """A model that was never shown rooms has no rows."""

    embeddings: Floats
    """(R, D): each is the mean of a cluster of rooms' embeddings at length 1."""

    @classmethod
    def read(cls, folder: Path, manifest: Manifest) -> Self:
        """That of the bundle in `folder`."""
        width = Sizes.of(manifest.graphs).embedding
        if (file := manifest.background) is None:
            return cls(np.empty((0, width), np.float32))
        path = folder / file.path
        rooms = tensor_file.decode(file.read(folder), path, only=cls._fields).get("embeddings")
        if rooms is None or rooms.dtype != np.float32 or rooms.shape[1:] != (width,):
            raise DamagedFile(
                f"{path} is damaged: it has no float32 'embeddings' of width {width}."
            )
        return cls(rooms)
