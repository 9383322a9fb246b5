"""Normal densities from class moments: their regularisation, by the user or automatic."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from prtoolbox.algebra import Dataset, Routine, class_data
from prtoolbox.base import Array, check_count, check_number
from prtoolbox.evaluation import is_open, tuned
from prtoolbox.mappings.classifiers.normal import Normal
from prtoolbox.mappings.transforms import pooled_whitener, varying_features, warn_singular
from prtoolbox.numerics import (
    ClassData,
    Covariance,
    Whitener,
    diagonal,
    is_diagonal,
    is_trusted,
    regularised,
    repaired,
    supported_dimensions,
    variance_floors,
    weighted_sum,
)

SEARCH_RANGES: dict[str, Any] = {"r": (1e-6, 0.999), "s": (1e-6, 0.999)}
"""Where cross-validation looks for r and s. They are positive, for a logarithmic grid."""

_WIDE, _MOST_ENTRIES = 10, 1 << 24
"""No full covariances are made for 10 features an object, or with more entries than this in all."""


class Regularisation(NamedTuple):
    """The parameters r, s and m of `ldc`, and whether all three were left out."""

    r: float = 0
    s: float = 0
    m: int | None = None
    automatic: bool = False
    """Whether covariances are shrunk as far as the number of objects asks."""

    def applied(self, G: Covariance) -> Covariance:
        """G under r, s and m."""
        return regularised(G, self.r, self.s, self.m)

    def whiteners(self, covariances: list[Covariance]) -> tuple[Whitener, ...]:
        """One for each regularised covariance, or none if any is singular."""
        found = []
        for G in covariances:
            if (whitener := self.applied(G).whitener()) is None:
                return ()
            found.append(whitener)
        return tuple(found)


UNREGULARISED, AUTOMATIC = Regularisation(), Regularisation(automatic=True)


def checked_regularisation(r: Any, s: Any, m: Any = None) -> Regularisation:
    """The user's r, s and m, where an infinite m keeps all axes."""
    if r is None and s is None and m is None:
        return AUTOMATIC
    r = 0.0 if r is None else check_number(r, "r", least=0, most=1)
    s = 0.0 if s is None else check_number(s, "s", least=0, most=1)
    if r + s > 1 + 1e-12:  # With room for rounding.
        raise ValueError(f"r and s are shares, so their sum must be at most 1, not {r + s:g}.")
    return Regularisation(r, s, None if m is None or m == np.inf else check_count(m, "m"))


def chosen_regularisation(classifier: Routine, A: Dataset, *given: Any) -> Regularisation:
    """The classifier's r, s and perhaps m, with each NaN chosen by cross-validation on A."""
    if any(map(is_open, given)):
        given = tuple(+tuned(classifier([], *given), A, SEARCH_RANGES | {"m": (1, A.shape[1])}))
    return checked_regularisation(*given)


def linear_normal(
    A: Dataset, means: Array, G: Covariance, who: str, reg: Regularisation = AUTOMATIC
) -> Normal:
    """Densities with one covariance G."""
    shared, features = pooled_whitener(A, means, reg.applied(G), who, automatic=reg.automatic)
    return Normal(means, A.class_priors, shared, features=features)


def quadratic_normal(
    A: Dataset, who: str, reg: Regularisation, *, proper: bool = False, uncorrelated: bool = False
) -> Normal:
    """A density for each class of A, with its own full or diagonal covariance.

    If the covariances will not do as they are, the constant features are left out. If that does not
    help, they are shrunk towards the pooled one. With `proper` no direction is left out, so that
    the densities integrate to 1 over all features.
    """
    moments = class_data(A)
    if uncorrelated:
        means, variances = moments.variances()
        covariances: list[Covariance] = [diagonal(each) for each in variances]
    else:
        means, covariances = moments.covariances()
    lifts = _indicator_lifts(moments, covariances) if reg.automatic else None

    def is_usable(G: Covariance) -> bool:
        return not reg.automatic or (lifts is None and is_trusted(G, moments.class_dof.min()))

    if is_usable(covariances[0]):
        if own := reg.whiteners(covariances):
            return Normal(means, A.class_priors, own=own)
        warn_singular(A, who)

    features, ranges = varying_features(A, means, who, keep_all=proper)
    kept = slice(None) if features is None else features
    if features is not None:
        covariances = [G.restricted(features) for G in covariances]
        if is_usable(covariances[0]) and (own := reg.whiteners(covariances)):
            return Normal(means, A.class_priors, own=own, features=features)

    pooled = reg.applied(weighted_sum(covariances, moments.pooling_shares))
    shared = repaired(
        pooled, None if proper else means[:, kept], ranges, moments.degrees_of_freedom
    )
    if len(covariances) == 1:
        return Normal(means, A.class_priors, shared, features=features)
    lifts = np.zeros((len(means), len(ranges))) if lifts is None else lifts[:, kept]
    own = _towards_pooled(covariances, lifts, shared, moments, max(1 - reg.r - reg.s, 0))
    return Normal(means, A.class_priors, shared, own, features)


def _indicator_lifts(moments: ClassData, covariances: list[Covariance]) -> Array | None:
    """What each class's variances lack of the `variance_floors`, (c, k); None if nothing."""
    c, k = len(covariances), moments.X.shape[1]
    # Lifting turns covariances that are held as a few rows into full ones. Far smaller classes
    # get little but the pooled covariance anyway, and for very many features it costs too much.
    largest = moments.sizes.max()
    is_wide = k >= _WIDE * largest or (k >= largest and c * k * k > _MOST_ENTRIES)
    if c == 1 or (is_wide and not is_diagonal(covariances[0])):
        return None
    if not (floors := variance_floors(moments)).any():
        return None
    lifts = (floors - [G.variances for G in covariances]).clip(0)
    return lifts if lifts.any() else None


def _towards_pooled(
    covariances: list[Covariance],
    lifts: Array,
    shared: Whitener,
    moments: ClassData,
    largest_share: float,
) -> tuple[Whitener, ...]:
    """The whiteners that follow `shared`, for covariances that are shrunk towards the pooled one.

    After `shared` the pooled covariance is I, so G becomes p G + (1 - p) I, as with Friedman's
    lambda. The share p is that of the dimensions which the class has objects for, up to
    `largest_share`. The `lifts` of the variances are mixed in the same way.
    """
    dof, k = moments.class_dof, shared.rot.shape[-1]
    pooled_lift = moments.pooling_shares @ lifts

    def whiteners(shares: Array) -> tuple[Whitener, ...]:
        shrunk = [
            G.blend(p, p * lift + (1 - p) * pooled_lift).whitened(shared).blend(1, 1 - p)
            for G, lift, p in zip(covariances, lifts, largest_share * shares, strict=True)
        ]
        return UNREGULARISED.whiteners(shrunk)

    # If a class stays singular, the pooled covariance counts as one object for each dimension.
    # Variances alone need fewer objects: there it counts as a ninth of the class.
    if is_diagonal(covariances[0]):
        shares, pseudo_count = np.ones(len(dof)), moments.sizes / 9 + 1
    else:
        shares, pseudo_count = np.minimum(supported_dimensions(dof) / k, 1), k
    return whiteners(shares) or whiteners(np.minimum(shares, dof / (dof + pseudo_count)))
