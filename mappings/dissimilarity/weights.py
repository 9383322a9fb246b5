"""Object weights in routines whose arguments or results count the caller's rows."""

from __future__ import annotations

from typing import Literal

import numpy as np

from prtoolbox.algebra import Dataset, as_weighed
from prtoolbox.base import Array


def weighed_rows(A: Dataset, who: str, others: Literal["refused", "used"] = "refused") -> Array:
    """The rows whose weight is not 0. `others` says what becomes of weights other than 0 and 1."""
    if A.weights is None:
        return np.arange(len(A))
    as_weighed(A, who, others)  # For its checks alone.
    return np.flatnonzero(A.weights)
