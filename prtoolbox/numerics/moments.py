"""Class means, variances and covariances, each in one pass over row blocks.

Sums are taken around each class's first object, in double precision: that keeps data far from the
origin accurate, and gives a constant feature a variance of exactly 0. A single class that lies
around the origin is summed as it is.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from prtoolbox.base import CACHE, Array, Sums, check_memory, is_lazy, reduce_rows
from prtoolbox.numerics.covariance import Covariance, Dense, of_rows
from prtoolbox.numerics.indicators import sums_by_class
from prtoolbox.numerics.linalg import squared_norms

_TALL = 4
"""The rows a feature that a block needs, for its product to outweigh adding up k by k results."""

_MANY_ROWS = 1024
"""A block of this many rows outweighs the cost of handling it, however wide they are."""

_PROBED_ROWS, _NEAR_ORIGIN = 16, 8
"""Data is around the origin if its first row is within 8 times the range of its first 16."""


class ClassData(NamedTuple):
    """m objects with k features in c classes. Each object has a class, and each class an object."""

    X: Array
    """Shape (m, k); a NumPy or Dask array."""
    nlab: Array
    """Each object's class number."""
    sizes: Array
    """The number of objects in each class."""
    priors: Array
    copies: Array | None = None
    """For how many objects each row stands; `sizes` counts those."""

    @property
    def degrees_of_freedom(self) -> int:
        """The number of independent deviations from the class means."""
        return len(self.X) - len(self.sizes)

    @property
    def unbiased_weights(self) -> Array:
        """What each class's scatter weighs in the mean, by the priors, of the class covariances.

        A class of one object has no covariance, and the others share its weight.
        """
        priors = self.priors * (self.sizes > 1)
        return priors / (priors.sum() or 1) / np.maximum(self.sizes - 1, 1)

    def means(self) -> Array:
        """The class means, (c, k)."""
        origins = self._origins()
        (sums,) = reduce_rows(partial(_first_sums, origins), self.X, self.nlab)
        return origins + sums / self.sizes[:, None]

    def squares(self) -> tuple[Array, Array]:
        """The class means, and each class's sums of squared deviations from them; both (c, k)."""
        origins, sizes = self._origins(), self.sizes[:, None]
        sums, squares = reduce_rows(partial(_square_sums, origins), self.X, self.nlab)
        return origins + sums / sizes, (squares - sums**2 / sizes).clip(0)

    def variances(self) -> tuple[Array, Array]:
        """The class means and unbiased variances; both (c, k)."""
        means, squares = self.squares()
        return means, squares / np.maximum(self.sizes - 1, 1)[:, None]

    def overall_deviations(self) -> Array:
        """Each feature's standard deviation over all objects, (k,)."""
        m = len(self.X)
        one_class = ClassData(self.X, np.zeros(m, np.intp), np.array([m]), np.ones(1))
        return np.sqrt(one_class.variances()[1][0])

    def usable_deviations(self) -> Array:
        """Each class's standard deviations, with that of all objects, or a typical one, for a 0."""
        own = np.sqrt(self.variances()[1])
        if own.all():
            return own
        overall = self.overall_deviations()
        typical = np.median(overall[overall > 0]) if overall.any() else 1.0
        return np.where(own, own, np.where(overall, overall, typical))

    def pooled_covariance(self) -> tuple[Array, Covariance]:
        """The class means, and the mean by the priors of the unbiased class covariances."""
        return self.pooled_scatter(self.unbiased_weights)

    def biased_covariance(self) -> tuple[Array, Covariance]:
        """As `pooled_covariance`, but of the classes' maximum likelihood estimates."""
        return self.pooled_scatter(self.priors / self.sizes)

    def pooled_scatter(self, weights: Array) -> tuple[Array, Covariance]:
        """The class means, and the sum of the classes' scatter matrices, each times its weight."""
        X, nlab, sizes = self[:3]
        m, k = X.shape
        if m <= k:
            means, Z = self._centred()
            Z *= np.sqrt(weights)[nlab, None]
            return means, of_rows(Z)
        origins, top = self._origins(), weights.max()
        roots = None if np.ptp(weights) == 0 else np.sqrt(weights / top)
        rows = max(2 * CACHE // k, _TALL * k)
        block_sums = partial(_pooled_sums, origins, roots)
        sums, scatter = reduce_rows(block_sums, X, nlab, rows=rows, threads=True)
        shifts = sums * np.sqrt(weights / sizes)[:, None]
        return origins + sums / sizes[:, None], Dense(top * scatter - shifts.T @ shifts)

    def covariances(self, ddof: int = 1) -> tuple[Array, list[Covariance]]:
        """The class means and covariances, with the class size less `ddof` as divisor."""
        X, nlab, sizes = self[:3]
        c, k, divisors = len(sizes), X.shape[1], np.maximum(sizes - ddof, 1)
        if sizes.max() <= k:
            means, Z = self._centred()
            return means, [of_rows(Z[nlab == j] / np.sqrt(n)) for j, n in enumerate(divisors)]
        # Three stacks of matrices are alive at once: the total, a block's, and their sum.
        check_memory(3 * 8 * c * k * k, "A covariance for each class", "Use pcam first.")
        origins, rows = self._origins(), max(2 * CACHE // k, min(_TALL * k, _MANY_ROWS) * c)
        block_sums = partial(_class_sums, origins)
        sums, scatters = reduce_rows(block_sums, X, nlab, rows=rows, threads=True)
        shifts = sums / sizes[:, None]
        scatters -= sums[:, :, None] * shifts[:, None]
        scatters /= divisors[:, None, None]
        return origins + shifts, [Dense(G) for G in scatters]

    def extremes(self, means: Array | None = None) -> tuple[Array, Array]:
        """Each feature's smallest and largest value, or deviation from these class means."""
        block_extremes = partial(_extremes, np.zeros((1, 1)) if means is None else means)
        rows = max(CACHE // self.X.shape[1], _MANY_ROWS)
        lows, highs = reduce_rows(block_extremes, self.X, self.nlab, rows=rows, threads=True)
        return np.min(lows, axis=0), np.max(highs, axis=0)

    def _origins(self) -> Array:
        """The point around which each class is summed, (c, k)."""
        if len(self.sizes) == 1:
            sample = np.asarray(self.X[:_PROBED_ROWS], float)
            near_zero = (np.abs(sample[0]) <= _NEAR_ORIGIN * np.ptp(sample, axis=0)).all()
            return np.zeros_like(sample[:1]) if near_zero else sample[:1]
        first = np.empty(len(self.sizes), np.intp)
        first[self.nlab[::-1]] = np.arange(len(self.nlab))[::-1]
        return np.asarray(self.X[first], float)

    def _centred(self) -> tuple[Array, Array]:
        """The class means, and all objects less the mean of their class, in memory."""
        if is_lazy(self.X):
            what = "A covariance of more features than objects holds all its data at once, which"
            check_memory(self.X.nbytes, what, "Use a sample.")
        X = np.asarray(self.X)
        means = self._replace(X=X).means()
        return means, X - (means[self.nlab] if len(means) > 1 else means)


def weighted_mean(means: Array, weights: Array) -> Array:
    """The mean of the rows by weights that sum to 1; exact for a feature that is constant."""
    return means[0] + weights @ (means - means[0])


def _around(origins: Array, X: Array, nlab: Array) -> Array:
    """Each row less the origin of its class, in double precision."""
    if len(origins) == 1:
        return X - origins if origins.any() else X.astype(float, copy=False)
    Z = origins.take(nlab, axis=0)
    return np.subtract(X, Z, out=Z)


def _extremes(origins: Array, X: Array, nlab: Array) -> Sums:
    Z = _around(origins, X, nlab)
    return [Z.min(axis=0)], [Z.max(axis=0)]


def _first_sums(origins: Array, X: Array, nlab: Array) -> Sums:
    return (sums_by_class(_around(origins, X, nlab), nlab, len(origins)),)


def _square_sums(origins: Array, X: Array, nlab: Array) -> Sums:
    Z, c = _around(origins, X, nlab), len(origins)
    sums = sums_by_class(Z, nlab, c)
    if c == 1:  # Z may be the caller's own data, which must not be squared in place.
        return sums, squared_norms(Z.T)[None]
    return sums, sums_by_class(np.square(Z, out=Z), nlab, c)


def _pooled_sums(origins: Array, roots: Array | None, X: Array, nlab: Array) -> Sums:
    Z = _around(origins, X, nlab)
    sums = sums_by_class(Z, nlab, len(origins))
    if roots is not None:
        Z *= roots[nlab, None]
    return sums, Z.T @ Z


def _class_sums(origins: Array, X: Array, nlab: Array) -> Sums:
    c, k = origins.shape
    X, ones = np.ascontiguousarray(X, float), np.ones(len(X))
    sums, scatters = np.empty((c, k)), np.empty((c, k, k))
    for j, origin in enumerate(origins):
        Z = X.compress(nlab == j, axis=0)
        Z -= origin
        np.matmul(ones[: len(Z)], Z, out=sums[j])
        np.matmul(Z.T, Z, out=scatters[j])
    return sums, scatters
