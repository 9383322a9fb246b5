"""Folds as weights: what each object counts for in training and in testing."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import blake2b

import numpy as np

from prtoolbox.algebra import Dataset, Folds
from prtoolbox.base import Array, reduce_rows

_FOLDS = 5


def fold_weights(A: Dataset, w: Array, rng: np.random.Generator) -> Iterator[Array]:
    """For each fold that tests anything, the training and the test weights: (2, objects).

    An object is held out with all its weight, as it is with all its copies. The exception is a cell
    of a table of counts, whose independent cases are dealt to the folds: held out whole, it would
    leave only the other labels of its features to learn from.
    """
    folds = Folds(A, _FOLDS, rng)
    ids, counts = folds.units.ids, np.bincount(folds.units.ids, w).clip(max=1e15).astype(np.int64)
    cells = np.empty(0, np.intp)
    dealt: Array = np.empty((0, len(folds)), np.int64)
    if A.groups is None and A.colkeys is None and counts.max() > 1:
        cells = np.flatnonzero((counts[ids] > 1) & _also_with_another_label(A))
        dealt = rng.multinomial(counts, np.full(len(folds), 1 / len(folds)))[ids[cells]]
    for fold, (train, test) in enumerate(folds):
        shares = np.zeros((2, len(A)))
        shares[0, train] = shares[1, test] = 1
        tested = dealt[:, fold] / counts[ids[cells]]
        shares[:, cells] = 1 - tested, tested
        # A class cannot be held out as a whole: nothing could then be learnt about it.
        unseen = (np.bincount(A.nlab, shares[0] * w) == 0)[A.nlab]
        shares[0, unseen], shares[1, unseen] = 1, 0
        if shares[1] @ w:
            yield shares * w


def _also_with_another_label(A: Dataset) -> Array:
    """Which objects have the features of an object of another class."""

    def of_rows(block: Array) -> tuple[list[str]]:
        return ([blake2b(row.tobytes(), digest_size=8).hexdigest() for row in block],)

    (checksums,) = reduce_rows(of_rows, A.data)
    _, firsts, patterns = np.unique(checksums, return_index=True, return_inverse=True)
    return np.isin(patterns, patterns[A.nlab != A.nlab[firsts][patterns]])
