"""rejectc: a classifier that may refuse to decide."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from prtoolbox.algebra import Dataset, Mapping, routine
from prtoolbox.base import Array, check_number
from prtoolbox.evaluation import (
    column_labels,
    confidences,
    one_column_each,
    outputs_of,
    with_reject,
)


class Reject(Mapping, kind="reject"):
    """A classifier's outputs, and a constant last column that wins where all of them are lower."""

    level: float
    """The constant, or its logarithm if `is_log`."""
    is_log: bool
    normalised: bool
    """Whether the outputs are turned into confidences first, as for type 'ambiguity'."""

    _internal = ("level", "is_log")

    @property
    def threshold(self) -> float:
        """The least output that is not rejected."""
        return math.exp(self.level) if self.is_log else self.level

    def map(self, A: Dataset) -> Dataset:
        """Append the column."""
        values = _levels(A, self.is_log, self.normalised)
        column = np.full((len(A), 1), self.level)
        return A.with_data(np.hstack([values, column]), is_log=self.is_log)


def _levels(R: Dataset, is_log: bool, normalised: bool) -> Array:
    """The outputs, one a class, on the scale on which they are compared with the threshold."""
    R = confidences(R, "rejectc") if normalised else one_column_each(R, "rejectc")
    return R.logdata if is_log else R.data


def _quantile(values: Array, copies: Array | None, frac: float) -> float:
    """The least value up to which lies this fraction of the objects; below all, for 0."""
    if copies is None:
        values, counts = np.sort(values), np.arange(1, len(values) + 1)
    else:
        order = np.argsort(values)
        values, counts = values[order], copies[order].cumsum()
    # Rounding keeps a product such as 0.07 * 100 from counting one object more.
    wanted = min(round(frac * counts[-1], 6), counts[-1])
    return float(values[np.searchsorted(counts, wanted)] if wanted else np.finfo(float).min)


@routine(
    files=True,
    options={"type": ("ambiguity", "outlier", "a", "o")},
    outputs=("threshold",),
    weights="used",
)
def rejectc(
    A: Dataset, w: Any = None, frac: Any = 0.05, type: str = "ambiguity"
) -> tuple[Mapping, float]:
    """Let a classifier reject the objects that it is least sure of.

        V = rejectc(A, W, frac, type)
        U = qdc * rejectc([], frac, type)

    V has one more column than W, labelled NaN or '', which holds `V.threshold`. It wins for about
    the fraction `frac` of A. An untrained W is first trained on A. Confidences are higher on the
    training set than on new data, so other objects than W's own give a truer fraction.

    'ambiguity' or 'a'   rejects by the largest confidence: objects between the classes
    'outlier' or 'o'     rejects by the largest raw output: with densities, objects far from all

    `labeld` gives NaN or '' for a rejected object, `confmat` counts it in a column of its own, and
    `testc` counts it as an error.

    >>> A = gendatb(seed=0)
    >>> int((A * rejectc(A, qdc(A), 0.11) * labeld == "").sum())
    10

    References: Chow, "On optimum recognition error and reject tradeoff", IEEE Transactions on
    Information Theory, 1970.

    See also: classc, prroc, confmat
    """
    if w is not None and not isinstance(w, Mapping):  # rejectc(A, frac, type)
        V = rejectc(A, None, w, frac if isinstance(frac, str) else type)
        return V, V.threshold
    frac = check_number(frac, "The fraction to reject", least=0, most=1)
    W = None if w is None else w.fit(A)
    R = one_column_each(outputs_of(A, W, "rejectc"), "rejectc")
    normalised = type.startswith("a")
    is_log = normalised or R.is_log
    level = _quantile(_levels(R, is_log, normalised).max(axis=1), R.copies, frac)
    labels = with_reject(column_labels(R, "rejectc"))
    V = Reject(level, is_log, normalised, labels=labels, classifier=True, name="rejectc")
    return (V if W is None else W * V), V.threshold
