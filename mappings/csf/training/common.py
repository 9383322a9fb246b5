"""Giving all classes the same kind of chain, where that tells them apart better.

Classes that differ a little in shape can each pick a chain that fits them well and yet be badly
separated, since what one chain gains over another then outweighs the difference between them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from prtoolbox.base import Array, generator, row_blocks
from prtoolbox.mappings.csf.densities.experts import terms
from prtoolbox.mappings.csf.logj.chaintree import ChainTree
from prtoolbox.mappings.csf.logj.flow import BLOCK
from prtoolbox.mappings.csf.training.candidates import Candidate
from prtoolbox.mappings.csf.training.selection import Mixture
from prtoolbox.numerics import log_shares, logsumexp

_VALIDATION_SIZE = 400
"""The most signals on which the classifiers are compared."""

_STANDARD_ERRORS = 0.5
"""A loss within so many standard errors of the least counts as equal to it."""


class Common(NamedTuple):
    """The key of a chain that all classes may use together. A model can mix several parts."""

    model: Hashable
    part: int = 0
    is_fallback: bool = False
    """Whether it is there only to tell the classes apart, so that no class takes it by itself."""


def without_fallbacks(start: Mixture) -> Mixture:
    """The candidates that a class chooses from by likelihood."""
    own = [c for c in start.chains if not (isinstance(c.key, Common) and c.key.is_fallback)]
    return Mixture.start(own, start.training, start.rows)


def best_separating(chosen: list[Mixture], starts: Sequence[Mixture]) -> list[Mixture]:
    """The mixtures that were chosen by likelihood, unless a common model classifies better.

    `starts` holds all candidates of each class. A classifier is one mixture for each class; of the
    common ones that classify held-out signals about equally well, the likeliest is taken.
    """
    classifiers, A = [chosen, *_common_classifiers(starts)], starts[0].training.A
    rows = np.sort(generator().permutation(len(A))[:_VALIDATION_SIZE])
    nlab = A.nlab[rows]
    # The log-densities have shape (classifiers, signals, classes), and the losses its first two.
    logs = np.dstack([_held_out(own, rows) for own in zip(*classifiers, strict=True)])
    losses = np.array([_log_losses(each, nlab, A.class_priors) for each in logs])
    excess = losses - losses[losses.sum(axis=1).argmin()]
    standard_errors = np.maximum(excess.std(axis=1) * len(rows) ** 0.5, 1)
    as_good = excess.sum(axis=1) <= _STANDARD_ERRORS * standard_errors
    if as_good[0]:
        return chosen
    likelihoods = logs[:, np.arange(len(rows)), nlab].sum(axis=1)
    return classifiers[np.where(as_good, likelihoods, -np.inf).argmax()]


def _common_classifiers(starts: Sequence[Mixture]) -> list[list[Mixture]]:
    """For each model that all classes have, the mixture of its parts in each class."""
    classifiers: dict[Hashable, list[Mixture]] = defaultdict(list)
    for start in starts:
        models: dict[Hashable, list[Candidate]] = defaultdict(list)
        for each in start.chains:
            if isinstance(each.key, Common):
                models[each.key.model, each.key.is_fallback].append(each)
        for model, parts in models.items():
            mixture = Mixture.start(parts, start.training, start.rows)
            classifiers[model].append(mixture.after_em(4))  # Parts are clusters, and settle fast.
    return [each for each in classifiers.values() if len(each) == len(starts)]


def _held_out(mixtures: Sequence[Mixture], rows: Array) -> Array:
    """The log-densities of these signals under several mixtures of one class: (mixtures, rows).

    The class's own signals are scored by their folds. No other took part in fitting its densities.
    """
    training, own = mixtures[0].training, mixtures[0].rows
    experts = [expert for mixture in mixtures for expert in mixture.experts("t")]
    tree, others = ChainTree([expert.stages for expert in experts]), np.setdiff1d(rows, own)
    logs = np.empty((len(others), len(experts)))
    for block in row_blocks(len(others), training.columns.size, BLOCK):
        logs[block] = terms(experts, tree, training.flow(others[block], held_out=True)).sum(axis=0)
    ends = np.cumsum([len(mixture.chains) for mixture in mixtures])
    result = np.empty((len(mixtures), len(training.A)))
    for row, mixture, part in zip(result, mixtures, np.hsplit(logs, ends[:-1]), strict=True):
        row[others] = logsumexp(part + np.log(mixture.alphas()))
        row[own] = mixture.held_out()
    return result[:, rows]


def _log_losses(logs: Array, nlab: Array, priors: Array) -> Array:
    """Each signal's log-loss at the best temperature, from log-densities (signals, classes).

    With p the posterior of the right class, it is -log(p + 0.05): bounded, so that no outlier
    decides. As in Platt scaling, one label in n + 2 is taken to be wrong, which adds that share of
    -log(1 - p + 0.0001) and keeps a classifier from winning by mere confidence.
    """
    # Densities of whole signals are overconfident, so temperatures from 1 to 256 are tried.
    tempered = logs / 2.0 ** np.arange(9)[:, None, None] + np.log(priors + 1e-300)
    p = np.exp(log_shares(tempered)[:, np.arange(len(nlab)), nlab])
    losses = -np.log(p + 0.05) - np.log(1 - p + 1e-4) / (len(nlab) + 2)
    return losses[losses.sum(axis=1).argmin()]
