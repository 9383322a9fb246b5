"""Recognising a matrix that compares its objects with themselves."""

from __future__ import annotations

import numpy as np

from prtoolbox.base import Array
from prtoolbox.data import Dataset

_ROUNDING = 1e-6
"""Relative to the largest. Distances from inner products keep only half their digits near zero."""


def is_distances(D: Array) -> bool:
    """Whether a matrix is square, zero on its diagonal, mostly positive and nowhere negative."""
    m, k = D.shape
    if not m == k > 2 or not np.isfinite(D.diagonal()).all():
        return False
    zero = _ROUNDING * D.max(axis=0, initial=0, where=np.isfinite(D))
    if (abs(D.diagonal()) > zero).any() or (D < -zero).any():
        return False
    return 2 * np.count_nonzero(D > 0) - 2 * np.count_nonzero(D.diagonal() > 0) > m * (m - 1)


def mirrored(D: Array) -> Array:
    """The full matrix if D is a triangle of distances with NaN in the other half; otherwise D."""
    m, k = D.shape
    if m != k or np.isnan(D[0, -1]) == np.isnan(D[-1, 0]):
        return D
    gaps = np.isnan(D)
    absent = np.tri(m, k=-1, dtype=bool) if gaps[-1, 0] else ~np.tri(m, dtype=bool)
    if not gaps[absent].all():
        return D
    full = np.where(absent, D.T, D)
    if gaps.diagonal().all():
        np.fill_diagonal(full, 0)
    return full if is_distances(full) else D


def with_column_identities(A: Dataset) -> Dataset:
    """A, with its columns marked as its own objects if it looks like a matrix of distances.

    Files do not record this, and without it a split would leave test objects among the columns.
    """
    if A.colkeys is not None or A.featsize or not is_distances(A.data):
        return A
    return A.replace(columns=A.as_columns()) if A.featlab is None else A.with_colkeys(A.keys)
