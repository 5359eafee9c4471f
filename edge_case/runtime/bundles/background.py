"""What empty rooms look like to a model. Most of a photo is the place, and not the thing."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from edge_case.runtime.bundles.manifest import Manifest
from edge_case.runtime.bundles.signature import Sizes
from edge_case.runtime.engines import Floats
from edge_case.runtime.errors import DamagedFile

FILE_NAME = "background.safetensors"


class Background(NamedTuple):
    """A model that was never shown rooms has no rows."""

    embeddings: Floats
    """(R, D): each is the mean of a cluster of rooms' embeddings at length 1."""

    @classmethod
    def read(cls, folder: Path, manifest: Manifest) -> Self:
        """That of the bundle in `folder`."""
        widths = {"embeddings": Sizes.of(manifest.graphs).embedding}
        tensors = {name: np.empty((0, width), np.float32) for name, width in widths.items()}
        if (file := manifest.background) is not None:
            try:
                tensors |= safetensors.numpy.load(file.read(folder))
            except (SafetensorError, KeyError, TypeError) as error:
                raise DamagedFile(f"{folder / file.path} is damaged: {error}.") from error
            for name, width in widths.items():
                if tensors[name].shape[1:] != (width,) or not np.isfinite(tensors[name]).all():
                    raise DamagedFile(f"The '{name}' of {folder / file.path} do not fit the model.")
        return cls(**{name: tensors[name] for name in widths})
