"""Export a model that is built in Python: python export/own_model.py BUNDLE"""

import sys

from edge_case.export import ExportRecipe, export
from edge_case.model import AdapterConfig, Model, ModelConfig, backbones

config = ModelConfig(
    backbone="mobilenetv3_small_100.lamb_in1k", adapter=AdapterConfig(reduction=32), size=128
)
# Any state dict of that timm architecture will do, such as one that you have fine-tuned.
model = Model(config, backbones.pretrained(config.backbone))

# New CaSE blocks change nothing. Load trained ones into `model.adapter`, or write the model with
# `edge_case.model.save_checkpoint` and train them with `edge-case train --from`.
manifest = export(model, sys.argv[1], ExportRecipe(to=("onnx",)))
print(f"Exported model {manifest.model.identity}")
