"""Read someone's own `nn.Module` as a backbone and an adapter.

A CaSE block is any module with a `gamma_generator`, as ours and the CaSE authors' have. The network
is copied with a site in place of each block, so its own code stays as it is. One with no block is a
plain embedder, and gets the adapter `none`.
"""

import copy
from collections.abc import Mapping
from contextvars import ContextVar
from functools import partial
from itertools import product
from typing import Any

import torch
from torch import Tensor, nn

from edge_case.model.adapters.case import Case
from edge_case.model.adapters.none import NoAdapter
from edge_case.model.backbones.base import Backbone, Modulation, Normalization, Site
from edge_case.model.channels import Rescale
from edge_case.model.config import AdapterConfig, ModelConfig
from edge_case.model.model import Model
from edge_case.runtime.errors import EdgeCaseError, InvalidInput, gist

_MODULATION: ContextVar[Modulation] = ContextVar("modulation")
"""That of the current call. The network's own `forward` has no argument to pass it by."""


class Unsplittable(InvalidInput):
    """A network that is not a function of one photo and the gammas."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The network cannot be split: {reason}.")


def model_of(network: nn.Module, config: ModelConfig, normalization: Normalization) -> Model:
    """A model that computes what `network` does in eval mode, with its blocks adapting."""
    if not isinstance(network, nn.Module):
        raise InvalidInput(f"The network must be an nn.Module, not {type(network).__name__}.")
    blocks = {
        name: module
        for name, module in network.named_modules()
        if isinstance(getattr(module, "gamma_generator", None), nn.Module)
    }
    slots = {id(block): _Slot(name) for name, block in blocks.items()}
    with torch.no_grad(), torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        body = _copy(network, slots).eval().requires_grad_(False)
        backbone = _OwnBackbone(body, list(blocks), config.size, normalization)
        generators = [_generator_of(blocks[site.name], site) for site in backbone.sites]
    if not blocks:
        config = config.changed(adapter=AdapterConfig(name="none"))
    adapter = (
        Case(backbone.sites, config.adapter, generators)
        if blocks
        else NoAdapter([], config.adapter)
    )
    return Model(config, body.state_dict(), backbone=backbone, adapter=adapter)


def _copy(module: nn.Module, replaced: Mapping[int, nn.Module]) -> Any:
    """A copy on the CPU, with other modules in place of those whose ids are in `replaced`."""
    # What a forward has left behind, such as a gamma, is part of a graph that cannot be copied.
    kept = [x for one in module.modules() for x in (*vars(one).values(), *one.buffers(False))]
    detached = {id(x): x.detach().clone() for x in kept if torch.is_tensor(x) and not x.is_leaf}
    return copy.deepcopy(module, {**detached, **replaced}).cpu().float()


class _Slot(nn.Module):
    """Stands where a block stood."""

    def __init__(self, site: str) -> None:
        super().__init__()
        self.site = site

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim != 4:
            raise Unsplittable(f"'{self.site}' is given {tuple(x.shape)}, not (B, C, H, W)")
        return _MODULATION.get().gate(self.site, x)


class _OwnBackbone(Backbone):
    """Its sites are found by running it, since only a call shows their order."""

    def __init__(
        self, body: nn.Module, names: list[str], size: int, normalization: Normalization
    ) -> None:
        super().__init__()
        self.body, self.normalization, self.sites = body, normalization, []
        images = torch.randn(3, 3, size, size)

        def record(name: str, mean: Tensor) -> Tensor:
            if any(site.name == name for site in self.sites):
                raise Unsplittable(f"it calls '{name}' twice, and a block has one gamma")
            if len(mean) != len(images):
                raise Unsplittable(f"'{name}' is not given one row for each photo")
            self.sites.append(Site(name, mean.shape[1]))
            return torch.ones_like(mean)

        try:
            together = self(images, Modulation(gates={n: partial(record, n) for n in names}))
            alone = self(images[-1:], Modulation())
        except EdgeCaseError:
            raise
        except Exception as error:  # It is the user's code that runs.
            raise Unsplittable(f"it fails on photos of {size} px ({gist(error)})") from error
        if unused := set(names) - {site.name for site in self.sites}:
            raise Unsplittable(f"it never calls '{min(unused)}'")
        if not (together[-1:] - alone).abs().max() <= 1e-3 * together.abs().max():
            raise Unsplittable(
                "a photo's output depends on chance or on the rest of the batch, or is not finite"
            )
        self.embedding_size = together.shape[1]

    def pooled(self, images: Tensor, modulation: Modulation) -> Tensor:
        token = _MODULATION.set(modulation)
        try:
            output = self.body(images)
        finally:
            _MODULATION.reset(token)
        shape = tuple(output.shape) if isinstance(output, Tensor) else ()
        if len(shape) < 2 or shape[0] != len(images) or set(shape[2:]) - {1}:
            returned = shape or type(output).__name__
            raise Unsplittable(f"it returns {returned}, not one embedding a photo, as (B, D)")
        embeddings: Tensor = output
        return embeddings

    def forward(self, images: Tensor, modulation: Modulation) -> Tensor:
        return self.pooled(images, modulation).flatten(1)  # A block may be called "pool".


class _Generator(nn.Module):
    """A block's `gamma_generator`, with what the block does before and after it."""

    def __init__(self, layers: nn.Module, channels: int, standardize: bool, factor: float) -> None:
        super().__init__()
        before = [Rescale(channels, centre=True)] if standardize else []
        self.layers = nn.Sequential(*before, layers)
        self.factor = nn.Buffer(torch.tensor([float(factor)]))

    def forward(self, mean: Tensor) -> Tensor:
        gamma: Tensor = self.factor * self.layers(mean)
        return gamma


def _generator_of(block: Any, site: Site) -> nn.Module:
    """The reading of `block` that gives what the block itself does. Its code is not assumed."""
    block = _copy(block, {}).train()
    layers = block.gamma_generator.eval()
    x = 1 + 3 * torch.rand(2, site.channels, 1, 1) + torch.rand(2, site.channels, 2, 2)
    readings = [
        _Generator(layers, site.channels, standardize, factor)
        for standardize, factor in product((False, True), (1, getattr(block, "out_mul", 2)))
    ]
    refusal = Unsplittable(f"'{site.name}' does not compute CaSE in training mode")
    try:
        expected, mean = block(x.clone()), x.mean((0, 2, 3))[None]
        errors = [(x * one(mean).view(1, -1, 1, 1) - expected).abs().max() for one in readings]
    except Exception as error:
        raise refusal from error
    if not min(errors) < 1e-3:
        raise refusal
    return readings[errors.index(min(errors))]
