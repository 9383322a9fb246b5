"""Regularising covariances: as the user asks, and as far as scarce or degenerate data needs.

A covariance of k features from n degrees of freedom inflates the variance of a discriminant by
about 1 / (1 - k / n), which peaks at n = k. With a ridge, an effective number of dimensions takes
the place of k. Holding that number to a third of n keeps the inflation level, and takes no ridge at
all from n = 3 k.

References: Hastie, Buja and Tibshirani, "Penalized discriminant analysis", Annals of Statistics,
1995, for the effective number of dimensions. Dobriban and Wager, "High-dimensional asymptotics of
prediction: ridge regression and classification", Annals of Statistics, 2018.
"""

from __future__ import annotations

import numpy as np

from prtoolbox.base import Array
from prtoolbox.numerics.covariance import NEGLIGIBLE, Covariance, Factored, Whitener, is_diagonal
from prtoolbox.numerics.linalg import squared_norms

_DOF_A_DIMENSION, _SPARE_DIMENSIONS = 3, 2
"""A dimension takes three degrees of freedom. Two come cheaper, so that small tables, where there
is little to gain, keep the textbook's results."""

_DIAGONAL_SHRINKAGE = 0.1
"""The amount for uncorrelated features, of which some have no variance."""

_LEAST_SHRINKAGE = 1e-9
"""Enough to make any covariance regular."""

_DEFAULT_VARIANCE = 1 / 16
"""In squared ranges, where no class varies at all: the range is then four deviations."""

_TOLERANCE, _MOST_STEPS = 1e-10, 200
"""Newton's method stops when the ridge grows by so small a share, or after so many steps."""

_FEW_FEATURES, _BELOW_CHANCE = 15, 0.6
"""From 15 features on, squared correlations under 0.6 of their expected sum are no accident."""


def regularised(G: Covariance, r: float, s: float, m: int | None = None) -> Covariance:
    """G moved by r to its diagonal and by s to a sphere, then cut to its m leading axes.

    The mean variance of the other axes is added in every direction.
    """
    if r or s:
        G = G.blend(max(1 - r - s, 0), r * G.variances + s * G.variances.mean())
    if not m or m >= (k := len(G.variances)):
        return G
    values, axes = G.principal_axes()
    m = max(min(m, len(values) - 1), 0)
    return Factored((axes[:, :m] * np.sqrt(values[:m])).T, np.full(k, values[m:].sum() / (k - m)))


def supported_dimensions(dof: Array | float) -> Array:
    """How many dimensions a covariance may have for its degrees of freedom; at most half."""
    return np.minimum(dof / _DOF_A_DIMENSION + _SPARE_DIMENSIONS, dof / 2)


def is_trusted(G: Covariance, dof: float) -> bool:
    """Whether G, if it is regular, is a good estimate as it is."""
    return is_diagonal(G) or bool(len(G.variances) <= supported_dimensions(dof))


def repaired(G: Covariance, means: Array | None, ranges: Array, dof: float) -> Whitener:
    """A whitener for any covariance, which is shrunk if it is singular or not trusted.

    The target is a sphere in units of `ranges`, each feature's range around the class means. Those
    make the result independent of the features' scales, and unlike deviations they do not blow up
    a pixel that is seldom on. Given the class means, useless directions may be dropped.
    """
    if is_trusted(G, dof) and (whitener := G.whitener()):
        return whitener
    k = len(ranges)
    units = np.full(k, ranges.max()) if _are_principal_components(G, dof) else ranges
    scaled = G.whitened(Whitener(1 / units, 0.0))
    variance = scaled.variances.mean() or _DEFAULT_VARIANCE
    if is_diagonal(G):
        amount = _DIAGONAL_SHRINKAGE
    else:
        values = scaled.eigenvalues()
        values = values[values > NEGLIGIBLE * values[-1]]
        ridge = _least_ridge(values, float(supported_dimensions(dof)))
        amount = ridge / (ridge + variance)
        is_degenerate = 0 < len(values) < min(k, dof)  # And not just for lack of objects.
        if is_degenerate and means is not None and (found := _useful_axes(scaled, means / units)):
            variances = (1 - amount) * found[0] + amount * variance
            logdet = np.log(variances).sum() + 2 * len(variances) * np.log(units).mean()
            return Whitener(found[1] / np.sqrt(variances) / units[:, None], float(logdet))
        # Where the objects ask for no ridge, the target counts as one object for each dimension.
        amount = max(amount or k / (k + dof), _LEAST_SHRINKAGE)
    whitener = G.blend(1 - amount, amount * variance * units**2).whitener()
    assert whitener is not None
    return whitener


def _least_ridge(values: Array, dimensions: float) -> float:
    """The least ridge for which sum(values / (values + ridge)) <= dimensions."""
    if len(values) <= dimensions or not dimensions:
        return 0.0
    # The sum falls and is convex, so Newton's steps from 0 rise to the root and never pass it.
    ridge = 0.0
    for _ in range(_MOST_STEPS):
        shares = values / (values + ridge)
        step = (shares.sum() - dimensions) / (shares / (values + ridge)).sum()
        ridge += step
        if step <= _TOLERANCE * ridge:
            break
    return ridge


def _useful_axes(G: Covariance, means: Array) -> tuple[Array, Array] | None:
    """The variances and axes along which the classes vary, if other directions are of no use.

    That is so where features are linear combinations of others: the class means then agree in
    every direction that is dropped.
    """
    values, axes = G.principal_axes()
    shifts = means - means[0]
    outside = squared_norms(shifts - shifts @ axes @ axes.T).max()
    return None if outside > NEGLIGIBLE else (values, axes)


def _are_principal_components(G: Covariance, dof: float) -> bool:
    """Whether the features correlate less than independent ones would by chance.

    Then they were decorrelated on these very objects: they share a unit, and their sizes matter.
    """
    k = len(G.variances)
    if is_diagonal(G) or k < _FEW_FEATURES or k > 2 * dof or not G.variances.all():
        return False
    squares = G.whitened(Whitener(G.variances**-0.5, 0.0)).sum_of_squares() - k
    return squares < _BELOW_CHANCE * k * (k - 1) / dof
