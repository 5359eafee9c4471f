"""Write a checkpoint whose CaSE blocks are untrained: python untrained_model.py CHECKPOINT"""

import sys

from edge_case.model import Model, ModelConfig, backbones, save_checkpoint

config = ModelConfig(backbone="mobilenetv3_small_100.lamb_in1k")
save_checkpoint(Model(config, backbones.pretrained(config.backbone)), sys.argv[1])
print("This model's CaSE blocks are untrained, so it behaves as its frozen backbone does.")
