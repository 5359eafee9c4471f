"""Few-shot evaluation of bundles on seeded episodes. Like the runtime, it needs no torch."""

from edge_case.evaluation.scoring import Evaluation, Figures, evaluate
from edge_case.evaluation.trials import Protocol

__all__ = ["Evaluation", "Figures", "Protocol", "evaluate"]
