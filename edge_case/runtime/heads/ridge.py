"""The one linear solve that fitting needs."""

import numpy as np

from edge_case.runtime.heads.vectors import Reals


def solve(factor: Reals, vectors: Reals) -> Reals:
    """(I + U'U)^-1 times each of `vectors`, where U is `factor`.

    By Woodbury's identity, it is solved in whichever of U's two dimensions is the smaller.
    """
    rows, columns = factor.shape
    if rows >= columns:
        return np.linalg.solve(_plus_identity(factor.T @ factor), vectors.T).T
    inner = np.linalg.solve(_plus_identity(factor @ factor.T), factor @ vectors.T)
    solved: Reals = vectors - inner.T @ factor
    return solved


def _plus_identity(matrix: Reals) -> Reals:
    matrix[np.diag_indices_from(matrix)] += 1
    return matrix
