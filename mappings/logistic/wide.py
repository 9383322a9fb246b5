"""With more features than objects, a fit with no L1 penalty needs only the span of the objects.

A part of the weights outside that span changes no score and only adds to an L2 penalty.

References: Hastie and Tibshirani, "Efficient quadratic regularization for expression arrays",
Biostatistics, 2004.
"""

from __future__ import annotations

import numpy as np

from prtoolbox.base import CACHE, Array, row_blocks
from prtoolbox.mappings.logistic.scales import scales_of
from prtoolbox.numerics import lapack


class RowSpace:
    """The centred objects in an orthonormal basis of their span: `Z`, (objects, rank).

    The features are first divided by their scales, unless a penalty `l2` gives their units a
    meaning. Objects of weight 0 are in the span, but have no say in the centre or the scales.
    """

    def __init__(self, X: Array, nlab: Array, w: Array, l2: float) -> None:
        self.X = X = np.asarray(X)
        # Blocks of features, each wide enough for an efficient product.
        self.blocks = row_blocks(X.shape[1], len(X), 2 * CACHE, least=min(512, X.shape[1] // 8 + 1))
        shares = w / w.sum()
        self.center, self.gain = np.empty(X.shape[1]), np.ones(X.shape[1])
        gram = np.zeros((len(X), len(X)))
        for block in self.blocks:
            # Centred on an object first, a constant feature becomes exactly 0.
            first = X[w.argmax(), block].astype(float)
            Z = X[:, block] - first
            Z -= (mean := shares @ Z)
            self.center[block] = first + mean
            if not l2:
                rounding = np.finfo(X.dtype).eps * np.abs(first)
                self.gain[block] = _inverse_scales(Z, nlab, w, rounding)
                Z *= self.gain[block]
            gram += Z @ Z.T
        values, vectors = lapack(np.linalg.eigh, gram)
        self.basis: Array | None = None
        """(features, objects), where it must be held. Otherwise it is (centred X)' @ duals."""
        if l2 and 1e-8 * values[-1] > max(l2, values[1]):
            # The Gram matrix has rounded away directions that this penalty would still use.
            # Centring makes the first eigenvalue 0, so the second is the least that counts.
            self.basis, triangle = lapack(np.linalg.qr, (X - self.center).T)
            self.Z = triangle.T
            return
        kept = values > 1e-13 * values[-1]
        kept[-1] = True  # Even constant data gets a column.
        lengths = np.sqrt(np.abs(values[kept]))
        self.Z = vectors[:, kept] * lengths
        self.duals = vectors[:, kept] / np.where(lengths > 0, lengths, np.inf)

    def lift(self, coef: Array, intercept: Array) -> tuple[Array, Array]:
        """The weights and intercepts of the features, from those of the coordinates."""
        if self.basis is not None:
            coef = coef @ self.basis.T
        else:
            duals = coef @ self.duals.T
            parts = [duals @ (self.X[:, block] - self.center[block]) for block in self.blocks]
            coef = np.hstack(parts) * self.gain * self.gain  # Its square might overflow.
        return coef, intercept - coef @ self.center


def _inverse_scales(Z: Array, nlab: Array, w: Array, rounding: Array) -> Array:
    """1 over each centred feature's scale; 0 if it varies by rounding alone."""
    extent = np.maximum(Z.max(axis=0), -Z.min(axis=0))
    extent[extent <= np.maximum(4 * rounding, 1e-300)] = np.inf
    scales = scales_of(Z / extent, nlab, w)
    return 1 / extent / np.where(scales > 0, scales, np.inf)
