"""Seeds, classes and weights in the forms that scikit-learn takes, and its warnings."""

from __future__ import annotations

import threading
import warnings
from contextlib import ExitStack
from typing import Any

import numpy as np

from prtoolbox.algebra import Dataset
from prtoolbox.base import Array, generator, require
from prtoolbox.numerics import classes_by_first_row


def random_state(seed: Any) -> int:
    """scikit-learn's `random_state` for a `seed=` argument."""
    return int(generator(seed).integers(1 << 31))


def class_numbers(A: Dataset) -> Array:
    """For each class, its number in the order of the classes' first objects.

    Initial weights, rounding and ties follow the numbers, so they must not come from the names.
    """
    return np.argsort(classes_by_first_row(A.nlab))


def sample_weight(A: Dataset) -> Array | None:
    """The object weights, scaled to give each class its prior if the priors are set."""
    if A.prior is None:
        return A.copies
    factors = A.class_totals.sum() * A.prior / A.class_totals
    # Sums of these rounded factors are exact, so equally good splits tie in any order of the rows.
    factors = factors.astype(np.float32).astype(float)[A.nlab]
    return factors if A.copies is None else factors * A.copies


class _Fitting:
    """A block in which scikit-learn may stop at its limit of iterations without a warning.

    Warning filters are the whole process's. So of threads that fit at the same time, the first sets
    them and the last restores them.
    """

    def __init__(self) -> None:
        self._lock, self._threads, self._filters = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        category = require("sklearn.exceptions").ConvergenceWarning
        with self._lock:
            if not self._threads:
                self._filters.enter_context(warnings.catch_warnings())
                warnings.simplefilter("ignore", category)
                # scikit-learn turns Ctrl-C into this warning, and gives a half-trained network.
                warnings.filterwarnings("error", "Training interrupted")
            self._threads += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._threads -= 1
            if not self._threads:
                self._filters.close()


FITTING = _Fitting()
