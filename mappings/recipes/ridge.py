"""Ridge regression on class indicators, and its predictions for held-out signals.

Z is (coordinates, signals) and the targets are (signals, classes); both are centred over signals.
"""

from __future__ import annotations

import numpy as np

from prtoolbox.base import Array
from prtoolbox.numerics import add_to_diagonal, lapack

_PENALTIES = np.logspace(-4, 1, 11)
"""The candidates, relative to the mean squared length of a signal's coordinates."""


def ridge(Z: Array, targets: Array, penalty: float) -> Array:
    """The weights, (coordinates, classes), from whichever of the two Gram matrices is smaller."""
    dual = Z.shape[1] <= len(Z)
    gram = (Z.T @ Z if dual else Z @ Z.T).astype(float)
    add_to_diagonal(gram, penalty * (gram.trace() or 1) / Z.shape[1])
    if dual:
        return Z @ lapack(np.linalg.solve, gram, targets).astype(Z.dtype)
    return lapack(np.linalg.solve, gram, Z @ targets.astype(Z.dtype))


def held_out(
    Z: Array, targets: Array, splits: list[tuple[Array, Array]] | None
) -> tuple[float, Array]:
    """The penalty that predicts held-out signals best, and those predictions.

    A split is the signals that are left out and those of them that are tested. With None each
    signal is left out alone.

    One eigendecomposition U diag(s) U^T of Z^T Z serves every penalty and every split exactly. With
    the hat matrix H = 1/m + U diag(s / (s + penalty)) U^T, where 1/m is the intercept's part, the
    residuals e of the signals o become (I - H[o, o])^-1 e[o] when those are left out.
    """
    values, vectors = _gram_eigenpairs(Z)
    m = len(targets)
    penalties = _PENALTIES[_PENALTIES <= m / 10]  # Few signals cannot overcome a larger one.
    shrinkage = values / (values + penalties[:, None])
    # The residuals are (penalties, signals, classes).
    errors = targets - vectors @ (shrinkage[:, :, None] * (vectors.T @ targets))
    if splits is None:
        errors /= (1 - 1 / m - shrinkage @ vectors.T**2)[:, :, None]
    else:
        fitted_errors, errors = errors, np.broadcast_to(targets, errors.shape).copy()
        for out, tested in splits:
            hat = 1 / m + (vectors[out] * shrinkage[:, None]) @ vectors[out].T
            unseen = np.linalg.solve(np.eye(len(out)) - hat, fitted_errors[:, out])
            errors[:, tested] = unseen[:, np.searchsorted(out, tested)]
    best = np.argmin((errors**2).sum(axis=(1, 2)))
    return float(penalties[best]), targets - errors[best]


def _gram_eigenpairs(Z: Array) -> tuple[Array, Array]:
    """The eigenvalues, in the unit of the penalties, and eigenvectors of Z.T @ Z."""
    if Z.shape[1] <= len(Z):
        gram = (Z.T @ Z).astype(float)
        gram -= gram.mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
        values, vectors = lapack(np.linalg.eigh, gram)
    else:  # From the smaller matrix Z Z^T, whose null vectors must not be scaled up.
        centred = Z - Z.mean(axis=1, keepdims=True, dtype=float)
        values, vectors = lapack(np.linalg.eigh, centred @ centred.T)
        vectors = centred.T @ (vectors / np.sqrt(np.maximum(values, 1e-12 * (values[-1] or 1))))
    values = np.maximum(values, 0)
    return values * Z.shape[1] / (values.sum() or 1), vectors


def blend(predictions: list[Array], targets: Array, prior: Array) -> Array:
    """The non-negative weights with which held-out predictions add up to the targets best.

    The weights are pulled towards the prior ones, which count for half a signal of the best view.
    If they sum to less than a half, as when no view predicts anything, the prior fills the gap.
    """
    from scipy.optimize import nnls

    columns, wanted = np.column_stack([each.ravel() for each in predictions]), targets.ravel()
    pull = np.sqrt(((columns - wanted[:, None]) ** 2).sum(axis=0).min() / len(targets) / 2)
    weights, _ = nnls(np.vstack([columns, pull * np.eye(len(prior))]), np.r_[wanted, pull * prior])
    return weights + prior * max(0.5 - weights.sum(), 0)
