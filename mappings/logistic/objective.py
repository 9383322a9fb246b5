"""The smooth objective, a log-loss plus a ridge penalty, and the inverses of its Hessians."""

from __future__ import annotations

import numpy as np

from prtoolbox.base import Array
from prtoolbox.mappings.logistic.likelihood import HessianRequest, Likelihood, Point
from prtoolbox.numerics import add_to_diagonal, lapack, triangular_inverse


def longest_step(theta: Array) -> float:
    """The largest change of a parameter that is worth trying from here."""
    return 100 * (1 + float(np.abs(theta).max()))


class CholeskyInverse:
    """The inverse of a positive semi-definite matrix H, as `root.T @ root`. H is overwritten.

    The diagonal is raised by the least relative jitter that lets the factorisation succeed. The
    last one tried makes the matrix diagonally dominant.
    """

    def __init__(self, H: Array) -> None:
        diagonal = np.maximum(H.diagonal(), 1e-200)
        self.root = np.zeros_like(H)
        for jitter in (1e-14, 1e-12, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2, len(H)):
            np.fill_diagonal(H, diagonal * (1 + jitter))
            try:
                self.root = triangular_inverse(lapack(np.linalg.cholesky, H).T).T
                break
            except np.linalg.LinAlgError:
                continue
        self.variances = np.einsum("ij,ij->j", self.root, self.root)
        """The diagonal of the inverse."""
        self.inflation = float((self.variances * diagonal).max()) if jitter == 1e-14 else np.inf
        """The largest variance inflation factor, which measures the ill conditioning."""


class InverseHessian:
    """A block-diagonal inverse Hessian, with one block for each score or a single one for all.

    `free` (scores, width) marks the parameters that the blocks cover, in their order.
    """

    exact = False
    """Whether it is the whole Hessian of all objects, in a precision that can be trusted."""

    def __init__(self, blocks: list[CholeskyInverse], free: Array) -> None:
        self.blocks, self.free = blocks, free
        self.inflation = max(block.inflation for block in blocks)

    def __call__(self, gradient: Array) -> Array:
        """Its product with a gradient (scores, width); 0 for the parameters that are not free."""
        parts = zip(gradient[self.free].reshape(len(self.blocks), -1), self.blocks, strict=True)
        product = np.zeros(gradient.shape)
        product[self.free] = np.concatenate([g @ block.root.T @ block.root for g, block in parts])
        return product


class Objective:
    """The log-loss plus `sum(ridge * theta**2) / 2`, where `ridge` has one value a column.

    Only the differences between several scores matter to the log-loss. Their parameters are
    therefore centred over the classes before they are penalised, which keeps that invariance.
    """

    def __init__(self, likelihood: Likelihood, ridge: Array | None) -> None:
        self.likelihood, self.ridge = likelihood, ridge
        self.scores, self.columns = likelihood.shape[0], likelihood.design.columns
        self.free = np.zeros(likelihood.shape, bool)
        """The parameters whose column of the design is not always zero."""
        self.free[:, self.columns] = True
        self.identified = self.free.copy()
        """The same without the largest class, which is the reference of the other scores."""
        if self.scores > 1:
            self.identified[likelihood.totals.argmax()] = False
        self.size = int(self.identified.sum())
        """The order of the whole Hessian."""
        dtype = float if likelihood.design.small else np.float32
        self.whole_hessian = HessianRequest([row.nonzero()[0] for row in self.identified], dtype)
        """The request for it: for large data in single precision, until that proves too coarse."""
        self.passes = 0
        """The number of evaluations so far."""

    @property
    def operation_cost(self) -> float:
        """That of one operation of a Hessian: single precision moves half the bytes."""
        return 0.5 if self.whole_hessian.dtype is np.float32 else 1.0

    def at(self, theta: Array, request: HessianRequest | None = None) -> Point:
        """The objective and its gradient, and the Hessians of the log-loss that are asked for."""
        self.passes += 1
        point = self.likelihood.at(theta, request)
        if self.ridge is None:
            return point
        penalty, gradient = self.penalty(theta)
        return point._replace(loss=point.loss + penalty, gradient=point.gradient + gradient)

    def penalty(self, theta: Array) -> tuple[float, Array | float]:
        """The ridge penalty and its gradient."""
        if self.ridge is None:
            return 0.0, 0.0
        centred = theta if self.scores == 1 else theta - theta.mean(axis=0)
        gradient = self.ridge * centred
        return float(np.vdot(gradient, centred)) / 2, gradient

    def inverse_hessian(self, point: Point) -> InverseHessian:
        """The inverse from the Hessians of a point, which it uses up to save memory."""
        request, unit = point.request, self.likelihood.mean_weight
        assert request is not None
        free = self.identified if request.coupled else self.free
        # Where all objects are saturated nothing curves, and only damping bounds the step.
        damping = np.abs(point.gradient[free]) / longest_step(point.theta)
        if request.dtype is np.float32:
            damping += 1e-20 * unit  # For the terms that underflowed.
        blocks = []
        for k, added in enumerate(damping.reshape(len(point.hessians), -1)):
            H = point.hessians.pop(0).astype(float, copy=False)
            if request.rates is not None:
                # For directions that the sample missed: a little of what one drawn object adds.
                added += 1e-4 / request.rates[k] * len(self.columns) / len(H)
            add_to_diagonal(H, added)
            self._add_ridge(H)
            blocks.append(CholeskyInverse(H))
        inverse = InverseHessian(blocks, free)
        whole = request.coupled and request.rates is None
        # Of single precision's 7 digits, a search direction needs 2 and a standard error 4.
        ill_conditioned = not inverse.inflation < (1e3 if whole else 1e5)
        nearly_flat = max(block.variances.max() for block in blocks) * unit > 1e14
        if request.dtype is np.float32 and (ill_conditioned or nearly_flat):
            self.whole_hessian = self.whole_hessian._replace(dtype=float)
        else:
            inverse.exact = whole
        return inverse

    def _add_ridge(self, H: Array) -> None:
        """Add the penalty's Hessian, (the centring matrix) kron diag(ridge), for H's scores."""
        if self.ridge is None:
            return
        width = len(self.columns)
        centring = np.eye(count := len(H) // width)
        if self.scores > 1:
            centring -= 1 / self.scores
        blocks, j = H.reshape(count, width, count, width), np.arange(width)
        blocks[:, j, :, j] += self.ridge[self.columns, None, None] * centring
