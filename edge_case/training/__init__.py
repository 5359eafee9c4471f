"""Episodic meta-training of adapters on folders of photos."""

from edge_case.training.loop import train
from edge_case.training.recipe import TrainingRecipe

__all__ = ["TrainingRecipe", "train"]
