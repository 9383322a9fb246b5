"""Well-conditioned coordinates for an unpenalised fit, whose result does not depend on them."""

from __future__ import annotations

from copy import copy

import numpy as np

from prtoolbox.base import Array
from prtoolbox.mappings.logistic.design import Design, spread_rows
from prtoolbox.mappings.logistic.objective import CholeskyInverse
from prtoolbox.numerics import lapack

WELL_CONDITIONED = 1e6
"""The variance inflation up to which a matrix's inverse keeps digits enough: about ten."""


def well_conditioned(design: Design) -> tuple[Design, CholeskyInverse]:
    """The design, whitened if its columns are nearly dependent, and its inverse Gram matrix."""
    # The differences between columns must also stand well clear of the data's own rounding.
    rounding = design.precision * (1 + design.offset.max())
    limit = min(WELL_CONDITIONED, 1e-3 / rounding**2)
    count = max(12 * design.width, 2000)
    if not design.small and 2 * count <= len(design.w):
        gram = CholeskyInverse(design.gram(spread_rows(design.w, count)))
        # A sample is in single precision, and may have missed all that varies in a feature.
        if gram.inflation < min(limit, 1e4) and gram.variances.max() < WELL_CONDITIONED:
            return design, gram
    gram = CholeskyInverse(design.gram())
    if gram.inflation < limit:
        return design, gram
    white = _whitened(design)
    return white, CholeskyInverse(white.gram())


def _whitened(design: Design) -> Design:
    """The design in orthonormal coordinates, without the directions in which nothing varies."""
    white = copy(design)
    # With an object as the origin, no combination of features can stand in for the constant.
    sample = design.take(spread_rows(design.w, 101)).X
    origin = sample[np.abs(sample).sum(axis=1).argmin(), 1:]
    white.center = design.center + origin / np.where(design.varies, design.gain, np.inf)

    def rotate(rotation: Array) -> None:
        white.rotation = rotation
        if design.held:
            white.X = np.column_stack([design.X[:, 0], (design.X[:, 1:] - origin) @ rotation])

    # A Gram matrix resolves only half the digits, so that of the roughly whitened data refines it.
    rotate(basis := np.eye(len(design.gain))[:, design.varies])
    values, vectors = lapack(np.linalg.eigh, white.gram()[1:, 1:])
    lengths = np.sqrt(np.maximum(values, 1e-14 * values[-1]))
    rotate(basis @ (vectors / lengths))
    values, refined = lapack(np.linalg.eigh, white.gram()[1:, 1:])
    # root' root is the first Gram matrix, so root has the data's singular values and directions.
    root = np.sqrt(np.abs(values))[:, None] * refined.T @ (vectors * lengths).T
    _, singular, directions = lapack(np.linalg.svd, root)
    directions = basis @ directions.T
    rounding = 2 * design.precision * (1 + design.offset) @ np.abs(directions)
    kept = singular > np.maximum(rounding, 1e-12 * singular[0])
    rotate(directions[:, kept] / singular[kept])
    return white
