"""Episodic meta-training of adapters on folders of photos."""

from edge_case.training.loop import train
from edge_case.training.recipe import TrainingRecipe
from edge_case.training.verdict import Verdict, WorseModel

__all__ = ["TrainingRecipe", "Verdict", "WorseModel", "train"]
