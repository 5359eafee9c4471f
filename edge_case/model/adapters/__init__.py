"""The adapters, by name."""

from collections.abc import Callable, Sequence

from edge_case.model.adapters.base import Adapted, Adapter, Pool
from edge_case.model.adapters.case import Case
from edge_case.model.backbones import Site
from edge_case.model.config import AdapterConfig, AdapterName

__all__ = ["ADAPTERS", "Adapted", "Adapter", "Pool"]

ADAPTERS: dict[AdapterName, Callable[[Sequence[Site], AdapterConfig], Adapter]] = {
    "case": Case,
}
