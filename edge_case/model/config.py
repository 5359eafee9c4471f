"""Everything about a model except its weights."""

from typing import Literal

from pydantic import Field

from edge_case.runtime.schema import Record
from edge_case.runtime.settings import Defaults, Size

AdapterName = Literal["case"]


class AdapterConfig(Record):
    """Which adapter a model has. The defaults are those of the CaSE authors' released model."""

    name: AdapterName = "case"
    reduction: int = Field(default=64, ge=1)
    min_units: int = Field(default=16, ge=1)


class ModelConfig(Record):
    """A model's architecture, preprocessing and defaults."""

    backbone: str
    """A timm name. With its tag, as in `efficientnet_b0.ra_in1k`, it also names the weights."""
    adapter: AdapterConfig = AdapterConfig()
    size: Size = 224
    pooled_site: bool = False
    """Whether one more site follows the global pool, as in the CaSE authors' checkpoints."""
    normalize: bool = True
    """Whether embeddings are scaled to a root mean square of 1, which suits the heads' prior."""
    defaults: Defaults = Defaults()
