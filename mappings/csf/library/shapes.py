"""Gaussian models for classes that have a shape: a mean, and a covariance shrunk to a diagonal.

Each is a chain that whitens. Its first stage subtracts the mean and divides by the deviations.
With R the sample correlation matrix, a second stage whitens by I + strength * R.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from prtoolbox.algebra import Affine, Dataset
from prtoolbox.base import Array, owned
from prtoolbox.mappings.csf.library.fixed import COSINES, ENERGY, LOG, POWER, SHORTEST_SIGNAL
from prtoolbox.mappings.csf.logj.flow import Flow, Stages, run
from prtoolbox.mappings.csf.logj.smoothing import denoised, principal_axes, smoothed
from prtoolbox.mappings.csf.logj.whitenm import Shrinking
from prtoolbox.mappings.csf.training import Chains, Common, CrossFitted, FoldedSet
from prtoolbox.mappings.signals import melm
from prtoolbox.numerics import k_means, sums_by_class

_STRENGTHS, _CLUSTER_STRENGTHS = (0.3, 1.5, 8.0, 50.0), (1.5,)
"""The strengths that are tried: from next to none to next to all, and one for the many clusters."""

_MOST_AXES = 64
"""R is cut to so many principal axes, which bounds the cost for long signals."""

_MOST_CLUSTERS, _SIGNALS_A_CLUSTER = 6, 12
"""A class has at most so many clusters, with at least so many signals each on average."""

_UNLIKE_SPREADS = 3
"""Standard deviations that differ by more than this factor are not fit to be averaged."""


class _Domain(NamedTuple):
    """What a Gaussian is fitted to."""

    before: Stages
    """The stages that lead there."""
    after: Stages
    """Those that describe the whitened values."""
    reach: Array | int
    """Each variance is averaged over so many columns on either side."""
    clustered: bool = False
    """Whether each cluster within a class has a Gaussian, rather than the class as a whole."""
    is_fallback: bool = False
    """Whether it has the pooled covariance only, and serves all classes together or none."""


def _domains(A: Dataset, are_signals: bool, mixing: bool) -> Iterator[_Domain]:
    """The samples or features as they are, and for signals also their cosines and cepstra."""
    size = A.shape[1]
    after = (ENERGY,) if size >= SHORTEST_SIGNAL else ()
    yield (plain := _Domain((), after, reach=size // 32 if are_signals else 0))
    if not after or (plain.reach and _has_unlike_units(A.data)):
        # As in linear discriminant analysis. A density of each whitened feature would give a class
        # its own variances again, which collapse on a feature that is mostly 0.
        yield _Domain((), (ENERGY,), reach=0, is_fallback=True)
    if mixing:
        yield plain._replace(clustered=True)
    if are_signals:  # Variances are averaged over bands that widen with the frequency.
        yield _Domain((COSINES,), after, reach=np.clip(np.arange(size) // 3, 1, size // 6))
    # As for frames of speech: 24 mel bands need this length, and their covariance so many signals.
    if are_signals and size >= 128 and A.class_sizes.min() >= 50:
        yield _Domain((POWER, melm(24), LOG, COSINES), (), reach=0, clustered=mixing)


def _has_unlike_units(X: Array) -> bool:
    """Whether any neighbouring columns differ more in spread than the samples of signals do."""
    spreads = np.asarray(X).std(axis=0)
    pairs = np.sort([spreads[:-1], spreads[1:]], axis=0)
    return bool((pairs[1] > _UNLIKE_SPREADS * pairs[0]).any())


def gaussian_chains(training: FoldedSet, X: Array, are_signals: bool, mixing: bool) -> list[Chains]:
    """For each class, its Gaussians in every domain. X holds all training signals."""
    members, trains = training.members, training.trains
    # Short rows can also go straight to the density.
    is_short = X.shape[1] < 4 * SHORTEST_SIGNAL
    library: list[Chains] = [{Common("features"): ()} if is_short else {} for _ in members]
    for domain in _domains(training.A, are_signals, mixing):
        C = run(domain.before, Flow.of(X, training.columns)).values
        groups = [[rows] for rows in members]
        if domain.clustered:
            scaled = C if are_signals else C / (C.std(axis=0) + 1e-300)
            groups = [_clusters(scaled, rows, trains) for rows in members]
            if all(len(own) == 1 for own in groups):
                continue
        every_group = [rows for own in groups for rows in own]
        pooled = [_pooled(C, every_group, weights, domain.reach) for weights in trains]
        for chains, own in zip(library, groups, strict=True):
            for part, rows in enumerate(own):
                for key, stages in _whitenings(C[rows], trains[:, rows], pooled, domain).items():
                    common = Common(
                        (domain.before, domain.clustered, key), part, domain.is_fallback
                    )
                    chains[common] = domain.before + stages + domain.after
    return library


def _clusters(X: Array, rows: Array, trains: Array) -> list[Array]:
    """These rows in clusters, by bisecting k-means, while every version has two signals of each.

    The widest cluster is halved along its principal axis, and then all are refined.
    """
    X, labels = X[rows] - X[rows].mean(axis=0), np.zeros(len(rows), np.intp)
    for new in range(1, min(len(rows) // _SIGNALS_A_CLUSTER, _MOST_CLUSTERS)):
        centred = [X[labels == k] - X[labels == k].mean(axis=0) for k in range(new)]
        widest = int(np.argmax([np.square(each).sum() for each in centred]))
        beyond = (centred[widest] @ principal_axes(centred[widest], 1)[1] > 0).any(axis=1)
        trial = labels.copy()
        trial[labels == widest] = np.where(beyond, new, widest)
        trial = k_means(X, trial, rounds=5)
        if sums_by_class(trains[:, rows].T, trial, new + 1).min() < 2:
            break
        labels = trial
    return [rows[labels == k] for k in range(labels.max() + 1)]


class _Spread:
    """The covariance of residuals, as variances and the eigenpairs of the correlation matrix R.

    These serve every strength. The prior for the variances counts as one more observation.
    """

    def __init__(self, residuals: Array, dof: float, prior: Array, reach: Array | int) -> None:
        self.variances = smoothed(np.square(residuals).sum(axis=0) + prior, reach) / (dof + 1)
        self.factors = owned(self.variances**-0.5)
        values, axes = principal_axes(residuals * self.factors, _MOST_AXES)
        self.values, self.axes = values / max(dof, 1), owned(axes)

    def decorrelation(self, strength: float) -> Shrinking:
        """The stage that whitens by I + strength * R."""
        gains = (1 + strength * self.values) ** -0.5
        return Shrinking(self.axes, gains, name=f"correlations({strength:g})")


def _pooled(C: Array, groups: list[Array], weights: Array, reach: Array | int) -> _Spread:
    """The covariance within groups of rows, for the version that these weights train."""
    parts = [C[rows[weights[rows] > 0]] for rows in groups]
    overall = np.vstack(parts).var(axis=0)
    # The prior is a hundredth of a column's overall variance, or for a constant one a typical one.
    typical = overall.mean() or np.square(C).mean() or 1.0
    prior = np.where(overall > 1e-12 * typical, 0.01 * overall, typical)
    residuals = np.vstack([part - part.mean(axis=0) for part in parts])
    return _Spread(residuals, len(residuals) - len(parts), prior, reach)


def _whitenings(C: Array, trains: Array, pooled: Sequence[_Spread], domain: _Domain) -> Chains:
    """Stages that whiten one group of rows by its mean, and by its own or the pooled covariance."""
    own, means = [], []
    for weights, prior in zip(trains, pooled, strict=True):
        X = C[weights > 0]
        mean = X.mean(axis=0)
        own.append(_Spread(X - mean, len(X) - 1, prior.variances, domain.reach))
        if domain.before == (COSINES,):  # A smooth mean has few cosines; the rest are noise.
            mean = denoised(mean, own[-1].variances / len(X))
        means.append(mean)
    chains: Chains = {}
    kinds = {"pooled": pooled} if domain.is_fallback else {"own": own, "pooled": pooled}
    for kind, spreads in kinds.items():
        pairs, name = zip(spreads, means, strict=True), f"{kind} variances"
        scaling = CrossFitted(tuple(Affine(s.factors, mean, name=name) for s, mean in pairs))
        chains[kind, 0.0] = (scaling,)
        for strength in _CLUSTER_STRENGTHS if domain.clustered else _STRENGTHS:
            decorrelation = CrossFitted(tuple(s.decorrelation(strength) for s in spreads))
            chains[kind, strength] = scaling, decorrelation
    return chains
