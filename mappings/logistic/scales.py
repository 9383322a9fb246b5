"""The scale of each feature, in which a penalty does not depend on the features' units.

For a normal feature it is the standard deviation within the classes, which unlike the overall one
does not play down a feature for being telling. But that deviation alone would blow up a feature
that varies in few objects, such as a rare indicator or a pixel at the border. So it is divided by
Geary's ratio, of the mean absolute deviation to the standard one, relative to that of normal data.
Every indicator then has a scale of about 0.4, however rare it is.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from prtoolbox.base import Array, reduce_rows
from prtoolbox.numerics import sums_by_class

_NORMAL_GEARY_RATIO = (2 / np.pi) ** 0.5

_LEAST_SHRINKAGE, _FEW_A_CLASS = 0.02, 3
"""Variances within the classes are shrunk towards the overall ones: wholly with so few objects a
class, and by at least this share, so that a feature that is constant in each class has a scale."""


def unit_weight(w: Array) -> float:
    """The weight that counts as one object: 1, or the mean if the weights are mere shares."""
    return min(float(w.sum()) / np.count_nonzero(w), 1.0)


def scales_of(
    X: Array, nlab: Array, w: Array, columns: Callable[[Array], Array] = np.asarray
) -> Array:
    """The scale of each of the columns that a block of X gives; 0 for a constant one.

    The columns must lie near 0, since their variances come from sums of squares.
    """

    def moments(block: Array, nlab: Array, shares: Array) -> tuple[Array, Array]:
        Z = columns(block)
        weighted = Z * shares[:, None]
        return sums_by_class(weighted, nlab, len(totals)), np.einsum("ij,ij->j", weighted, Z)

    def deviations(block: Array, shares: Array) -> tuple[Array]:
        return (shares @ np.abs(columns(block) - mean),)

    shares = w / w.sum()
    totals = np.bincount(nlab, shares)
    sums, squares = reduce_rows(moments, X, nlab, shares)
    mean = sums.sum(axis=0)
    (absolute,) = reduce_rows(deviations, X, shares)
    overall = squares - mean**2
    varies = overall > 1e-12 * squares  # By more than rounding.
    within = np.maximum(squares - 1 / totals @ sums**2, 0)
    shrinkage = min(_LEAST_SHRINKAGE + _FEW_A_CLASS * len(totals) * unit_weight(w) / w.sum(), 1)
    within += shrinkage * (overall - within)
    scales = np.zeros(len(mean))
    geary_ratios = absolute[varies] / np.sqrt(overall[varies])
    scales[varies] = np.sqrt(within[varies]) * _NORMAL_GEARY_RATIO / geary_ratios
    return scales
