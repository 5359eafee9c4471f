"""Export a model that is built in Python: python export/own_model.py BUNDLE [STATE_DICT]"""

import sys

import torch

from edge_case.export import ExportRecipe, export
from edge_case.model import AdapterConfig, Model, ModelConfig, backbones

config = ModelConfig(
    backbone="mobilenetv3_small_100.lamb_in1k", adapter=AdapterConfig(reduction=32), size=128
)
# Any state dict of that timm architecture will do, such as one that you have fine-tuned and written
# with `torch.save`. Its classifier, if it has one, is left out.
weights = (
    torch.load(sys.argv[2], map_location="cpu", weights_only=True)
    if len(sys.argv) > 2
    else backbones.pretrained(config.backbone)
)
model = Model(config, weights)

# New CaSE blocks change nothing. Load trained ones into `model.adapter`, or write the model with
# `edge_case.model.save_checkpoint` and train them with `edge-case train --from`.
manifest = export(model, sys.argv[1], ExportRecipe(to=("onnx",)))
print(f"Exported model {manifest.model.identity}")
