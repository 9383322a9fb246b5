"""pcldc and klldc: the linear classifier on principal components."""

from __future__ import annotations

import numpy as np

from prtoolbox.algebra import Dataset, Mapping, Routine, routine
from prtoolbox.evaluation import tuned
from prtoolbox.mappings.classifiers.ldc import ldc
from prtoolbox.mappings.transforms import klm, pcam


@routine(classifier=True, blockwise=True, weights="used")
def pcldc(A: Dataset, n: float | None = None) -> Mapping:
    """Linear classifier on the principal components: `pcam(n) * ldc`.

        W = A * pcldc(n)

    n is a number of components or a share of the variance; NaN chooses it by cross-validation. By
    default all are kept, which is `ldc` itself.

    >>> A = gendats([20, 20], 100, 10, seed=0)
    >>> A * pcldc(A, 3) * testc
    0.0

    References: Fukunaga, "Introduction to Statistical Pattern Recognition", second edition,
    Academic Press, 1990.

    See also: klldc, pcam, ldc
    """
    return _projected(A, pcldc([], n), pcam)


@routine(classifier=True, blockwise=True, weights="used")
def klldc(A: Dataset, n: float | None = None) -> Mapping:
    """Linear classifier on the main axes of the mean class covariance: `klm(n) * ldc`.

        W = A * klldc(n)

    n is as in `pcldc`.

    >>> A = gendatd([200, 200], seed=0)
    >>> A * klldc(A, 2) * testc < 0.2
    True

    References: Fukunaga, "Introduction to Statistical Pattern Recognition", second edition,
    Academic Press, 1990.

    See also: pcldc, klm, ldc
    """
    return _projected(A, klldc([], n), klm)


def _projected(A: Dataset, U: Mapping, projection: Routine) -> Mapping:
    """`projection(n) * ldc` trained on A, with the n of the untrained classifier U."""
    n = tuned(U, A, {"n": (1, min(A.shape))}).params["n"]
    if n == 0:
        raise ValueError("n must be a number of components or a share of the variance, not 0.")
    return ldc(A) if n is None or n == np.inf else (projection([], n) * ldc).fit(A)
