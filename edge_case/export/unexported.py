"""A model as a `Bundle` that PyTorch runs, to measure it without exporting it first."""

import numpy as np

from edge_case.export.exporter import describe
from edge_case.export.split import cell_sizes, split
from edge_case.model.model import Model
from edge_case.runtime.bundles.background import Background
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.bundles.format import Format
from edge_case.runtime.bundles.manifest import Manifest, Preprocessing


def unexported(model: Model) -> Bundle:
    """It gives the answers of the model's fp32 export."""
    cells = cell_sizes(model)
    graphs = split(model, cells=cells)
    # There are no files, so the records are built without the keys that describe files.
    manifest = Manifest.model_construct(
        model=describe(model),
        preprocessing=Preprocessing(size=model.config.size),
        graphs=graphs.signatures,
        defaults=model.config.defaults,
        formats=(),
    )
    held = Format.model_construct(engine="pytorch", precision="fp32")
    widths = {"embeddings": model.backbone.embedding_size, "cells": cells.channels if cells else 0}
    rows = {name: np.empty((0, width), np.float32) for name, width in widths.items()}
    rows |= {name: tensor.numpy() for name, tensor in model.background.items() if name in widths}
    return Bundle(manifest, held, graphs, Background(**rows))
