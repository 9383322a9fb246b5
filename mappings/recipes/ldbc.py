"""A signal classifier that needs no settings and tolerates shifts."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from prtoolbox.algebra import Dataset, Folds, LeaveOneOut, Mapping, Sampler, routine
from prtoolbox.base import Array, check_memory, generator, progress, read_only, row_blocks
from prtoolbox.mappings.ldb.plots import label_plane, stage_of
from prtoolbox.mappings.ldb.pooling import NEGLIGIBLE, Pools
from prtoolbox.mappings.recipes.ridge import blend, held_out, ridge
from prtoolbox.numerics import log_of, log_shares, thinned
from prtoolbox.plots import axes_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_VIEWS = {"anywhere": (0, 2), "windows": (2, 5), "shape": (5, 6)}
"""Each view has a ridge classifier of its own, on this range of the families of `Pools`."""

_VIEW_PRIOR = (0.5, 0.5, 0)
"""The weights of the views where held-out signals say little: those that tolerate shifts."""

_FAMILY_VARIANCES = (1, 0.6, 2, 0.7, 0.5, 1)
"""The total variance of each family after scaling, which is its weight within its view."""

_LARGEST_FISHER_RATIO = 50
"""Ratios level off here, so that no coordinate that separates a few signals outweighs all."""


class SignalClassifier(Mapping, kind="pooled_packet_classifier"):
    """A linear classifier, with a softmax, on wavelet packets that are pooled over time."""

    pools: Pools
    """What turns signals into coordinates."""
    coef: Array
    """The weights, (classes, coordinates)."""
    intercept: Array
    """The constant of each class."""
    credit: Array
    """What each coordinate adds to the separation of the training classes."""
    views: dict[str, float]
    """What each view of the signals weighs in the decision."""

    _internal = ("pools", "coef", "intercept", "credit")

    def map(self, A: Dataset) -> Dataset:
        """The confidences."""
        scores = np.zeros((len(A), len(self.coef)))
        for block in progress(self.pools.blocks(len(A)), self.who):
            Z = self.pools.coordinates(A.data[block])
            for some in row_blocks(*Z.shape):  # Each is widened to double precision in the cache.
                scores[block] += (self.coef[:, some] @ Z[some]).T
        return A.with_log(log_shares(scores + self.intercept))

    @cached_property
    def relevance(self) -> Array:
        """Frequencies x times, each in equal steps: the shares of the decision."""
        shares = np.maximum(self.pools.spread(self.credit), 0)
        return read_only(shares / (shares.sum() or 1))


@routine(classifier=True)
def ldbc(A: Dataset) -> SignalClassifier:
    """Classify signals by discriminant times and bands, wherever their events lie.

        W = ldbc(A)

    The rows of A are signals of one length. Their undecimated Haar packets are pooled over time,
    and each such coordinate is weighted by its Fisher ratio. Three ridge classifiers look at what
    happens anywhere, at what happens in which window, and at the exact shape. Their penalties,
    their blend and the scale of the confidences are chosen on held-out training signals, or groups.

    W.views      what the three weigh in the decision
    W.relevance  frequencies x times: where the decision comes from

    >>> W = gendatcbf([30, 30, 30], seed=0) * ldbc
    >>> gendatcbf([100, 100, 100], seed=1) * W * testc < 0.03
    True

    References: Saito and Coifman, "Local discriminant bases and their applications", Journal of
    Mathematical Imaging and Vision, 1995 (ranking packets by their discriminant power). Dempster,
    Schmidt and Webb, "MiniRocket: a very fast (almost) deterministic transform for time series
    classification", ACM SIGKDD Conference on Knowledge Discovery and Data Mining, 2021 (which
    similarly counts how often fixed filters at many scales pass quantiles of their outputs, for a
    ridge classifier).

    See also: ldbm, plotrelevance, gendatcbf
    """
    # A few signals from all classes, in order of appearance, are enough to set the thresholds.
    _, first_rows = np.unique(A.nlab, return_index=True)
    some = thinned(np.argsort(first_rows[A.nlab], kind="stable"), 64, np.floor)
    pools = Pools.of(np.asarray(A.data[some], float))
    Z, means, scales = _standard_coordinates(pools, A.data)
    views = [slice(*pools.edges[list(run)]) for run in _VIEWS.values()]
    # The Fisher weights have seen every label, so the choices are made without them.
    penalties, weights, logit_scale = _tune(A, [Z[view] for view in views])

    targets, frequencies = _centred_indicators(A)
    class_sums = Z @ targets.astype(Z.dtype)
    fisher = _fisher_weights(Z, class_sums, A.class_sizes)[:, None]
    coef = np.zeros(class_sums.shape)
    for view, penalty, weight in zip(views, penalties, weights, strict=True):
        if weight:
            Z[view] *= fisher[view]
            coef[view] = logit_scale * weight * ridge(Z[view], targets, penalty) * fisher[view]
    credit = np.vecdot(coef, class_sums)

    # Take the standardisation into the weights, and go from the class frequencies to the priors.
    coef = coef.T * scales
    intercept = logit_scale * frequencies - coef @ means + log_of(A.class_priors / frequencies)
    shares = dict(zip(_VIEWS, (weights / weights.sum()).tolist(), strict=True))
    return SignalClassifier(pools, coef, intercept, credit, shares)


def _standard_coordinates(pools: Pools, X: Array) -> tuple[Array, Array, Array]:
    """Z = (coordinates - means) * scales, of shape (coordinates, signals); the means; the scales.

    The coordinates of a family get equal variances, except that constant ones get the scale 0.
    """
    count = int(pools.edges[-1])
    # The bytes of Z, and of a Gram matrix in single precision and twice in double precision.
    size = 4 * count * len(X) + 20 * min(count, len(X)) ** 2
    check_memory(size, f"ldbc on {len(X):,} signals", "Train on a sample, such as from gendat.")
    Z = np.empty((count, len(X)), np.float32)
    for block in progress(pools.blocks(len(X)), "Pooling packets"):
        Z[:, block] = pools.coordinates(np.asarray(X[block]))
    means = Z.mean(axis=1)
    Z -= means[:, None]
    spreads, sizes = np.sqrt(np.vecdot(Z, Z) / len(X)), np.diff(pools.edges)
    wanted = np.sqrt(np.repeat(_FAMILY_VARIANCES / sizes, sizes))
    scales = wanted / np.where(spreads > NEGLIGIBLE * (1 + np.abs(means)), spreads, np.inf)
    Z *= scales.astype(Z.dtype)[:, None]
    return Z, means, scales


def _fisher_weights(Z: Array, class_sums: Array, sizes: Array) -> Array:
    """The root of each coordinate's Fisher ratio, of between-class to within-class scatter."""
    between, total = class_sums**2 @ (1 / sizes), np.vecdot(Z, Z)
    within = (1 + 1 / _LARGEST_FISHER_RATIO) * total - between
    return np.sqrt(between / np.where(total > 0, within, 1)).astype(Z.dtype)


def _centred_indicators(A: Dataset) -> tuple[Array, Array]:
    """The targets of the regression, (signals, classes), and the class frequencies taken off."""
    frequencies = A.class_sizes / len(A)
    return np.eye(len(frequencies))[A.nlab] - frequencies, frequencies


def _tune(A: Dataset, views: list[Array]) -> tuple[list[float], Array, float]:
    """Each view's penalty and weight, and the factor that turns the scores into log-odds.

    They are chosen by leave-one-out, or in ten folds if the signals come in groups.
    """
    rng = generator(0)  # The same data always gives the same classifier.
    # The eigendecompositions take cubic time, so a set that is well above this size is sampled,
    # with at least four signals of each class.
    affordable = min(max(len(A) // 3, 500), 2000)
    if len(A) > 1.2 * affordable:
        counts = np.minimum(np.maximum(A.class_sizes * affordable // len(A), 4), A.class_sizes)
        rows, _ = Sampler(A, rng).split(np.append(counts, 0))
        A, views = A.take(rows), [Z[:, rows] for Z in views]
    splits = None
    if LeaveOneOut(A, "ldbc").own is None:
        everyone = np.arange(len(A))
        splits = [(np.setdiff1d(everyone, train), test) for train, test in Folds(A, 10, rng)]
    targets, frequencies = _centred_indicators(A)
    penalties, predictions = zip(*(held_out(Z, targets, splits) for Z in views), strict=True)
    weights = blend(list(predictions), targets, np.array(_VIEW_PRIOR))
    scores = frequencies + np.tensordot(weights, predictions, 1)
    return list(penalties), weights, _inverse_temperature(scores, targets + frequencies)


def _inverse_temperature(scores: Array, indicators: Array) -> float:
    """The factor under which the softmax of held-out scores is likeliest.

    One signal in all is taken to be mislabelled, so that a few clean ones do not give certainty.
    That is label smoothing, by Laplace's rule of succession.
    """
    smoothing = 1 / (len(scores) + 2)
    truth = (1 - smoothing) * indicators + smoothing / scores.shape[1]
    factors = np.geomspace(1, 64, 31)  # Five steps to each doubling.
    return float(factors[np.argmax([np.vdot(truth, log_shares(f * scores)) for f in factors])])


def plotrelevance(W: Mapping, *, ax: Axes | None = None) -> Axes:
    """Draw the times and bands that decide in a trained `ldbc`.

        plotrelevance(W)

    A band that counts wherever it occurs shows as a stripe over all times.

    >>> plotrelevance(gendatcbf([10, 10, 10]) * ldbc).get_ylabel()
    'frequency, cycles a sample'

    See also: ldbc, plottiling
    """
    W, ax = stage_of(W, SignalClassifier, "plotrelevance", "ldbc"), axes_for(ax)
    label_plane(ax, W.pools.length, W.inputs.rate)
    extent = (*ax.get_xlim(), *ax.get_ylim())
    image = ax.imshow(W.relevance, "YlOrRd", aspect="auto", origin="lower", extent=extent, vmin=0)
    ax.figure.colorbar(image, ax=ax, label="share of the decision")
    return ax
