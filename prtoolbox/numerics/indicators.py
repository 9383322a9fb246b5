"""Sums, means and two-class targets from class numbers `nlab`, which run from 0 to c - 1."""

from __future__ import annotations

import numpy as np

from prtoolbox.base import Array
from prtoolbox.numerics.copies import scaled_rows

_FEW_CLASSES = 48
"""Up to this many classes, a product with their indicator matrix is faster than counting."""


def sums_by_class(Z: Array, nlab: Array, c: int, copies: Array | None = None) -> Array:
    """The sum of each class's rows, each times its copies: (c, k) from (m, k)."""
    Z = scaled_rows(Z, copies)
    if c == 1:
        return np.ones((1, len(Z))) @ Z
    if c <= _FEW_CLASSES:
        return (nlab == np.arange(c)[:, None]).astype(float) @ Z
    k = Z.shape[1]
    return np.bincount((nlab[:, None] * k + np.arange(k)).ravel(), Z.ravel(), c * k).reshape(c, k)


def means_by_class(Z: Array, nlab: Array, c: int, copies: Array | None = None) -> Array:
    """The mean of each class's rows, (c, k); 0 for a class without rows."""
    sizes = np.bincount(nlab, copies, minlength=c)
    return sums_by_class(Z, nlab, c, copies) / np.where(sizes, sizes, 1)[:, None]


def classes_by_first_row(nlab: Array) -> Array:
    """The class numbers in the order in which they first occur, which no renaming changes."""
    classes, first_rows = np.unique(nlab, return_index=True)
    return classes[np.argsort(first_rows)]


def binary_tasks(c: int) -> range:
    """The classes that one-against-the-rest singles out: all c, or only the first of two."""
    return range(c if c > 2 else 1)


def binary_targets(nlab: Array, c: int) -> Array:
    """For each of the `binary_tasks`, the mask of its class's objects: (tasks, m)."""
    return nlab == np.array(binary_tasks(c))[:, None]
