"""Shrinking scarce and singular covariances, for `fisherm` and the normal classifiers."""

from __future__ import annotations

import numpy as np

from prtoolbox.algebra import Dataset, class_data
from prtoolbox.base import Array, warn
from prtoolbox.numerics import Covariance, Whitener, is_trusted, repaired

_SQUARABLE = 1e150
"""Numbers between this and its inverse can be squared in double precision."""


def pooled_whitener(
    A: Dataset, means: Array, G: Covariance, who: str, *, automatic: bool = True
) -> tuple[Whitener, Array | None]:
    """A whitener for the classes' mean covariance, and the features that it takes, if not all.

    G is shrunk if it is singular, and with `automatic` also if it rests on too few objects.
    """
    dof = class_data(A).degrees_of_freedom
    if not automatic or is_trusted(G, dof):
        if whitener := G.whitener():
            return whitener, None
        warn_singular(A, who)
    features, ranges = varying_features(A, means, who)
    if features is not None:
        G, means = G.restricted(features), means[:, features]
    if not automatic and (whitener := G.whitener()):
        return whitener, features
    return repaired(G, means, ranges, dof), features


def varying_features(
    A: Dataset, means: Array, who: str, *, keep_all: bool = False
) -> tuple[Array | None, Array]:
    """The features that are not constant (None for all), and their ranges around the class means.

    One that varies only between classes gets that range. With `keep_all` the constant ones stay,
    with a typical range.
    """
    low, high = class_data(A).extremes(means)
    ranges = np.where(high > low, high - low, np.ptp(means, axis=0))
    if not ranges.any():
        raise ValueError(f"{who} got objects that are all the same; it needs some that differ.")
    if ranges.max() > _SQUARABLE or ranges[ranges > 0].min() < 1 / _SQUARABLE:
        raise ValueError(f"{who} cannot square numbers of this size; use scalem('domain') first.")
    if keep_all:
        ranges[ranges == 0] = np.median(ranges[ranges > 0])
    return None if ranges.all() else np.flatnonzero(ranges), ranges[ranges > 0]


def warn_singular(A: Dataset, who: str) -> None:
    """Say that a covariance was repaired."""
    if A.columns.variables is not None:  # A category's indicators always add up to 1.
        return
    warn(
        f"{who} found a singular covariance (too few objects, or constant or dependent features) "
        "and shrank it to one that works."
    )
