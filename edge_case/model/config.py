"""Everything about a model except its weights."""

from typing import Literal

from pydantic import Field

from edge_case.runtime.bundles.settings import Defaults, Size
from edge_case.runtime.storage.schema import Record


class AdapterConfig(Record):
    """Which adapter a model has. The defaults are those of each adapter's authors."""

    name: str = "case"
    skip: tuple[str, ...] = ()
    """Sites to leave out, by name or by a pattern such as `blocks.0.*`."""

    reduction: int = Field(default=64, ge=1)
    min_units: int = Field(default=16, ge=1)
    """A site's hidden width is `max(min_units, channels // reduction)`."""
    standardize: bool = True
    """Whether CaSE standardises a site's mean across its channels."""
    output: Literal["sigmoid", "linear"] = "sigmoid"

    domains: int | None = Field(default=None, ge=1)
    """How many domains tri-M has tables for. Training counts them."""
    gate: Literal["hard", "soft"] = "hard"
    fusion: Literal["channel", "scalar", "average", "none"] = "channel"
    """How tri-M weighs its specific part against its cooperative one. `none` drops the latter."""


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

    @property
    def frame_size(self) -> int:
        """The side of a whole frame: 10 / 7 of `size`, to the nearest 32, and at least 96."""
        return 32 * max(3, (10 * self.size + 7 * 16) // (7 * 32))
