"""The settings of a training run."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from edge_case.model.config import AdapterConfig
from edge_case.runtime.bundles.settings import Size
from edge_case.runtime.storage.schema import Record


class SceneRecipe(Record):
    """Episodes of single objects, composed from cut-outs and rooms."""

    cutouts: Path
    """A folder for each object, with views of it on transparency."""
    rooms: Path
    """Photos to lay them on."""
    share: float = Field(default=0.25, ge=0, le=1)
    looseness: float = Field(default=1.0, ge=0, le=3)
    """How much an object's size and place in its crop vary."""
    anchor_weight: float = Field(default=1.0, ge=0)
    """As the recipe's own, for these episodes."""


class TrainingRecipe(Record):
    """With the photos, a recipe decides the result of `train`."""

    start: str | None = None
    """A built-in model or a checkpoint to train further. It brings its backbone and adapter."""
    backbone: str = "efficientnet_b0.ra_in1k"
    adapter: AdapterConfig = AdapterConfig()
    size: Size | None = None
    """The size that the model is validated and exported at: 224, or that of `start`."""
    training_sizes: tuple[Size, ...] = ()
    """Each episode takes one of these at random. Smaller is faster. The default is `size`."""

    episodes: int = Field(default=2000, ge=1)
    seed: int = Field(default=0, ge=0)
    learning_rate: float = Field(default=4e-3, gt=0)
    """The peak of a one-cycle schedule for Adam."""
    gamma_penalty: float = Field(default=1.5, ge=0)
    """Weighs the mean of (gamma - 1)², which leaves the backbone alone where nothing is gained."""
    cosine_weight: float = Field(default=0.0, ge=0)
    """Weighs the error of cosine class means. Finding and unknown objects go by cosines."""
    domain_weight: float = Field(default=0.1, ge=0)
    """Weighs the cross-entropy that trains tri-M's hard gate."""
    anchor_domains: tuple[str, ...] = ()
    """Domains of ordinary photos, on which the pretrained backbone is already at home."""
    anchor_weight: float = Field(default=3.0, ge=0)
    """On their unaltered episodes, weighs the cosine distance from the frozen embeddings.
    That teaches the adapter to leave ordinary photos alone, of kinds that it never saw too."""

    photos: int = Field(default=40, ge=4)
    """About how many photos an episode has."""
    max_way: int = Field(default=12, ge=2)
    mixed_share: float = Field(default=0.2, ge=0, le=1)
    """The share of episodes whose classes come from several domains."""
    altered_share: float = Field(default=0.45, ge=0, le=1)
    """The share of episodes with clutter, blur, poor light or other colours."""
    detail_share: float = Field(default=0.0, ge=0, le=1)
    """The share of episodes in which each class is close-ups of one photo of an anchor domain."""
    scenes: SceneRecipe | None = None
    rooms: Path | None = None
    """Photos of empty rooms for the model's background. The default is those of `scenes`."""
    gamma_photos: int | None = Field(default=None, ge=1)
    """The gammas come from at most this many of an episode's photos, or else from its context."""
    domain_exponent: float = Field(default=0.25, ge=0)
    """A domain is drawn in proportion to its number of classes, raised to this power."""

    validate_every: int = Field(default=500, ge=1)
    validation_episodes: int = Field(default=2, ge=1)
    """For each domain of the validation data."""
    strengths: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field(
        default=(0.7, 0.5, 0.9), min_length=1
    )
    """The best checkpoint is chosen at the first of these. Its strength is chosen among all."""
    verdict_episodes: int = Field(default=20, ge=2)
    """The most that the verdict takes for each domain. It stops sooner once it can tell."""
    store_backbone: bool = True
    """Without it the checkpoint is small, and loading takes the backbone from timm."""
    save_every: int = Field(default=25, ge=1)
    """How many episodes a kill can cost."""
