"""Choosing the L2 penalty by cross-validation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from prtoolbox.algebra import Dataset, parts, vstack
from prtoolbox.base import Array, generator, progress, reduce_rows
from prtoolbox.mappings.logistic.fitting import Problem
from prtoolbox.mappings.logistic.folds import fold_weights
from prtoolbox.mappings.logistic.likelihood import Likelihood, probabilities
from prtoolbox.mappings.logistic.newton import Optimum
from prtoolbox.mappings.logistic.outliers import moved_in, shows_remote
from prtoolbox.mappings.logistic.scales import unit_weight
from prtoolbox.numerics import binary_targets

_RATIO = 10**0.5
"""The ratio of one candidate penalty to the next."""

_TIE = 0.25
"""Summed held-out losses that differ by less than this, for objects of weight 1, are as good."""

_TOLERANCE = 1e-4
"""The relative gap of the fits, which need only rank the penalties."""


def tasks(nlab: Array, classes: int, multinomial: bool) -> Iterator[tuple[Array, int]]:
    """The labels and the number of classes of each model that a classifier consists of."""
    if multinomial or classes == 2:
        return iter([(nlab, classes)])
    return ((own.astype(np.intp), 2) for own in binary_targets(nlab, classes))


def best_l2(A: Dataset, whole: Problem, w: Array, multinomial: bool, seed: Any) -> float:
    """The strongest penalty with about the least held-out log-loss, on a path towards weak ones.

    It is a penalty on the scaled features. `whole` is the problem of all of A, with the weights w.
    """
    # The design's columns reach to about 1, unless its sample has missed a remote object.
    suspect = shows_remote(whole.design) or not whole.design.variances.max() < 1e6
    if suspect and whole.space is None and (moved := moved_in(A.data, whole.design)):
        A, whole = A.with_values(moved[0]), Problem(moved[0], A.nlab, w, 0, whole.l1, scale_by=w)
    columns, unit = whole.design.columns[1:], unit_weight(w)
    variances = whole.design.variances[columns] / whole.scaled_ridge[columns]
    if not len(variances):
        return 1.0
    # From a penalty that flattens every feature to one that leaves even the smallest free.
    strongest, weakest = w.sum() * variances.sum(), 1e-8 * w.sum() * variances.min()
    count = min(np.log(strongest / weakest) / np.log(_RATIO), 80)
    candidates = strongest / _RATIO ** np.arange(count)
    folds = list(_folds(A, w, whole.l1, multinomial, generator(seed)))
    starts: list[Optimum | None] = [None] * len(folds)
    losses = []
    for l2 in progress(candidates, "Choosing l2"):
        loss = 0.0
        for i, (problem, train, test) in enumerate(folds):
            starts[i] = optimum = problem.penalised(train, l2, _TOLERANCE, starts[i])
            loss += _held_out_loss(test, optimum.theta, w.sum() / unit)
        losses.append(loss)
        # Until the penalty lets the typical feature in, a rise says nothing of what is to come.
        if l2 < 0.1 * w.sum() * np.quantile(variances, 0.1) and _has_levelled_off(losses):
            break
    return float(candidates[np.argmax(np.array(losses) <= min(losses) + _TIE * unit)])


def _held_out_loss(test: Likelihood, theta: Array, count: float) -> float:
    """The log-loss, with no probability nearer 0 than `count` objects can show (Laplace's rule).

    Without that bound, one confident mistake among few objects outweighs all right decisions.
    """

    def loss(block: Array, y: Array, w: Array) -> tuple[float]:
        used = w > 0
        S = design.scores(design.shifted(block), *affine)[:, used]
        own = probabilities(S)[y[used], np.arange(S.shape[1])]
        return (float(-w[used] @ np.log((count * own + 1) / (count + classes))),)

    design, affine, classes = test.design.without_data(), test.design.affine(theta), test.classes
    return float(reduce_rows(loss, test.design.X, test.y, test.w)[0])


def _has_levelled_off(losses: list[float]) -> bool:
    """Whether the last two steps gained nothing to speak of."""
    return len(losses) > 2 and min(losses[-2:]) > min(losses[:-2]) - 1e-5 * losses[0]


def _folds(
    A: Dataset, w: Array, l1: float, multinomial: bool, rng: np.random.Generator
) -> Iterator[tuple[Problem, Likelihood, Likelihood]]:
    """For each fold and model, the likelihoods of the training and the test objects.

    Both are over all objects, with weight 0 for the others, so the data is not copied. The scales
    depend on the labels, so each fold measures them on its own training objects.
    """
    classes = len(A.lablist)
    for sides in fold_weights(A, w, rng):
        X, rows = A.data, np.arange(len(A))
        if A.colkeys is not None:  # Dissimilarities to the test objects must be left out.
            train, test = map(np.flatnonzero, sides)
            X, rows = vstack(parts(A, train, test)).data, np.append(train, test)
        sides = sides[:, rows]
        problem = Problem(X, A.nlab[rows], w[rows], 0, l1, scale_by=sides[0])
        for y, count in tasks(A.nlab[rows], classes, multinomial):
            training, testing = (problem.likelihood(y, count, side) for side in sides)
            yield problem, training, testing
