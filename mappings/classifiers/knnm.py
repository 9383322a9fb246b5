"""knnm: the k-nearest-neighbour density estimate."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from prtoolbox.algebra import Dataset, Mapping, class_data, routine
from prtoolbox.base import CACHE, Array, check_count, map_rows
from prtoolbox.numerics import Search, log_of, logsumexp, neighbours_needed, shares_of_k

_CLOSEST = 1e-24
"""The least squared distance, which keeps the estimate finite on top of k training objects."""


class NeighbourDensity(Mapping, kind="neighbour_density"):
    """The sum over the classes of prior * k / (size * volume of the ball that holds k objects)."""

    objects: Dataset
    """The training set."""
    k: Array
    """The number of neighbours in each class."""
    deviations: Array
    """What each feature is divided by in each class, classes by features."""

    size_out = 1

    @cached_property
    def _searches(self) -> list[Search]:
        classes = zip(self.objects.by_class(), self.deviations, strict=True)
        return [Search(X / s) for X, s in classes]

    @cached_property
    def _class_copies(self) -> list[Array | None]:
        return class_data(self.objects).class_copies()

    def map(self, A: Dataset) -> Dataset:
        """The density, as its logarithm."""
        most = max(map(neighbours_needed, self._class_copies, self.k))
        rows = max(16 * CACHE // max(most, A.shape[1]), 64)
        return A.with_log(map_rows(self._log_density, A.data, rows)[:, None])

    def _log_density(self, X: Array) -> Array:
        squares = np.column_stack([self._squared_radii(X, j) for j in range(len(self.k))])
        # In d dimensions a ball has the volume (pi r^2)^(d / 2) / Gamma(d / 2 + 1).
        half, T = X.shape[1] / 2, self.objects
        log_volumes = half * np.log(np.pi * squares.clip(_CLOSEST)) - math.lgamma(half + 1)
        log_masses = log_of(T.class_priors * np.minimum(self.k / T.class_totals, 1))
        return logsumexp(log_masses - log_volumes - np.log(self.deviations).sum(axis=1))

    def _squared_radii(self, X: Array, j: int) -> Array:
        """Those of the balls around the rows that hold k objects of class j."""
        k, copies = self.k[j], self._class_copies[j]
        found, squares = self._searches[j].nearest(
            X / self.deviations[j], neighbours_needed(copies, k)
        )
        if copies is None:
            return squares[:, -1]
        return np.where(shares_of_k(found, copies, k) > 0, squares, 0).max(axis=1)


@routine(reads_labels=True, weights="used")
def knnm(A: Dataset, k: int | None = None) -> NeighbourDensity:
    """The k-nearest-neighbour density estimate.

        W = A * knnm(k)
        density = B * W

    The output is one column: the sum of the class densities times their priors, or the estimate
    from all objects if they have no labels. Features are standardised within each class. k is the
    root of the class size by default, and at most that size.

    >>> X = np.array([[0.0], [1.0], [2.0], [3.0]])
    >>> round(float(np.array([1.5]) * knnm(X, 2)), 6)
    0.5

    References: Loftsgaarden and Quesenberry, "A nonparametric estimate of a multivariate density
    function", Annals of Mathematical Statistics, 1965.

    See also: parzenm, gaussm, knnc
    """
    A = A.as_classes()
    sizes = A.class_totals
    wanted = np.sqrt(sizes).round() if k is None else check_count(k, "k", most=int(sizes.max()))
    counts = np.minimum(wanted, sizes).clip(1).astype(int)
    return NeighbourDensity(A, counts, class_data(A).usable_deviations())
