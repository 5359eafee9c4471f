"""Split a model into its graphs, write them in each format, and check what was written."""

from edge_case.export.checks.accuracy import AccuracyLoss
from edge_case.export.checks.parity import ParityError
from edge_case.export.exporter import export, export_network
from edge_case.export.recipe import ExportRecipe
from edge_case.model.own_network import Unsplittable

__all__ = [
    "AccuracyLoss",
    "ExportRecipe",
    "ParityError",
    "Unsplittable",
    "export",
    "export_network",
]
