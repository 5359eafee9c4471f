"""Open what `eval` is to measure: a bundle, a checkpoint or a built-in model."""

import os
from pathlib import Path

import edge_case
from edge_case import Bundle, InvalidInput
from edge_case.cli import options
from edge_case.evaluation.baseline import frozen_bundle
from edge_case.runtime import limits
from edge_case.runtime.engines.quiet import quiet
from edge_case.runtime.photos.folders import is_folder


def open_model(
    name: str, engine: str | None, threads: int | None, precision: str | None
) -> tuple[Bundle, Bundle]:
    """The model and its frozen backbone. A folder is a bundle, even one with a built-in name."""
    if is_folder(Path(name)):
        bundle = edge_case.load(name, engine, threads, precision)
        return bundle, frozen_bundle(bundle)
    options.require_extra(
        f"'{name}' is not a bundle's folder. Evaluating a checkpoint or a built-in model", "export"
    )
    if threads is not None and not 1 <= threads <= limits.THREADS:
        raise InvalidInput(f"threads must be from 1 to {limits.THREADS}, not {threads}.")
    with quiet():
        import torch

        from edge_case.export.unexported import unexported
        from edge_case.model.frozen import frozen_backbone
        from edge_case.model.loading import BUILT_IN, load_model

        if name not in BUILT_IN and not os.path.lexists(name):
            raise InvalidInput(
                f"'{name}' is not a bundle, a checkpoint or a built-in model "
                f"({', '.join(BUILT_IN)}): there is no such file or folder."
            )
        if threads is not None:
            torch.set_num_threads(threads)
        model = load_model(name)
        return unexported(model), unexported(frozen_backbone(model))
