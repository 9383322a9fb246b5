"""fisherc and quadrc: linear and quadratic discriminants with a fitted sigmoid."""

from __future__ import annotations

import numpy as np

from prtoolbox.algebra import Affine, Dataset, Mapping, class_data, routine
from prtoolbox.base import warn
from prtoolbox.mappings.classifiers.discriminants import Sigmoid, one_against_rest, scaled_sigmoid
from prtoolbox.mappings.classifiers.estimation import chosen_regularisation, quadratic_normal
from prtoolbox.numerics import binary_tasks, weighted_mean


@routine(classifier=True, blockwise=True, weights="used")
def fisherc(A: Dataset) -> Sigmoid:
    """Fisher's linear classifier, by least squares.

        W = A * fisherc

    With more than two classes each is set against the rest. The outputs are confidences from a
    fitted sigmoid; priors do not move the boundary. With too few objects the solution of least
    norm is taken, which does worst where there are about as many objects as features.

    >>> A = gendatd([200, 200], seed=0)
    >>> A * fisherc(A) * testc < 0.2
    True

    References: Fisher, "The use of multiple measurements in taxonomic problems", Annals of
    Eugenics, 1936. Raudys and Duin, "Expected classification error of the Fisher linear classifier
    with pseudo-inverse covariance matrix", Pattern Recognition Letters, 1998.

    See also: ldc, loglc, fisherm, invsigm
    """
    sizes = A.class_totals.astype(float)
    m = sizes.sum()
    means, scatter = class_data(A).pooled_scatter(np.ones(len(sizes)))
    center = weighted_mean(means, sizes / m)
    scatter = scatter.plus((means - center) * np.sqrt(sizes)[:, None])
    k = np.count_nonzero(scatter.variances)
    # The error peaks at m = k. The warning spares few features, and dissimilarity matrices, which
    # are square by nature.
    if k >= 10 and 0.6 * k < m < 1.4 * k and A.colkeys is None:
        warn(
            "fisherc has about as many objects as features, where it does worst. "
            "Use fewer features, or ldc, which shrinks its covariance."
        )
    # The (pseudo-)inverse of the total scatter is root @ root.T.
    if whiten := scatter.whitener():
        root = whiten.rot
    else:
        values, axes = scatter.principal_axes()
        root = axes / np.sqrt(values)
    # Least squares for the targets 1 / own in a class and -1 / rest outside it. The threshold lies
    # half-way between the outputs for the two means.
    tasks = binary_tasks(len(sizes))
    own = sizes[tasks]
    rest = m - own
    rot = root @ (root.T @ ((means - center)[tasks].T * (m / rest)))
    return scaled_sigmoid(A, Affine(rot, center, (own / rest - rest / own) / m))


class LogRatio(Mapping, kind="log_ratio"):
    """The logarithm of the first of two densities divided by the second."""

    densities: Mapping
    """The mapping that gives the two densities."""

    size_out = 1

    def map(self, A: Dataset) -> Dataset:
        """The difference of the logarithms."""
        return A.with_data(-np.diff(self.densities.map(A).logdata))


@routine(classifier=True, blockwise=True, weights="used")
def quadrc(A: Dataset, r: float | None = None, s: float | None = None) -> Mapping:
    """Quadratic discriminant with a fitted sigmoid.

        W = A * quadrc(r, s)

    The discriminant is the log-ratio of two normal densities, without priors. With more than two
    classes each is set against the rest, taken as one density. r and s regularise as in `qdc`, and
    scarce or singular covariances are shrunk as there, where PRTools turns to `fisherc`.

    >>> A = gendath([200, 200], seed=0)
    >>> A * quadrc(A) * testc < 0.1
    True

    References: Fukunaga, "Introduction to Statistical Pattern Recognition", second edition,
    Academic Press, 1990.

    See also: qdc, fisherc
    """
    reg = chosen_regularisation(quadrc, A, r, s)

    def train(B: Dataset) -> Mapping:
        W = quadratic_normal(B, "quadrc", reg)
        return scaled_sigmoid(B, LogRatio(W.replace(priors=np.ones(2))))

    return one_against_rest(A, train)
