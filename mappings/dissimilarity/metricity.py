"""Measuring and repairing what keeps dissimilarities from being a metric, and scaling them."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.algebra import Dataset, Scalar, routine
from prtoolbox.base import CACHE, Array, check_count, generator, progress, reduce_rows, row_blocks
from prtoolbox.mappings.dissimilarity.matrix import (
    as_square,
    check_not_negative,
    check_room,
    symmetrised,
    values_of,
)

_SYMMETRIC = {
    "average": lambda X: (X + X.T) / 2,
    "min": lambda X: np.minimum(X, X.T),
    "max": lambda X: np.maximum(X, X.T),
    "lower": lambda X: np.where(np.tri(len(X), dtype=bool), X, X.T),
    "upper": lambda X: np.where(np.tri(len(X), dtype=bool), X.T, X),
}


def _differences(X: Array, Y: Array) -> Array:
    """X - Y, which is 0 where both are infinite."""
    return np.subtract(X, Y, out=np.zeros_like(X), where=X != Y)


@routine(
    terminal=True,
    options={"type": tuple(_SYMMETRIC)},
    outputs=("AS",),
    accepts="infinite",
    weights="carried",
)
def makesym(
    D: Dataset, type: str = "average", *, nargout: int | None = None
) -> Dataset | tuple[Dataset, Dataset]:
    """Make a square dissimilarity matrix symmetric.

        S = makesym(D, type)
        S, AS = makesym(D, type, nargout=2)

    'average', 'min' and 'max' combine D with its transpose; 'lower' and 'upper' mirror that
    triangle. AS is the asymmetric part, half the difference between D and its transpose.

    >>> makesym(np.array([[0, 1], [3, 0]]))
    array([[0., 2.],
           [2., 0.]])

    See also: asymmetry, makemetric
    """
    D = as_square(D, "makesym")
    check_room(len(D), 1, "makesym")
    X = values_of(D)
    S = D.with_values(_SYMMETRIC[type](X))
    return S if nargout in (None, 1) else (S, D.with_values(_differences(X, X.T) / 2))


@routine(terminal=True, accepts="infinite")
def asymmetry(D: Dataset) -> float:
    """How asymmetric a square dissimilarity matrix is, from 0 to 2.

        a = asymmetry(D)

    It is the mean over all entries of |D[i, j] - D[j, i]|, divided by the mean size of the two.
    That is the formula in the manual of DisTools, whose code returns half of it.

    >>> asymmetry(np.array([[0, 1], [3, 0]]))
    0.5

    See also: makesym, nmf, nef
    """
    X, total = values_of(as_square(D, "asymmetry")), 0.0
    for rows in row_blocks(len(X), len(X), least=32):
        ours, theirs = X[rows], np.ascontiguousarray(X[:, rows].T)
        gaps, sizes = np.abs(_differences(ours, theirs)), np.abs(ours) + np.abs(theirs)
        shares = np.divide(gaps, sizes, out=np.sign(gaps), where=(gaps > 0) & (gaps < np.inf))
        total += shares.sum(dtype=float)
    return float(2 * total / X.size)


@routine(terminal=True, accepts="infinite", weights="carried")
def makemetric(D: Dataset) -> Dataset:
    """Shorten dissimilarities until they are a metric.

        M = makemetric(D)

    Each entry becomes the length of the shortest path between its objects, in either direction.
    The time grows with the cube of the number of objects.

    >>> makemetric(np.array([[0, 1, 5], [1, 0, 1], [5, 1, 0]]))[0]
    array([0., 1., 2.])

    References: Floyd, "Algorithm 97: Shortest path", Communications of the ACM, 1962.

    See also: nmf, makesym
    """
    D = as_square(D, "makemetric")
    check_room(len(D), 2, "makemetric")
    paths = _SYMMETRIC["min"](values_of(D)).astype(float, order="C")
    np.fill_diagonal(paths, 0)
    check_not_negative(paths, "makemetric")
    _shorten(paths)
    return D.with_values(paths)


def _shorten(paths: Array) -> None:
    """Floyd's algorithm on a symmetric matrix, in place, with a block of rows at a time as stops.

    A block is kept up to date only from its diagonal onwards; the rest is mirrored when needed.
    """

    def mirror(rows: slice) -> None:
        paths[rows, : rows.start] = paths[: rows.start, rows].T

    def relax(rows: slice, first: int, stops: slice) -> None:
        """Shorten the paths from these rows to the columns from `first`, by way of each stop."""
        block = paths[rows, first:]
        detours = np.empty_like(block)
        for stop in paths[stops]:
            np.minimum(block, np.add(stop[rows, None], stop[first:], out=detours), out=block)

    blocks = row_blocks(len(paths), len(paths), CACHE // 2, least=8)
    for stops in progress(blocks, "makemetric"):
        mirror(stops)
        relax(stops, 0, stops)
        for rows in blocks:
            if rows != stops:
                relax(rows, rows.start, stops)
    for rows in blocks:
        mirror(rows)


@routine(terminal=True, outputs=("C",), accepts="infinite")
def nmf(D: Dataset, n: int | None = None, *, seed: Any = None) -> tuple[float, float]:
    """The non-metric fraction: the share of triangles that break the triangle inequality.

        F = nmf(D)
        F, C = nmf(D, n, nargout=2)

    D is first averaged with its transpose. C is the largest violation: the least constant that,
    added off the diagonal, repairs all triangles (DisTools gives the largest surplus). With n, only
    n random objects are used; the time grows with the cube of their number.

    >>> nmf(np.array([[0, 1, 5], [1, 0, 1], [5, 1, 0]]), nargout=2)
    (0.111..., 3.0)

    See also: makemetric, nef, asymmetry
    """
    X = symmetrised(D, "nmf")
    m = len(X) if n is None else min(check_count(n, "nmf's number of objects n"), len(X))
    check_room(m, 1, "nmf")
    some = np.arange(m) if m == len(X) else generator(seed).choice(len(X), m, replace=False)
    # A triangle that is flat but for rounding does not count as broken.
    rounding = max(4 * float(np.finfo(X.dtype).eps), 1e-10)
    X = X[np.ix_(some, some)].astype(float, copy=False)
    np.fill_diagonal(X, 0)
    broken, worst = 0, 0.0
    for block in progress(row_blocks(m, m, least=8), "nmf"):
        ends = X[block]
        limits = ends * (1 - rounding * np.sign(ends))
        for i in range(block.stop - 1):
            later = slice(max(i + 1 - block.start, 0), None)
            # Entry (j, k) is the way from i to the later object j by way of k.
            detours = ends[later] + X[i]
            shortest = detours.min(axis=1)
            if (shorter := shortest < limits[later, i]).any():
                broken += int(np.count_nonzero(detours < limits[later, i, None]))
                worst = max(worst, (ends[later, i][shorter] - shortest[shorter]).max())
    return float(2 * broken / max(m * m * (m - 1), 1)), float(worst)


@routine(options={"type": ("mean", "max")}, accepts="infinite")
def disnorm(D: Dataset, type: str = "mean") -> Scalar:
    """Scale dissimilarities so that their mean or their maximum in the training set is 1.

        W = disnorm(D, type)
        S = T * W

    Infinite entries do not count, and nor does an object's dissimilarity to itself.

    >>> D = dismat([[0, 4], [4, 0]])
    >>> +(D * disnorm(D))
    array([[0., 1.],
           [1., 0.]])

    See also: proxm, scalem
    """

    def summary(block: Array) -> tuple[float, int, list[float]]:
        if block.max() == np.inf:
            block = block[block < np.inf]
        return block.sum(dtype=float), block.size, [float(block.max(initial=0))]

    total, count, maxima = reduce_rows(summary, D.data)
    m, n = D.shape
    own = m if m == n else 0  # The entries that compare an object with itself.
    if D.colkeys is not None:
        own = np.isin(D.colkeys, D.keys).sum()
    scale = max(maxima) if type == "max" else total / max(count - own, 1)
    return Scalar(float(1 / abs(scale)) if scale else 1.0)
