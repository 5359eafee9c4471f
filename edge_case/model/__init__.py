"""Frozen backbones, the adapters that modulate them, and their checkpoints."""

from edge_case.model.block import CaSE
from edge_case.model.checkpoint import save_checkpoint
from edge_case.model.config import AdapterConfig, ModelConfig
from edge_case.model.loading import load_model
from edge_case.model.model import Model

__all__ = ["AdapterConfig", "CaSE", "Model", "ModelConfig", "load_model", "save_checkpoint"]
