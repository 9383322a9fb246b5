"""Indicators: features that are mostly at one value, or at their lowest and highest.

One-hot columns are of this kind, and so are counts or changes that are mostly 0, and rare pixels.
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
"""The share of the objects that an indicator has at one value, or at its two extremes together."""

_UNIFORM_VARIANCE = 1 / 12
"""That of an interval of length 1."""

_PROBED_ROWS = 64
"""So many rows rule out the features that are far from that share, which saves two passes."""


def indicator_steps(data: ClassData) -> Array:
    """For each indicator, how far objects lie from its commonest value if they are not on it.

    That is 1 for a feature of 0s and 1s. Other features, and constant ones, get 0.
    """
    steps, probe = np.zeros(data.X.shape[1]), _probe(data)
    at_extremes = (probe == probe.min(axis=0)) | (probe == probe.max(axis=0))
    is_extreme = at_extremes.sum(axis=0) >= len(probe) / 2
    is_repeated = (probe[1:] == probe[:-1]).sum(axis=0) >= len(probe) / 4
    if not (is_extreme | is_repeated).any():
        return steps
    low, high = data.extremes()
    if len(outer := np.flatnonzero(is_extreme)):
        steps[outer] = _steps_from_extremes(data, outer, low[outer], high[outer])
    if len(rest := np.flatnonzero(is_repeated & (steps == 0) & (low < high))):
        # A value that most objects have is their median.
        medians = np.sort(probe[:, rest], axis=0)[len(probe) // 2]
        inside = (low[rest] < medians) & (medians < high[rest])
        if inside.any():
            steps[rest[inside]] = _steps_from(data, rest[inside], medians[inside])
    return steps


def _steps_from_extremes(data: ClassData, features: Array, low: Array, high: Array) -> Array:
    """The steps of those of the features that are mostly at their extremes, and else 0."""
    block_sums = partial(_extreme_counts, features, low, high)
    at_low, at_high, above_low = reduce_rows(block_sums, data.X, data.copies)
    total = data.sizes.sum()
    # Any feature has an object at each extreme, so those two do not count.
    mostly = (at_low + at_high - 2 >= _MOSTLY * (total - 2)) & (total > 2)
    distances = np.where(at_low >= at_high, above_low, total * (high - low) - above_low)
    others = total - np.maximum(at_low, at_high)
    return np.divide(distances, others, np.zeros(len(low)), where=mostly & (others > 0))


def _steps_from(data: ClassData, features: Array, values: Array) -> Array:
    """The steps of those of the features that are mostly at these values, and else 0."""
    others, distances = reduce_rows(partial(_departures, features, values), data.X, data.copies)
    return np.where(others <= (1 - _MOSTLY) * data.sizes.sum(), distances / others, 0)


def variance_floors(data: ClassData) -> Array:
    """The least variance that each feature should have in a class: 0, except for indicators.

    A value stands for an interval as long as the step, whose variance is step^2 / 12 (Sheppard's
    correction). A feature of 0s and 1s has less if under 9% of a class differ from the rest. At the
    floor, a normal density holds a 1 against the class about as much as the true odds do.
    """
    return indicator_steps(data) ** 2 * _UNIFORM_VARIANCE


def indicator_widths(data: ClassData) -> Array:
    """The width of a normal kernel for each indicator, in all classes; 0 for other features.

    It is the step times the share of the variance that lies within the classes. So an indicator
    that says nothing of the class is smoothed away, and one that tells them apart is not. The
    kernel's variance is at least that of `variance_floors`.
    """
    steps = indicator_steps(data)
    if len(features := np.flatnonzero(steps)):
        within = data.squares()[1][:, features].sum(axis=0) / max(data.degrees_of_freedom, 1)
        shares = within / data.overall_deviations()[features] ** 2
        steps[features] *= shares.clip(np.sqrt(_UNIFORM_VARIANCE), 1)
    return steps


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


def _departures(features: Array, values: Array, X: Array, copies: Array | None) -> Sums:
    """For these features, the objects that differ from the values, and the sum of how far."""
    distances = np.abs(X.take(features, axis=1) - values)
    copies = np.ones(len(X)) if copies is None else copies
    return copies @ (distances > 0), copies @ distances
