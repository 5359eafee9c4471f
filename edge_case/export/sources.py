"""The form of a model that each format is written from."""

import copy
from collections.abc import Iterator
from functools import cached_property

from torch import Tensor

from edge_case.export.checks.accuracy import Gate
from edge_case.export.int8 import dynamic, static
from edge_case.export.int8.static.calibration import Seen
from edge_case.model.model import Model
from edge_case.runtime.bundles.format import EngineName, Precision


class Sources:
    """Each form is made when first needed. Those in int8 are calibrated on `gate`'s photos."""

    def __init__(self, model: Model, gate: Gate | None, fixed_ranges: bool) -> None:
        self._full = copy.deepcopy(model)
        self._full.adapter.fold()
        self._gate = gate
        self._fixed_ranges = fixed_ranges and static.suits(model)

    def is_static(self, engine: EngineName, precision: Precision) -> bool:
        """Whether that format's backbone stays in int8 throughout."""
        # Nothing but a Mac could check what Core ML makes of int8 activations.
        return precision == "int8" and engine != "coreml" and self._fixed_ranges

    def of(self, engine: EngineName, precision: Precision) -> Model:
        """The model to give that back end."""
        if precision != "int8":
            return self._full
        if not self.is_static(engine, precision):
            return self._rounded
        model = copy.deepcopy(self._rounded)
        model.backbone = static.backbone_for(engine, self._full, self._seen)
        return model

    @cached_property
    def _rounded(self) -> Model:
        return dynamic.rounded(self._full, self._contexts(photos=4))

    @cached_property
    def _seen(self) -> Seen:
        return static.calibrate(self._full, self._contexts(photos=10))

    def _contexts(self, photos: int) -> Iterator[Tensor]:
        assert self._gate is not None
        return self._gate.calibration(photos)
