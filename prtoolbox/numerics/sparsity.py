"""Indicators: features that are mostly at their lowest or highest value.

One-hot columns are of this kind, and so are counts that are mostly 0 and pixels that are seldom on.
Their variance in a class rests on the few objects that differ, and is often near 0 by accident.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from prtoolbox.base import Array, Sums, is_lazy, reduce_rows
from prtoolbox.numerics.copies import systematic_sample
from prtoolbox.numerics.moments import ClassData
from prtoolbox.numerics.thinning import strided

_MOSTLY = 0.75
"""The share of the objects that an indicator has at its two extremes together."""

_PROBED_ROWS = 64
"""So many rows rule out the features with under half at the extremes, which saves two passes."""


def indicator_steps(data: ClassData) -> Array:
    """For each indicator, how far objects lie from its commoner extreme if they are not on it.

    That is 1 for a feature of 0s and 1s. Other features, and constant ones, get 0.
    """
    steps = np.zeros(data.X.shape[1])
    probe = _probe(data)
    at_extremes = (probe == probe.min(axis=0)) | (probe == probe.max(axis=0))
    (candidates,) = (at_extremes.sum(axis=0) >= len(probe) / 2).nonzero()
    if not len(candidates):
        return steps
    low, high = np.array(data.extremes())[:, candidates]
    block_sums = partial(_extreme_counts, candidates, low, high)
    at_low, at_high, above_low = reduce_rows(block_sums, data.X, data.copies)
    total = data.sizes.sum()
    # Any feature has an object at each extreme, so those two do not count.
    mostly = (at_low + at_high - 2 >= _MOSTLY * (total - 2)) & (total > 2)
    distances = np.where(at_low >= at_high, above_low, total * (high - low) - above_low)
    others = total - np.maximum(at_low, at_high)
    steps[candidates] = np.divide(
        distances, others, np.zeros(len(low)), where=mostly & (others > 0)
    )
    return steps


def variance_floors(data: ClassData) -> Array:
    """The least variance that each feature should have in a class: 0, except for indicators.

    A value stands for an interval as long as the step, whose variance is step^2 / 12 (Sheppard's
    correction). A feature of 0s and 1s has less if under 9% of a class differ from the rest. At the
    floor, a normal density holds a 1 against the class about as much as the true odds do.
    """
    return indicator_steps(data) ** 2 / 12


def _probe(data: ClassData) -> Array:
    """A few of the objects. Of a Dask array they are the first, which need only one chunk."""
    if is_lazy(data.X):
        return np.asarray(data.X[:_PROBED_ROWS])
    if data.copies is None:
        return strided(data.X, _PROBED_ROWS)
    return data.X[systematic_sample(data.copies, _PROBED_ROWS)]


def _extreme_counts(
    features: Array, low: Array, high: Array, X: Array, copies: Array | None
) -> Sums:
    """For these features, the objects at each extreme, and the sum of the heights above `low`."""
    X, copies = X.take(features, axis=1), np.ones(len(X)) if copies is None else copies
    return copies @ (X == low), copies @ (X == high), copies @ (X - low)
