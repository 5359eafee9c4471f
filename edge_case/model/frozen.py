"""The baseline that every model is measured against."""

import copy

from edge_case.model.model import Model


def frozen_backbone(model: Model) -> Model:
    """`model` with nothing that was trained. Run it at its default strength."""
    frozen = copy.copy(model)
    frozen.config = model.config.changed(defaults=model.config.defaults.changed(strength=0))
    return frozen
