"""parzenc, parzendc, parzenm and parzenml: Parzen classifiers and densities."""

from __future__ import annotations

from functools import cached_property, partial
from typing import Any

import numpy as np

from prtoolbox.algebra import (
    Dataset,
    LeaveOneOut,
    LeavingOut,
    Mapping,
    Sampling,
    class_data,
    routine,
)
from prtoolbox.base import Array, as_floats, generator
from prtoolbox.evaluation import class_widths, classifying_width, is_open, leave_one_out_width
from prtoolbox.mappings.classifiers.normal import checked_sample_size
from prtoolbox.numerics import Kernels, indicator_widths, log_of, logsumexp


class Parzen(Mapping, LeavingOut, Sampling, kind="parzen"):
    """Each class's Parzen density times its prior, or the sum of those."""

    objects: Dataset
    """The training set, with a kernel on each object."""
    widths: Array
    """The kernels' standard deviations, classes by features."""
    summed: bool = False
    """Whether the output is one density, the sum over the classes."""

    @property
    def size_out(self) -> int | None:
        """One output a class, or one in all."""
        return 1 if self.summed else super().size_out

    @cached_property
    def _kernels(self) -> list[Kernels]:
        T = self.objects
        return list(map(Kernels, T.by_class(), self.widths, class_data(T).class_copies()))

    def map(self, A: Dataset) -> Dataset:
        """The densities, as logarithms."""
        return self._outputs(A, [kernels.log_density(A.data) for kernels in self._kernels])

    def _outputs(self, A: Dataset, columns: list[Array]) -> Dataset:
        """The result for A, from the log-densities of each class."""
        logs = np.column_stack(columns) + log_of(self.objects.class_priors)
        return A.with_log(logsumexp(logs)[:, None] if self.summed else logs)

    def sample(self, n: int, seed: Any = None) -> Array:
        """n random objects from the sum of the densities."""
        T, rng = self.objects, generator(seed)
        rows = rng.choice(len(T), checked_sample_size(n, self.widths), p=class_data(T).row_shares())
        return rng.normal(T.data[rows], self.widths[T.nlab[rows]])

    def left_out(self, A: Dataset) -> Dataset:
        """The outputs for the training set A, each as if its group had not been trained on."""
        T = self.objects
        mask = LeaveOneOut(T, self.who).mask
        columns = [
            kernels.log_density(T.data, partial(mask, columns=np.flatnonzero(T.nlab == j)))
            for j, kernels in enumerate(self._kernels)
        ]
        return self._labelled(self._outputs(A.labelled(), columns))


@routine(classifier=True, outputs=("h",), weights="used")
def parzenc(A: Dataset, h: Any = None) -> tuple[Parzen, Any]:
    """Parzen classifier with one kernel width.

        W = A * parzenc(h)
        W, H = parzenc(A)

    The outputs are the class densities times the priors. h is the deviation of the Gaussian
    kernels: a number, a vector with one a feature, or a column with one a class. Without it, a
    coarse search finds a width that classifies well when whole groups are left out. Where PRTools'
    search stalls far from the best width, a better one is taken.

    >>> A, B = gendatb([50, 50], seed=0), gendatb([50, 50], seed=1)
    >>> B * parzenc(A) * testc < 0.1
    True

    References: Parzen, "On estimation of a probability density function and mode", Annals of
    Mathematical Statistics, 1962.

    See also: parzendc, parzenm, knnc, scalem
    """
    if h is None or is_open(h):
        h = classifying_width(A, "parzenc")
    return Parzen(A, _width_matrix(h, A)), h


@routine(classifier=True, outputs=("h",), weights="used")
def parzendc(A: Dataset, h: Any = None) -> tuple[Parzen, Array]:
    """Parzen classifier with the best density estimate for each class.

        W = A * parzendc
        W, H = parzendc(A, h)

    H holds a width for each class and feature; h is such a matrix, or as in `parzenc`. By default
    each class gets `parzenml` of its standardised objects, so the features' scales do not matter.
    An indicator, such as a feature of 0s and 1s, gets one width in all classes: its step, or
    less as far as it tells the classes apart.

    >>> parzendc(gendatb(seed=0)).h.shape
    (2, 2)

    References: Parzen, "On estimation of a probability density function and mode", Annals of
    Mathematical Statistics, 1962. Duin, "On the choice of smoothing parameters for Parzen
    estimators of probability density functions", IEEE Transactions on Computers, 1976.

    See also: parzenc, parzenm, parzenml
    """
    if h is None or is_open(h):
        spread, shared = class_data(A).overall_deviations(), indicator_widths(class_data(A))
        # Indicators and constant features must favour no class by their widths.
        h = np.tile(np.where(shared, shared, 1), (len(A.lablist), 1))
        if len(varying := np.flatnonzero((spread > 0) & (shared == 0))):
            units = np.broadcast_to(spread[varying], (len(h), len(varying)))
            h[:, varying] = class_widths(A.take_columns(varying), units, "parzendc")
    W = Parzen(A, _width_matrix(h, A))
    return W, W.widths


@routine(reads_labels=True, outputs=("h",), weights="used")
def parzenm(A: Dataset, h: Any = None) -> tuple[Parzen, Array]:
    """Parzen density estimate.

        W = A * parzenm(h)
        density = B * W

    The output is one column: the sum of the class densities times their priors, or the estimate
    from all objects if they have no labels. h is as in `parzenc`. By default each class gets
    `parzenml` of its objects, standardised within the class. `W.sample(n)` draws from it.

    >>> X = np.array([[0.0], [2.0]])
    >>> round(float(np.array([1.0]) * parzenm(X, 1)), 4)
    0.242

    References: Parzen, "On estimation of a probability density function and mode", Annals of
    Mathematical Statistics, 1962.

    See also: parzenml, gaussm, knnm, parzenc, plotm
    """
    A = A.as_classes()
    if h is None or is_open(h):
        h = class_widths(A, class_data(A).usable_deviations(), "parzenm")
    W = Parzen(A, _width_matrix(h, A), summed=True)
    return W, W.widths


@routine(terminal=True, weights="used")
def parzenml(A: Dataset) -> float:
    """The kernel width with the largest leave-one-out likelihood.

        h = parzenml(A)

    One width serves all features and labels are ignored. Each object's group and its exact copies
    are left out. This is the true maximum; PRTools' width is about 15% larger. Beyond 2000 objects
    the likelihood is that of a sample of them.

    >>> round(parzenml(np.array([[0.0], [2.0]])), 6)
    2.0

    References: Duin, "On the choice of smoothing parameters for Parzen estimators of probability
    density functions", IEEE Transactions on Computers, 1976.

    See also: parzenm, parzendc, gendatp
    """
    width = leave_one_out_width(A, "parzenml")
    if width is None:
        raise ValueError("parzenml needs two objects that differ and do not share a group.")
    return width


def _width_matrix(h: Any, A: Dataset) -> Array:
    """A width for each class and feature, (c, k), from any of the forms of h."""
    widths, (c, k) = as_floats(h).astype(float), (len(A.lablist), A.shape[1])
    if widths.shape == (c,) and c != k:
        widths = widths[:, None]
    if np.atleast_2d(widths).shape not in ((1, 1), (1, k), (c, 1), (c, k)):
        raise ValueError(
            f"h has shape {widths.shape}; give one width, one for each of the {k} features, a "
            f"column with one for each of the {c} classes, or a {c} by {k} matrix."
        )
    if not (np.isfinite(widths) & (widths > 0)).all():
        raise ValueError(f"The width h must be finite and above 0, not {h}.")
    return np.broadcast_to(widths, (c, k))
