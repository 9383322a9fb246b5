"""Object weights are obeyed or refused, never ignored."""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np

from prtoolbox.data import parts
from prtoolbox.data.objects import SomeObjects

Weights: TypeAlias = Literal["refused", "used", "carried"]
"""What a routine does with object weights; the help of `routine` explains the three."""


def as_weighed(A: SomeObjects, who: str, weights: Weights) -> SomeObjects:
    """The objects that a routine gets: none of weight 0, as a row or as a prototype column."""
    if A.weights is None or weights == "carried":
        return A
    if not (kept := A.weights > 0).any() and len(A):
        raise ValueError(f"{who} got only objects of weight 0; give some of them weight.")
    if not kept.all():
        A = parts(A, np.flatnonzero(kept), np.flatnonzero(~kept))[0]
    if np.all(A.weights == 1):
        return A.replace(weights=None)
    if weights == "refused":
        raise ValueError(
            f"{who} cannot use object weights other than 0 and 1. Remove them with "
            "prdataset(A, weights=[]), repeat the objects that count more, or use a classifier "
            "that takes weights, such as ldc, knnc, treec or loglc."
        )
    return A
