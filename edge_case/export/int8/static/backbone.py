"""A mobile backbone's blocks and sites, on int8 codes."""

from itertools import islice

import torch
from torch import Tensor, nn

from edge_case.export.int8.static.calibration import Seen
from edge_case.export.int8.static.convolution import Encoding, Int8Conv, units_for
from edge_case.export.int8.tensors import Codes, Grid
from edge_case.model.backbones import MapBackbone, Modulation
from edge_case.model.backbones.mobile import Block, MobileBackbone
from edge_case.model.channels import spatial_mean

_GAMMAS = Grid(1 / 128)
"""From 0 to 2, with 1 exact."""


class Int8Backbone(MapBackbone):
    """Stands in for `backbone`, under gates alone. Its weights go up to `levels` steps."""

    def __init__(self, backbone: MobileBackbone, seen: Seen, levels: int) -> None:
        super().__init__()
        self.sites, self.embedding_size = backbone.sites, backbone.embedding_size
        self.normalization = backbone.normalization
        self.image = last = Encoding.covering(seen.inputs[backbone.blocks[0]], torch.ones(3))
        blocks = []
        for block in backbone.blocks:
            assert isinstance(block, Block)
            blocks.append(made := _Int8Block(block, seen, last, levels))
            last = made.output
        self.blocks = nn.ModuleList(blocks)
        self.map_depth, self.map_channels = backbone.map_depth, backbone.map_channels
        self.map_units = nn.Buffer(blocks[self.map_depth - 1].output.units.view(1, -1, 1, 1))
        self.last_units = nn.Buffer(last.units.view(1, -1, 1, 1))
        conv, activation = backbone.head
        assert isinstance(conv, nn.Conv2d)
        self.pools_before_head = backbone.pools_before_head
        source = Encoding.covering(seen.inputs[conv], last.units)
        target = Encoding.covering(seen.outputs[activation], torch.ones(self.embedding_size))
        self.head = Int8Conv(conv, source, target, seen.moments[conv], levels)

    def maps(self, images: Tensor, modulation: Modulation) -> Tensor:
        return self._codes(images, modulation, self.map_depth).decode() * self.map_units

    def last_maps(self, images: Tensor, modulation: Modulation) -> Tensor:
        x = self._codes(images, modulation, len(self.blocks))
        return x.decode() * self.last_units if self.pools_before_head else self.head(x).decode()

    def pool(self, last_maps: Tensor, modulation: Modulation) -> Tensor:
        x = spatial_mean(last_maps)
        if self.pools_before_head:
            x = self.head(self.head.source.grid.encode(x / self.last_units)).decode()
        return modulation.gate("head", x)

    def _codes(self, images: Tensor, modulation: Modulation, depth: int) -> Codes:
        x = self.image.grid.encode(images)
        for block in islice(self.blocks, depth):
            x = block(x, modulation)
        return x


class _Int8Block(nn.Module):
    def __init__(self, block: Block, seen: Seen, source: Encoding, levels: int) -> None:
        super().__init__()
        self.site = block.site.name
        self.before, last = nn.Sequential(), source
        for conv, activation in block.up_to_site():
            units = _units_after(activation, seen.outputs[conv].reach)
            target = Encoding.covering(seen.outputs[activation], units)
            self.before.append(Int8Conv(conv, last, target, seen.moments[conv], levels))
            last = target
        self.units = nn.Buffer(last.units.view(1, -1, 1, 1))
        self.gated = self.output = Encoding.covering(seen.inputs[block.after], last.units)
        self.after: nn.Module = nn.Identity()
        if (conv := block.projection()) is not None:
            added = (seen.inputs[block], seen.outputs[block]) if block.residual else ()
            units = units_for(*(one.reach for one in (seen.outputs[conv], *added)))
            self.output = Encoding.covering(seen.outputs[block.after], units)
            self.after = Int8Conv(conv, self.gated, self.output, seen.moments[conv], levels)
        self.shortcut = None
        if block.residual:
            # A few channels of the sum can dwarf the shortcut's, so its units change here.
            target = Encoding.covering(seen.inputs[block], self.output.units)
            self.shortcut = Int8Conv.converting(source, target)
            self.output = Encoding.covering(seen.outputs[block], self.output.units)

    def forward(self, x: Codes, modulation: Modulation) -> Codes:
        y = self.before(x)
        if self.site in modulation.gates:
            mean = spatial_mean(y.decode()) * self.units
            gamma = _GAMMAS.round(modulation.gates[self.site](mean))
            y = self.gated.grid.encode(y.decode() * gamma)
        branch: Codes = self.after(y)
        if self.shortcut is None:
            return branch
        return self.output.grid.encode(self.shortcut(x).decode() + branch.decode())


def _units_after(activation: nn.Module, reach: Tensor) -> Tensor:
    """`reach` is from before it, where a channel that no photo has switched on shows its scale."""
    if isinstance(activation, nn.ReLU6):
        # Its channels share a bound, and a finer unit would clip what calibration missed.
        return torch.ones_like(reach)
    return units_for(activation(reach))
