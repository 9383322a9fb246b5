"""Statistics of rows that each stand for a number of copies, which need not be whole.

`copies` has one positive entry a row, or is None if each row stands for itself.
"""

from __future__ import annotations

import numpy as np

from prtoolbox.base import Array

_MOST_DRAWS = 10
"""Weighted rows are spelled out as at most this many objects a row, to bound the memory."""


def scaled_rows(Z: Array, factors: Array | None) -> Array:
    """Each row times its factor, if there are any."""
    return Z if factors is None else Z * factors[:, None]


def unbiased_divisors(sizes: Array) -> Array:
    """What divides a scatter to give an unbiased covariance: the size less 1.

    Light rows can scatter although they add up to less than one object, so below a size of 2 the
    divisor is half the size.
    """
    return np.maximum(sizes - 1, sizes / 2)


def weighted_median(values: Array, copies: Array | None) -> float:
    """The median of all copies; between two middle values it is their mean."""
    if copies is None:
        return float(np.median(values))
    lower = np.quantile(values, 0.5, weights=copies, method="inverted_cdf")
    upper = -np.quantile(-values, 0.5, weights=copies, method="inverted_cdf")
    return float(lower + upper) / 2


def sample_size(copies: Array) -> int:
    """How many objects to draw for these rows: as many as they stand for, within limits."""
    return int(np.clip(round(copies.sum()), len(copies), _MOST_DRAWS * len(copies)))


def systematic_sample(copies: Array, n: int) -> Array:
    """n row numbers, in which each row occurs in proportion to its copies.

    With whole copies that add up to n, this is `np.repeat` of the row numbers.
    """
    ends = np.cumsum(copies)
    return np.searchsorted(ends, (np.arange(n) + 0.5) * (ends[-1] / n))
