"""Split a model into its two graphs, write them in each format, and check what was written."""

from edge_case.export.exporter import export
from edge_case.export.parity import ParityError
from edge_case.export.recipe import ExportRecipe

__all__ = ["ExportRecipe", "ParityError", "export"]
