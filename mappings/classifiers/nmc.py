"""nmc and nmsc: the nearest mean classifiers."""

from __future__ import annotations

import numpy as np

from prtoolbox.algebra import Affine, Dataset, Mapping, class_data, routine
from prtoolbox.mappings.classifiers.discriminants import scaled_sigmoid
from prtoolbox.mappings.classifiers.estimation import linear_normal
from prtoolbox.mappings.classifiers.normal import Normal
from prtoolbox.numerics import diagonal


@routine(classifier=True, blockwise=True, weights="used")
def nmc(A: Dataset) -> Mapping:
    """Nearest mean classifier.

        W = A * nmc

    Priors do not move its boundaries. Two classes give confidences from a fitted sigmoid; more
    give spherical normal densities of one width.

    >>> A = gendats(d=20, seed=0)
    >>> A * nmc(A) * testc
    0.0

    References: Duda, Hart and Stork, "Pattern Classification", second edition, Wiley, 2001.

    See also: nmsc, ldc, knnc
    """
    c, k = len(A.lablist), A.shape[1]
    if c == 2:
        means = class_data(A).means()
        return scaled_sigmoid(A, Affine((means[0] - means[1])[:, None], means.mean(axis=0)))
    means, variances = class_data(A).variances()
    # Any width gives the same decisions, but it must not be 0.
    variance = variances.mean() or means.var(axis=0).mean() or 1.0
    return Normal(means, np.full(c, 1 / c), diagonal(np.full(k, variance)).whitener())


@routine(classifier=True, blockwise=True, weights="used")
def nmsc(A: Dataset) -> Mapping:
    """Nearest mean classifier on features scaled to unit variance within the classes.

        W = A * nmsc

    Unlike `nmc` it heeds the priors. Two classes give confidences from a fitted sigmoid; more give
    normal densities.

    >>> A = gendats(d=20, seed=0) * np.diag([1, 1000])
    >>> A * nmsc(A) * testc
    0.0

    References: Duda, Hart and Stork, "Pattern Classification", second edition, Wiley, 2001.

    See also: nmc, udc, ldc
    """
    means, squares = class_data(A).squares()
    W = linear_normal(A, means, diagonal(class_data(A).unbiased_weights @ squares), "nmsc")
    if len(means) > 2:
        return W
    assert W.shared is not None
    precisions = np.zeros(A.shape[1])
    precisions[slice(None) if W.features is None else W.features] = W.shared.rot**2
    # The clip keeps the threshold finite for a prior of 0.
    log_odds = -np.diff(np.log(A.class_priors.clip(1e-300)))
    rot = ((means[0] - means[1]) * precisions)[:, None]
    return scaled_sigmoid(A, Affine(rot, means.mean(axis=0), log_odds))
