"""ldc, qdc and udc: the Bayes classifiers for normal densities."""

from __future__ import annotations

from prtoolbox.algebra import Dataset, class_data, routine
from prtoolbox.mappings.classifiers.estimation import (
    AUTOMATIC,
    chosen_regularisation,
    linear_normal,
    quadratic_normal,
)
from prtoolbox.mappings.classifiers.normal import Normal


@routine(classifier=True, blockwise=True, weights="used", outputs=("r", "s", "m"))
def ldc(
    A: Dataset, r: float | None = None, s: float | None = None, m: int | None = None
) -> tuple[Normal, float, float, int]:
    """Linear classifier for normal densities that share one covariance.

        W = A * ldc
        W, R, S, M = ldc(A, r, s, m)

    The outputs are the class densities times the priors. The covariance G is the mean of the class
    covariances, weighted by the priors. It becomes (1 - r - s) G + r diag(G) + s mean(diag(G)) I.
    Then only its m leading axes are kept, and the mean variance of the others is added in every
    direction. NaN for r, s or m chooses it by cross-validation.

    With r, s and m left out, G is used as it is from about three objects a feature. With fewer it
    gets the least ridge that leaves three objects for each effective dimension, whatever the
    features' units. `ldc(A, 0, 0)` is the textbook classifier, which does worst with about as many
    objects as features; only a singular G is then shrunk, with a warning. All axes are kept by
    default, where PRTools drops some.

    >>> A = gendatd([200, 200], seed=0)
    >>> A * ldc(A) * testc < 0.2
    True

    References: Friedman, "Regularized discriminant analysis", Journal of the American Statistical
    Association, 1989. Hastie, Buja and Tibshirani, "Penalized discriminant analysis", Annals of
    Statistics, 1995.

    See also: qdc, udc, nmc, fisherc, pcldc, classc
    """
    reg = chosen_regularisation(ldc, A, r, s, m)
    means, G = class_data(A).pooled_covariance()
    return linear_normal(A, means, G, "ldc", reg), reg.r, reg.s, reg.m or A.shape[1]


@routine(classifier=True, blockwise=True, weights="used", outputs=("r", "s", "m"))
def qdc(
    A: Dataset, r: float | None = None, s: float | None = None, m: int | None = None
) -> tuple[Normal, float, float, int]:
    """Quadratic classifier for normal densities with a covariance each.

        W = A * qdc
        W, R, S, M = qdc(A, r, s, m)

    The outputs are the class densities times the priors. r, s and m regularise each covariance as
    in `ldc`, and NaN chooses them by cross-validation.

    With r, s and m left out, a class with under about three objects a feature fills up its
    covariance with that of `ldc`, and rare indicators get a least variance as in `udc`.
    `qdc(A, 0, 0)` is the textbook classifier; only singular covariances are then shrunk, with a
    warning. All axes are kept by default, where PRTools drops one.

    >>> A = gendath([200, 200], seed=0)
    >>> A * qdc(A) * testc < 0.1
    True

    References: Friedman, "Regularized discriminant analysis", Journal of the American Statistical
    Association, 1989. Hastie, Buja and Tibshirani, "Penalized discriminant analysis", Annals of
    Statistics, 1995.

    See also: ldc, udc, quadrc, mogc, gaussm
    """
    reg = chosen_regularisation(qdc, A, r, s, m)
    return quadratic_normal(A, "qdc", reg), reg.r, reg.s, reg.m or A.shape[1]


@routine(classifier=True, blockwise=True, weights="used")
def udc(A: Dataset) -> Normal:
    """Quadratic classifier for normal densities with uncorrelated features.

        W = A * udc

    This is Gaussian naive Bayes; the outputs are the class densities times the priors. An
    indicator, such as a feature of 0s and 1s, has a variance of at least 1/12 of its squared step,
    so that a rare one cannot outvote the others. If another feature is constant within a class, the
    variances are shrunk, with a warning.

    >>> A = gendatc([200, 200], seed=0)
    >>> A * udc(A) * testc < 0.25
    True

    References: Hand and Yu, "Idiot's Bayes: not so stupid after all?", International Statistical
    Review, 2001.

    See also: qdc, nmsc, naivebc
    """
    return quadratic_normal(A, "udc", AUTOMATIC, uncorrelated=True)
