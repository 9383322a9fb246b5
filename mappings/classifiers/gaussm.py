"""gaussm and mogc: normal densities and their mixtures, as a density and as a classifier."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from prtoolbox.algebra import Dataset, class_data, in_memory, routine
from prtoolbox.base import Array, check_count, generator
from prtoolbox.evaluation import tuned
from prtoolbox.mappings.classifiers.estimation import (
    SEARCH_RANGES,
    Regularisation,
    checked_regularisation,
    quadratic_normal,
)
from prtoolbox.mappings.classifiers.mixtures import expectation_maximisation, partition
from prtoolbox.mappings.classifiers.normal import Normal
from prtoolbox.numerics import classes_by_first_row, variance_floors


@routine(reads_labels=True, blockwise=True, weights="used")
def gaussm(
    A: Dataset,
    k: Any = 1,
    r: float | None = None,
    s: float | None = None,
    m: int | None = None,
    *,
    seed: Any = None,
) -> Normal:
    """Normal density estimate, or a mixture of k of them.

        W = A * gaussm
        W = gaussm(A, k, r, s, m)
        density = B * W

    The output is one column: the sum of the class densities times their priors, or the estimate
    from all objects if they have no labels. r, s and m, or their absence, regularise as in `qdc`;
    PRTools ignores them. Mixtures are fitted as in `mogc`. `+W` holds the means, covariances and
    weights, and `W.sample(n)` draws objects.

    >>> X = np.array([[-1.0], [0.0], [1.0]])
    >>> round(float(np.array([0.0]) * gaussm(X)), 4)
    0.3989

    References: Dempster, Laird and Rubin, "Maximum likelihood from incomplete data via the EM
    algorithm", Journal of the Royal Statistical Society B, 1977.

    See also: parzenm, knnm, mogc, qdc, meancov, plotm
    """
    A = A.as_classes()
    W = _mixtures(A, _counts(k, A), checked_regularisation(r, s, m), seed, "gaussm", proper=True)
    return W.replace(components=np.array([len(W.means)]))


@routine(classifier=True, weights="used")
def mogc(
    A: Dataset, n: Any = None, r: float | None = None, s: float | None = None, *, seed: Any = None
) -> Normal:
    """Classifier with a mixture of normal densities for each class.

        W = A * mogc(n)
        W = mogc(A, n, r, s)

    n is the number of components, for all classes or for each: by default 2, and 1 for a class
    with too few objects for a covariance. r and s regularise as in `qdc`. NaN for n, r or s chooses
    it by cross-validation. The outputs are the class densities times the priors.

    From k-means clusters the likelihood is maximised by EM, where PRTools assigns each object to
    one component. With few objects the clusters themselves are the components.

    >>> A, B = gendatb([100, 100], seed=0), gendatb([100, 100], seed=1)
    >>> B * mogc(A, 3, seed=0) * testc < 0.1
    True

    References: Dempster, Laird and Rubin, "Maximum likelihood from incomplete data via the EM
    algorithm", Journal of the Royal Statistical Society B, 1977. Hastie and Tibshirani,
    "Discriminant analysis by Gaussian mixtures", Journal of the Royal Statistical Society B, 1996.

    See also: gaussm, qdc, parzenc
    """
    chosen = tuned(mogc([], n, r, s, seed=seed), A, SEARCH_RANGES | {"n": (1, 10)}).params
    n, r, s = chosen["n"], chosen["r"], chosen["s"]
    counts = np.where(A.class_totals > A.shape[1] + 1, 2, 1) if n is None else _counts(n, A)
    return _mixtures(A, counts, checked_regularisation(r, s), seed, "mogc", proper=False)


def _counts(n: Any, A: Dataset) -> Array:
    """The number of components for each class."""
    counts = [check_count(each, "The number of components") for each in np.ravel(n).tolist()]
    if len(counts) not in (1, len(A.lablist)):
        raise ValueError(
            f"There are {len(counts)} numbers of components for {len(A.lablist)} classes; "
            "give one, or one a class."
        )
    return np.resize(counts, len(A.lablist))


def _mixtures(
    A: Dataset, counts: Array, reg: Regularisation, seed: Any, who: str, *, proper: bool
) -> Normal:
    """A mixture of at most `counts[j]` densities for each class j; see `quadratic_normal`."""
    if counts.max() == 1:
        return quadratic_normal(A, who, reg, proper=proper)
    A, rng = in_memory(A, who), generator(seed)
    classes, copies = list(A.by_class()), class_data(A).class_copies()
    # The classes draw their random numbers in an order that does not depend on their names.
    order = classes_by_first_row(A.nlab)
    drawn = {j: partition(classes[j], copies[j], int(counts[j]), rng) for j in order}
    clusters = [drawn[j] for j in sorted(drawn)]
    components = np.array([each.max() + 1 for each in clusters])
    priors = np.repeat(A.class_priors, components)
    fit = partial(expectation_maximisation, reg=reg, floors=variance_floors(class_data(A)))
    fits = list(filter(None, map(fit, classes, copies, clusters)))
    if len(fits) == len(classes):
        shares, means, whiteners = zip(*fits, strict=True)
        own = sum(whiteners, ())
        return Normal(np.vstack(means), priors * np.hstack(shares), own=own, components=components)
    # EM failed for some class, so each cluster is estimated as if it were a class.
    nlab = np.empty_like(A.nlab)
    for j, first in enumerate(np.cumsum(components) - components):
        nlab[A.nlab == j] = first + clusters[j]
    shares = np.bincount(nlab, A.copies) / np.repeat(A.class_totals, components)
    B = A.replace(nlab=nlab, lablist=np.arange(len(priors)), prior=priors * shares)
    return quadratic_normal(B, who, reg, proper=proper).replace(components=components)
