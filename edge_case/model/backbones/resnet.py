"""Sites for ResNets: two in each block, at its first two ReLUs."""

from typing import Any, ClassVar

from torch import Tensor, nn, relu

from edge_case.model.backbones.base import Modulation, Site, TimmBackbone, folded


class ResNetBackbone(TimmBackbone):
    """A ResNet with torchvision's layout."""

    architectures: ClassVar[tuple[str, ...]] = ("resnet18", "resnet34", "resnet50")

    def __init__(self, network: Any) -> None:
        super().__init__(network)
        self.stem = nn.Sequential(folded(network.conv1, network.bn1), nn.ReLU(), network.maxpool)
        blocks = [
            _Block(f"{stage}.{position}", block)
            for stage in ("layer1", "layer2", "layer3", "layer4")
            for position, block in enumerate(network.get_submodule(stage))
        ]
        self.blocks = nn.ModuleList(blocks)
        self.sites = [site for block in blocks for site in block.sites]
        self.embedding_size = self.map_channels = network.num_features

    def maps(self, images: Tensor, modulation: Modulation) -> Tensor:
        x: Tensor = self.stem(images)
        for block in self.blocks:
            x = block(x, modulation)
        return x


class SmallStemResNet(ResNetBackbone):
    """tri-M's ResNet-18 for 84 px: a 5x5 stem with a padding of 1, and no max-pool.

    timm has no weights for it. It gets those of `resnet18`, with the middle of their 7x7 stem.
    """

    architectures = ("resnet18_5x5",)

    @staticmethod
    def timm_name(name: str) -> str:
        return name.replace("_5x5", "")

    @classmethod
    def create(cls, name: str, **options: object) -> Any:
        network = super().create(name, **options)
        stem = nn.Conv2d(3, network.conv1.out_channels, 5, stride=2, padding=1, bias=False)
        stem.load_state_dict({"weight": network.conv1.weight[..., 1:-1, 1:-1]})
        network.conv1, network.maxpool = stem, nn.Identity()
        return network


class _Block(nn.Module):
    """A basic block or, with a third convolution, a bottleneck."""

    def __init__(self, name: str, block: Any) -> None:
        super().__init__()
        self.first, self.second = folded(block.conv1, block.bn1), folded(block.conv2, block.bn2)
        self.third = folded(block.conv3, block.bn3) if hasattr(block, "conv3") else None
        self.shortcut = folded(*block.downsample) if block.downsample else nn.Identity()
        self.sites = (
            Site(f"{name}.conv1", self.first.out_channels),
            Site(f"{name}.conv2", self.second.out_channels),
        )

    def forward(self, x: Tensor, modulation: Modulation) -> Tensor:
        first, second = (site.name for site in self.sites)
        shortcut = self.shortcut(x)
        y = self.second(modulation.around(first, relu, self.first(x)))
        if self.third is None:
            # A FiLM acts before the residual sum, and a gate after the ReLU that follows it.
            return modulation.around(second, lambda y: relu(y + shortcut), y)
        return relu(self.third(modulation.around(second, relu, y)) + shortcut)
