"""fisherm: the linear projection that best separates the class means."""

from __future__ import annotations

import numpy as np

from prtoolbox.algebra import Affine, Dataset, class_data, routine
from prtoolbox.base import Array, check_count, check_number
from prtoolbox.mappings.transforms.pcam import at_most, between_classes, klm, with_fixed_signs
from prtoolbox.mappings.transforms.singular import pooled_whitener
from prtoolbox.numerics import Dense, Whitener, is_trusted, of_rows


@routine(supervised=True, blockwise=True, weights="used")
def fisherm(A: Dataset, n: int | None = None, alf: float | None = None) -> Affine:
    """Fisher mapping: linear discriminant analysis as a projection.

        W = A * fisherm(n)
        W = fisherm(A, n, alf)

    The mean class covariance is whitened, and the n principal axes of the class means are kept: by
    default all, which is at most one less than there are classes. With alf, `klm(alf)` reduces the
    features first. With few objects the covariance is shrunk as in `ldc`.

    >>> (gendats([50, 50], 10, seed=0) * fisherm).shape
    (10, 1)

    References: Fisher, "The use of multiple measurements in taxonomic problems", Annals of
    Eugenics, 1936. Rao, "The utilization of multiple measurements in problems of biological
    classification", Journal of the Royal Statistical Society B, 1948.

    See also: pcam, klm, ldc, fisherc
    """
    if alf is not None:
        first = klm(A, check_number(alf, "alf", above=0))
        second = fisherm(first.apply(A), n)
        return Affine(first.rot @ second.rot, first.center, second.offset)
    means, G = class_data(A).pooled_covariance()
    whiten, features = pooled_whitener(A, means, G, "fisherm")
    textbook = features is None and is_trusted(G, class_data(A).degrees_of_freedom)
    if textbook and isinstance(G, Dense) and np.ptp(A.class_totals):
        whiten = _along_biased_axes(A, G.matrix) or whiten
    kept = slice(None) if features is None else features
    between = whiten(between_classes(means[:, kept], A.class_priors))
    _, axes = of_rows(between).principal_axes()
    if not axes.size:
        raise ValueError("fisherm needs class means that differ, but all are equal; try pcam.")
    count = at_most(axes.shape[1] if n is None else check_count(n, "n"), axes.shape[1], "fisherm")
    rot = np.zeros((A.shape[1], count))
    rot[kept] = whiten.pull_back(axes[:, :count])
    return Affine(with_fixed_signs(rot), means.mean(axis=0))


def _along_biased_axes(A: Dataset, G: Array) -> Whitener | None:
    """PRTools' whitening: unit variance by G along the axes of `klm`, which nearly are G's own.

    `klm` divides each class's scatter by its size and G by one less, so the axes differ if the
    class sizes do. The result is None where they differ much, as with badly scaled features or
    tiny classes.
    """
    _, axes = class_data(A).biased_covariance()[1].principal_axes()
    rotated = axes.T @ G @ axes
    if axes.shape != G.shape or not rotated.diagonal().min() > 0:
        return None
    units = rotated.diagonal() ** -0.5
    largest_correlation = np.abs(rotated * units * units[:, None] - np.eye(len(G))).max()
    return Whitener(axes * units, 0.0) if largest_correlation < 0.1 else None
