"""The last step in making `base`: python -m benchmarks.pruning TRAINED OUT

A gamma costs a pass over its site's maps, and the first sites' are the largest. Dropping those four
changes accuracy on `val` by under a point on each domain, and training further gained nothing.
"""

from pathlib import Path

import typer
from torch import nn

from edge_case.model import Model, load_model, save_checkpoint
from edge_case.model.adapters.case import Case

SKIPPED = ("stem", "blocks.0.*", "blocks.1.*")


def pruned(model: Model) -> Model:
    """A CaSE `model` without the `SKIPPED` sites."""
    config = model.config.changed(adapter=model.config.adapter.changed(skip=SKIPPED))
    result = Model(config, model.backbone_weights)
    assert isinstance(model.adapter, Case)
    assert isinstance(result.adapter, Case)
    trained = dict(zip(model.adapter.sites, model.adapter.generators, strict=True))
    result.adapter.generators = nn.ModuleList(trained[site] for site in result.adapter.sites)
    return result


def main(trained: Path, out: Path) -> None:
    """The result has no background until `benchmarks.background` fits one."""
    save_checkpoint(pruned(load_model(trained)), out, with_backbone=False)


if __name__ == "__main__":
    typer.run(main)
