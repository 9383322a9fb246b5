"""The scaled sigmoid, which turns a two-class discriminant into confidences."""

from __future__ import annotations

import numpy as np

from prtoolbox.base import Array
from prtoolbox.numerics.logs import log_sigmoid

_PENALTY = 1e-7
"""The weight of log(1 + |a|), which is subtracted from the mean log-likelihood."""

_TOLERANCE, _MOST_STEPS = 1e-6, 100
"""Newton's method stops when the objective changes by so little, or after so many steps."""

_LEAST_SPREAD = 0.1
"""The scaled margins get at least this deviation, so that a useless discriminant keeps its sign."""


def sigmoid_scale(
    scores: Array, positive: Array, prior: float, copies: Array | None = None
) -> float:
    """The factor a for which sigmoid(a * scores) best predicts the mask `positive`.

    It maximises the likelihood in which positive objects weigh `prior` and the others 1 - prior.
    A slight penalty and an early stop keep it finite where the classes do not overlap.
    """
    margins = np.where(positive, scores, -scores).astype(float)
    total = len(margins) if copies is None else copies.sum()
    shares = np.full(len(margins), 1 / total) if copies is None else copies / total
    size = shares @ np.abs(margins)
    if not size:
        return 1.0
    margins /= size  # The result must not depend on the unit of the scores.
    weights = np.where(positive, prior, 1 - prior) * shares
    slopes, curvatures = weights * margins, weights * margins**2
    a, before = 0.0, -np.inf
    for _ in range(_MOST_STEPS):
        logs = log_sigmoid(a * margins)
        objective = weights @ logs - _PENALTY * np.log1p(abs(a))
        posteriors = np.exp(logs)
        curvature = curvatures @ (posteriors * (1 - posteriors))
        if not curvature:
            break
        a += (slopes @ (1 - posteriors) - _PENALTY / (1 + abs(a))) / curvature
        if abs(objective - before) <= _TOLERANCE:
            break
        before = objective
    spread = np.sqrt(shares @ (margins - shares @ margins) ** 2 * total / (total - 1))
    return float(max(a, _LEAST_SPREAD / max(spread, _LEAST_SPREAD)) / size)
