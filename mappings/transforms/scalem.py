"""scalem: shift and scale each feature."""

from __future__ import annotations

import numpy as np

from prtoolbox.algebra import ELEMENTWISE, Affine, Dataset, Mapping, class_data, routine
from prtoolbox.numerics import weighted_mean

_TYPES = ("c-mean", "mean", "variance", "c-variance", "2-sigma", "domain")


class Clip(Mapping, kind="clip"):
    """Limits every entry to a range."""

    low: float
    """The least output."""
    high: float
    """The largest output."""

    traits = ELEMENTWISE

    def map(self, A: Dataset) -> Dataset:
        """The entries, moved into the range."""
        return A.with_values(A.data.clip(self.low, self.high))


@routine(
    reads_labels=lambda params: params["type"] in ("c-variance", "2-sigma"),
    blockwise=True,
    weights="used",
    options={"type": _TYPES},
)
def scalem(A: Dataset, type: str = "c-mean") -> Mapping:
    """Shift and scale each feature.

        W = A * scalem("variance")

    'c-mean'      subtract the mean of the class means, by the priors (the default: no scaling)
    'mean'        subtract the mean
    'variance'    mean 0 and variance 1
    'c-variance'  as 'c-mean', with variance 1 within the classes
    '2-sigma'     two such deviations either side of that mean become 0 and 1; the rest is clipped
    'domain'      the training set's minimum and maximum become 0 and 1

    A feature without spread is only shifted.

    >>> X = np.array([[1.0, 10], [3, 50]])
    >>> X * scalem(X, "domain")
    array([[0., 0.],
           [1., 1.]])

    See also: normm, pcam, sigm
    """
    as_one = type in ("mean", "variance", "domain") or (type == "c-mean" and A.prior is None)
    moments = class_data(A.as_one_class() if as_one else A.as_classes())
    if type == "domain":
        center, high = moments.extremes()
        spread = high - center
    elif type in ("mean", "c-mean"):
        center, spread = weighted_mean(moments.means(), moments.priors), np.ones(A.shape[1])
    else:
        means, squares = moments.squares()
        center = weighted_mean(means, moments.priors)
        spread = np.sqrt(moments.unbiased_weights @ squares)
    if type == "2-sigma":
        center, spread = center - 2 * spread, 4 * spread
    W = Affine(1 / np.where(spread > 0, spread, 1), center)
    return W * Clip(0.0, 1.0) if type == "2-sigma" else W
