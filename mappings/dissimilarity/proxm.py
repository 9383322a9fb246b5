"""proxm and distm: proximities between objects and prototypes."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from prtoolbox.algebra import (
    Dataset,
    Mapping,
    Narrowing,
    Objects,
    Prototypes,
    Selecting,
    as_dataset,
    check_values,
    composite_inputs,
    distinct,
    matched,
    output_indices,
    routine,
    unlabelled,
)
from prtoolbox.base import Array, positions
from prtoolbox.mappings.dissimilarity.measures import (
    LETTERS,
    TYPES,
    Fill,
    checked_parameter,
    covariance_parameters,
    measure_to,
)
from prtoolbox.numerics import pairwise, squared_distances


class Proximity(Mapping, Narrowing, Selecting, kind="proximity"):
    """The proximities to a set of prototypes, whose classes are the output labels."""

    prototypes: Array
    """The prototypes, one a row."""
    keys: Array
    """Which object each prototype is."""
    type: str | Callable[[Array, Array], float] = "distance"
    """The measure: its name, or a function."""
    p: float = 1.0
    """The exponent or the width of the measure."""
    weights: Array | None = None
    """What each feature is multiplied by first."""
    options: dict[str, Any] = {}  # noqa: RUF012 - never changed in place
    """Keywords for SciPy's metric."""
    groups: Array | None = None
    """The prototypes' groups."""
    origins: Array | None = None
    """The whole objects that they were cut or generated from."""

    _internal = ("keys", "options", "groups", "origins")

    @property
    def size_out(self) -> int:
        """The number of prototypes."""
        return len(self.prototypes)

    @property
    def held(self) -> Dataset:
        """The prototypes as objects."""
        return unlabelled(self.prototypes, self.keys).replace(
            groups=self.groups, origins=self.origins
        )

    @cached_property
    def _columns(self) -> Prototypes:
        return Prototypes(self.size_out, self.keys, self.groups, self.origins, labels=self.labels)

    def _weighted(self, X: Array) -> Array:
        return X if self.weights is None else X * self.weights

    @cached_property
    def _measure(self) -> Fill:
        return measure_to(self._weighted(self.prototypes), self.type, self.p, self.options)

    def map(self, A: Dataset) -> Dataset:
        """One column a prototype, which knows its object."""
        own = not callable(self.type) and np.array_equal(A.data, self.prototypes)
        values = pairwise(
            self._measure,
            self._weighted(A.data),
            self.size_out,
            symmetric=own,
            threads=not callable(self.type),
        )
        return A.with_data(values, self._columns)

    def select(self, columns: Array | slice) -> Mapping:
        """Only these prototypes."""
        kept = output_indices(self, columns)
        vectors = {
            name: getattr(self, name) for name in ("prototypes", "labels", *Prototypes.vectors)
        }
        return self.replace(**{name: x[kept] for name, x in vectors.items() if x is not None})

    def narrowed(self, keys: Array) -> Mapping:
        """Only these prototypes, if it has them all."""
        found = positions(distinct(keys), distinct(self.keys))
        return self if (found < 0).any() else self.select(found)


@routine(options={"type": TYPES}, or_callable=("type",), weights="used")
def proxm(
    A: Dataset,
    type: str | Callable[[Array, Array], float] = "distance",
    p: float = 1,
    weights: Any = None,
) -> Proximity:
    """Proximities to the training objects: a dissimilarity or kernel representation.

        W = proxm(A, type, p, weights)
        D = B * W                           one column for each object of A

    With d the Euclidean distance and q the inner product, `type` is a letter or a name:

      d  distance      d^p                  p  polynomial   (q + 1)^p
      m  minkowski     the p-norm           h  homogeneous  q^p
      c  city-block    the 1-norm           s  sigmoid      1 / (1 + exp(-q / p))
      e  exponential   exp(-d / p)          o  cosine       1 - cosine
      r  radial_basis  exp(-d^2 / p^2)      g  hellinger    d between the square roots
      n  ndiff         the number of features that differ

    It may also name any metric of SciPy's `cdist`, or be a function f(x, y) of an object and a
    prototype. `weights` multiply the features first. The columns of D carry the classes and the
    identities of A's objects. In a trained chain, only those that later stages use are computed.

    >>> A = prdataset([[0, 0], [3, 4]], ["a", "b"])
    >>> +(A * proxm(A))
    array([[0., 5.],
           [5., 0.]])

    References: Pekalska and Duin, "The Dissimilarity Representation for Pattern Recognition:
    Foundations and Applications", World Scientific, 2005.

    See also: distm, dismat, protselfd, kernelm
    """
    type = LETTERS.get(type, type) if isinstance(type, str) else type
    if weights is not None:
        weights = np.asarray(weights, dtype=float).reshape(-1)
        if len(weights) != A.shape[1] or not np.isfinite(weights).all():
            raise ValueError(f"proxm needs one finite weight for each of {A.shape[1]} features.")
    X = np.asarray(A.data)
    options = covariance_parameters(X if weights is None else X * weights, type)
    p, known = checked_parameter(p, type), A.as_columns()
    W = Proximity(X, A.keys, type, p, weights, options, known.groups, known.origins)
    return W.replace(labels=known.labels)


@routine(terminal=True, raw=True, vectors=True, accepts="anything", weights="carried")
def distm(A: Any, B: Any = None) -> Dataset | Array:
    """The squared Euclidean distances between two sets of objects, or within one.

        D = distm(A, B)
        D = distm(A)

    D is a dataset if A is one; its columns then carry the classes and identities of B's objects.
    The distances are accurate far from the origin, and exactly 0 between equal objects.

    >>> distm(np.array([[0, 0], [3, 4]]) + 1e9)
    array([[ 0., 25.],
           [25.,  0.]])

    See also: proxm, dismat
    """
    rows = as_dataset(A, copy=False)
    columns = rows if B is None else as_dataset(B, copy=False)
    rows = matched(rows, composite_inputs(columns), "distm")
    check_values(rows, "distm")
    check_values(columns, "distm")
    if rows.shape[1] != columns.shape[1]:
        raise ValueError(
            f"distm got objects with {rows.shape[1]} and with {columns.shape[1]} features; "
            "give both sets the same features, with one object a row."
        )
    values = squared_distances(
        np.asarray(rows.data), None if B is None else np.asarray(columns.data)
    )
    return rows.with_data(values, columns.as_columns()) if isinstance(A, Objects) else values
