"""The checks on data that all routines share."""

from __future__ import annotations

import math
from typing import Literal, TypeAlias

import numpy as np

from prtoolbox.base import Array, is_lazy, listing, reduce_rows
from prtoolbox.data.dataset import Dataset
from prtoolbox.data.objects import SomeObjects

Accepts: TypeAlias = Literal["finite", "infinite", "gaps", "anything"]
"""The values that a routine takes: 'infinite' adds +inf, as dissimilarities need, 'gaps' adds
NaN, and 'anything' leaves all checks to the routine."""


def check_values(A: Dataset, who: str, accepts: Accepts = "finite", first_row: int = 0) -> None:
    """Raise if the dataset is empty or holds NaN or infinity. Densities are read as logarithms."""
    if accepts == "anything":
        return
    if 0 in A.shape:
        raise ValueError(
            f"{who} got an empty dataset ({A.shape[0]} by {A.shape[1]}); "
            "it needs at least one object and one feature."
        )
    x = A.values
    if not is_lazy(x) and _surely_finite(x):
        return
    allowed = -np.inf if A.is_log else np.inf if accepts == "infinite" else 0.0

    def first_bad(block: Array, rows: Array) -> tuple[list[tuple[int, int, float]]]:
        bad = ~np.isfinite(block) & (block != allowed)
        if accepts == "gaps":
            bad &= ~np.isnan(block)
        i, j = divmod(int(bad.argmax()), block.shape[1])
        return ([(int(rows[i]), j, float(block[i, j]))] if bad[i, j] else [],)

    (found,) = reduce_rows(first_bad, x, first_row + np.arange(len(A)))
    if found:
        row, column, value = min(found)
        where = f"at row {row}, column {column} (counted from 0)"
        if math.isnan(value):
            raise ValueError(
                f"{who} got NaN {where}. Fill or remove gaps with misval, as in "
                "A * (misval('mean') * ldc), or misval('linear') for signals."
            )
        raise ValueError(
            f"{who} got an infinite value ({value}) {where}. Remove that object or feature, or "
            "fill in a finite value."
        )


def _surely_finite(x: Array) -> bool:
    return math.isfinite(np.einsum("ij->", x))  # No BLAS: its threads would spin on afterwards.


def check_classes(A: SomeObjects, who: str) -> SomeObjects:
    """The labelled objects and their own classes, of which there must be two or more."""
    if not len(A):
        raise ValueError(f"{who} got an empty dataset; it needs objects of two or more classes.")
    A = A.labelled().without_empty_classes()
    if not len(A.lablist):
        raise ValueError(f"{who} needs labelled data; make it with prdataset(X, labels).")
    if len(A.lablist) == 1:
        raise ValueError(
            f"{who} needs at least two classes, but the data has only one class "
            f"({listing(A.lablist)}). Add objects of another class."
        )
    return A
