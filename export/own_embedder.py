"""Export DINOv2-S, which has no CaSE block: python export/own_embedder.py BUNDLE [--data PHOTOS]"""

import argparse
from pathlib import Path

import timm

from edge_case.export import ExportRecipe, export_network

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("bundle")
parser.add_argument("--data", type=Path, help="class folders, to fit the constants for unknowns")
parser.add_argument("--to", default="onnx", help="some of executorch,coreml,onnx")
arguments = parser.parse_args()

# Any module from images (B, 3, H, W) to embeddings (B, D) will do, such as a ConvNeXt.
network = timm.create_model(
    "vit_small_patch14_dinov2.lvd142m", pretrained=True, num_classes=0, img_size=224
)
manifest = export_network(
    network,
    arguments.bundle,
    ExportRecipe(to=arguments.to.split(","), size=224, data=arguments.data),
    mean=network.pretrained_cfg["mean"],
    std=network.pretrained_cfg["std"],
    normalize=True,
)
print(f"Exported with a prior spread of {manifest.defaults.unknown.prior_spread}")
