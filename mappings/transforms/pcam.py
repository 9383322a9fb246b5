"""pcam and klm: projections on the principal axes of a covariance."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.algebra import Affine, Dataset, Mapping, class_data, routine
from prtoolbox.base import Array, check_count, check_number, warn
from prtoolbox.numerics import Covariance, weighted_mean


@routine(blockwise=True, weights="used", outputs=("frac",))
def pcam(A: Dataset, n: float | None = None) -> tuple[Mapping, Any]:
    """Principal component analysis.

        W = A * pcam(n)
        W, FRAC = pcam(A, n)        FRAC: the cumulative shares of the variance
        W, N = pcam(A, 0.9)         the fewest components that hold more than this share
        FRAC = pcam(A, 0)

    A negative n takes the smallest components first. Classes weigh by their priors. The outputs
    are centred and not whitened; `W.rot` has the axes as columns, `W.eigenvalues` their variances.

    Directions in which the training set does not vary are never among the components, so there
    can be fewer than features. Each axis has its largest entry positive.

    >>> W = gendatd([50, 50], 5, seed=0) * pcam(2)
    >>> W.shape, bool(W.frac[-1] > 0.8)
    ((5, 2), True)

    References: Hotelling, "Analysis of a complex of statistical variables into principal
    components", Journal of Educational Psychology, 1933.

    See also: klm, fisherm, scalem, pcldc
    """
    A = A.as_one_class() if A.prior is None else A.as_classes()
    means, G = class_data(A).biased_covariance()
    if len(means) > 1:
        G = G.plus(between_classes(means, A.class_priors))
    return _projection(A, means, G, n, "pcam")


@routine(reads_labels=True, blockwise=True, weights="used", outputs=("frac",))
def klm(A: Dataset, n: float | None = None) -> tuple[Mapping, Any]:
    """Karhunen-Loeve mapping: the principal components of the mean class covariance.

        W = A * klm(n)
        W, FRAC = klm(A, n)

    n and the outputs are as in `pcam`.

    >>> (gendatd([50, 50], 5, seed=0) * klm(2)).shape
    (5, 2)

    References: Fukunaga, "Introduction to Statistical Pattern Recognition", second edition,
    Academic Press, 1990.

    See also: pcam, fisherm, klldc
    """
    A = A.as_classes()
    return _projection(A, *class_data(A).biased_covariance(), n, "klm")


def between_classes(means: Array, priors: Array) -> Array:
    """Rows R for which R'R is the covariance of the class means."""
    return (means - weighted_mean(means, priors)) * np.sqrt(priors)[:, None]


def with_fixed_signs(axes: Array) -> Array:
    """The columns, each with its largest entry positive."""
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])


def at_most(n: int, available: int, who: str) -> int:
    """The number of axes that can be given, with a warning if that is fewer than n."""
    if not available:
        raise ValueError(
            f"{who} found no direction in which the data varies: it is one sample, or copies. "
            "Add other objects."
        )
    if n > available:
        warn(f"{who} gives fewer than the {n} features asked for: the data spans no more.")
    return min(n, available)


def _projection(A: Dataset, means: Array, G: Covariance, n: Any, who: str) -> Any:
    """The results of `pcam` for the covariance G: a mapping and FRAC or N, or FRAC alone."""
    n = np.inf if n is None else check_number(n, "The number of components n")
    wanted = check_count(abs(n), "A number of components above 1") if 1 <= abs(n) < np.inf else None
    values, axes = G.principal_axes(wanted if n > 0 else None)
    if n < 0:
        n, values, axes = -n, values[::-1], axes[:, ::-1]
    shares = np.cumsum(values) / G.variances.sum()
    if n == 0:
        return np.pad(shares, (0, A.shape[1] - len(shares)), constant_values=1)
    # A share, a number of components, or all of them.
    count = int(np.count_nonzero(shares[:-1] <= n)) + 1 if n < 1 else wanted or len(values)
    count = at_most(count, len(values), who)
    center = weighted_mean(means, A.class_totals / A.class_totals.sum())
    W = Affine(with_fixed_signs(axes[:, :count]), center, extras={"eigenvalues": values[:count]})
    return W, count if n < 1 else shares[:count]
