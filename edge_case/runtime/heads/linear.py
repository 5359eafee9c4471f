"""UpperCaSE's head: softmax regression from zero weights, with the paper's schedule."""

import numpy as np

from edge_case.runtime.heads.examples import Examples
from edge_case.runtime.heads.head import Affine
from edge_case.runtime.heads.vectors import Reals

STEPS = 500
BATCH = 128
FIRST_RATE, LAST_RATE = 1e-3, 1e-5
WEIGHT_DECAY = 1e-5
SEED = 0


def fit_linear(examples: Examples) -> Affine:
    """Adam on batches drawn with replacement. The seed is fixed, so the result is too."""
    total, classes = len(examples.embeddings), len(examples.means)
    inputs = np.column_stack([examples.embeddings, np.ones(total, np.float32)])
    weights, momentum, variance = np.zeros((3, classes, inputs.shape[1]), np.float32)
    batches = np.random.default_rng(SEED).integers(total, size=(STEPS, BATCH))
    rates = np.linspace(FIRST_RATE, LAST_RATE, STEPS).tolist()
    for step, (batch, rate) in enumerate(zip(batches, rates, strict=True), 1):
        rows, repeats = np.unique(batch, return_counts=True)
        errors = _softmax(inputs[rows] @ weights.T)
        errors[np.arange(len(rows)), examples.classes[rows]] -= 1
        errors *= repeats[:, None] / BATCH
        gradient = errors.T @ inputs[rows] + WEIGHT_DECAY * weights
        momentum += 0.1 * (gradient - momentum)
        variance += 0.001 * (gradient**2 - variance)
        scale = np.sqrt(variance / (1 - 0.999**step)) + 1e-8
        weights -= rate / (1 - 0.9**step) * momentum / scale
    return Affine(weights[:, :-1].copy(), weights[:, -1].copy())


def _softmax(logits: Reals) -> Reals:
    exponentials = np.exp(logits - logits.max(-1, keepdims=True))
    probabilities: Reals = exponentials / exponentials.sum(-1, keepdims=True)
    return probabilities
