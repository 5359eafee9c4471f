"""Mahalanobis heads (Bateni et al., "Improved Few-Shot Visual Classification", CVPR 2020).

The score of class k is -(x - mu_k)' Q_k^-1 (x - mu_k), with

    Q_k = lambda_k Sigma_k + (1 - lambda_k) Sigma + I        lambda_k = n_k / (n_k + 1)

Sigma_k is the class's covariance and Sigma the whole context's, both divided by the count. A dense
Q_k is 13 MB at D = 1280, so these work with the N embeddings instead. That subtracts large numbers,
hence float64.
"""

import numpy as np

from edge_case.runtime.engines import Floats
from edge_case.runtime.heads import ridge
from edge_case.runtime.heads.examples import Examples
from edge_case.runtime.heads.head import Affine
from edge_case.runtime.heads.vectors import Reals

HANDICAP = 0.6
"""The share of a usual class's noise that the larger ones are given. Chosen on val."""


def fit_shared(examples: Examples) -> Affine:
    """One Q for all classes, in which each has the same weight, whatever its size.

    The query's own term x' Q^-1 x is the same for every class, so the scores leave it out.

    The mean of a few photos is noisy, and so lies far from every query: a large class would take
    the small ones' queries. Its mean is therefore moved as far, along an axis of its own.
    """
    counts, way = examples.counts, len(examples.means)
    total, size = examples.embeddings.shape
    residuals = examples.embeddings - examples.means[examples.classes]
    scatter = np.bincount(examples.classes, np.einsum("nd,nd->n", residuals, residuals))
    # Not the smallest count: an object that looks the same in every photo has one view, and an
    # exact mean, which would then take everyone's queries.
    usual = np.sort(counts)[(way - 1) // 2]
    noise = HANDICAP * scatter / np.maximum(counts - 1, 1) * (1 / usual - 1 / counts).clip(0)
    means = np.hstack([examples.means, np.diag(np.sqrt(noise))[:, noise > 0]])
    # Sigma is the classes' mean covariance plus that of their means, so Q = I + U'U.
    factor = np.zeros((total + way, means.shape[1]))
    factor[:total, :size] = residuals / np.sqrt(way * counts)[examples.classes, None]
    factor[total:] = (means - means.mean(0)) / np.sqrt(way * (1 / np.mean(1 / counts) + 1))
    solved = ridge.solve(factor, means)
    bias = -(solved * means).sum(1)
    return Affine((2 * solved[:, :size]).astype(np.float32, order="C"), bias.astype(np.float32))


class PerClass:
    """A Q for each class, held in the basis of Sigma's eigenvectors."""

    def __init__(self, examples: Examples) -> None:
        embeddings, counts = examples.embeddings.astype(np.float64), examples.counts
        self._means = examples.means.astype(np.float64)
        centred = (embeddings - embeddings.mean(0)) / np.sqrt(len(embeddings))
        _, spread, self._basis = np.linalg.svd(centred, full_matrices=False)
        self._mean_coordinates = self._means @ self._basis.T
        # In this basis I + (1 - lambda_k) Sigma is diagonal, and the gains whiten it.
        self._gains = (1 + spread**2 / (counts[:, None] + 1)) ** -0.5
        self._corrections = []
        for index, count in enumerate(counts):
            residuals = embeddings[examples.classes == index] - self._means[index]
            factor = residuals @ self._basis.T * self._gains[index] / np.sqrt(count + 1)
            _, values, directions = np.linalg.svd(factor, full_matrices=False)
            self._corrections.append((values / np.hypot(1, values))[:, None] * directions)

    def scores(self, query: Floats) -> Reals:
        inside = self._basis @ query - self._mean_coordinates
        outside = np.square(query - self._means).sum(1) - np.square(inside).sum(1)
        whitened = inside * self._gains
        explained = [
            np.square(correction @ offset).sum()
            for correction, offset in zip(self._corrections, whitened, strict=True)
        ]
        distances: Reals = outside + np.square(whitened).sum(1) - explained
        return -distances


class Diagonal:
    """Only the diagonal of each class's Q."""

    def __init__(self, examples: Examples) -> None:
        embeddings, counts = examples.embeddings.astype(np.float64), examples.counts[:, None]
        self._means = examples.means.astype(np.float64)
        scatter = np.zeros_like(self._means)
        np.add.at(scatter, examples.classes, np.square(embeddings - self._means[examples.classes]))
        self._variances = 1 + (scatter + embeddings.var(0)) / (counts + 1)

    def scores(self, query: Floats) -> Reals:
        distances: Reals = (np.square(query - self._means) / self._variances).sum(1)
        return -distances
