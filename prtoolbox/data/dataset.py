"""The dataset: a matrix whose rows are objects, with all that is known of rows and columns."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from prtoolbox.base import Array, Table, as_index, encode, has_repeats, is_lazy, positions
from prtoolbox.data.arithmetic import Matrix
from prtoolbox.data.coincidence import rows_compared_with_themselves
from prtoolbox.data.columns import Columns, Features, Image, Prototypes, Signals, Spectrum, unnamed
from prtoolbox.data.identity import derived_keys, fresh_keys
from prtoolbox.numerics import ClassData


class Dataset(Matrix, kind="dataset"):
    """Labelled objects, one a row. Make one with `prdataset`."""

    @property
    def featlab(self) -> Array | None:
        """A label for each column."""
        return self.columns.labels

    @property
    def featsize(self) -> tuple[int, ...] | None:
        """For images, their shape."""
        return self.columns.shape

    @property
    def rate(self) -> float | None:
        """For signals and their spectra, the samples a second."""
        return self.columns.rate

    @property
    def freqs(self) -> Array | None:
        """For spectra, each column's frequency."""
        return self.columns.freqs if isinstance(self.columns, Spectrum) else None

    @property
    def colkeys(self) -> Array | None:
        """For dissimilarities, the key of each column's object."""
        return self.columns.keys if isinstance(self.columns, Prototypes) else None

    @cached_property
    def column_rows(self) -> Array | None:
        """If the columns are objects, the row that each is or stems from, or -1.

        Where identities do not tell, an object is recognised by its proximity to itself.
        """
        columns, featlab = self.columns, self.featlab
        if isinstance(columns, Prototypes):
            rows = self.rows_of(columns)
            return rows if rows.max(initial=-1) >= 0 else self._coinciding_rows()
        if type(columns) is not Features or featlab is None or not has_repeats(featlab):
            return None
        if positions(featlab, self.lablist).min() < 0:
            return None
        return rows if (rows := self._coinciding_rows()).max() >= 0 else None

    def _coinciding_rows(self) -> Array:
        unknown = np.full(self.shape[1], -1)
        if is_lazy(self.values) or 0 in self.shape:
            return unknown
        classes = unknown if self.featlab is None else positions(self.featlab, self.lablist)
        return rows_compared_with_themselves(self.data, self.nlab, classes)

    @property
    def T(self) -> Dataset:
        """The transpose, with labels and feature labels swapped."""
        columns, rows = self.columns, self.column_rows
        flipped = unlabelled(self.values.T, fresh_keys(columns.size), self.as_columns())
        if isinstance(columns, Prototypes):
            flipped = flipped.replace(**{name: getattr(columns, name) for name in columns.vectors})
        if rows is not None and rows.min(initial=0) >= 0:
            known = {name: x for name, x in self.row_fields(rows).items() if name != "nlab"}
            if self.colkeys is None or np.array_equal(known["keys"], self.colkeys):
                flipped = flipped.replace(span_rate=self.span_rate, **known)
        if self.featlab is not None:
            nlab, lablist = encode(self.featlab)
            prior = self.prior if np.array_equal(lablist, self.lablist) else None
            flipped = flipped.replace(nlab=nlab, lablist=lablist, prior=prior)
        return flipped.replace(is_log=self.is_log, name=self.name)

    def take_columns(self, columns: Array | slice, rows: Array | slice = slice(None)) -> Self:
        """These columns, by position, of all rows or of some."""
        if isinstance(columns, slice) and columns == slice(None):
            return self.take(rows)
        if isinstance(rows, slice) or isinstance(columns, slice):
            values = self.values[rows, columns]
        elif is_lazy(self.values):
            values = self.values[rows][:, columns]
        else:
            values = self.values[np.ix_(rows, columns)]
        all_rows = isinstance(rows, slice) and rows == slice(None)
        fields = {} if all_rows else self.row_fields(rows)
        return self.replace(values=values, columns=self.columns.cut(columns), **fields)

    def __getitem__(self, index: Any) -> Self:
        if isinstance(index, tuple) and len(index) != 2:
            raise IndexError("Index a dataset as A[rows] or A[rows, columns].")
        rows, columns = index if isinstance(index, tuple) else (index, slice(None))
        m, k = self.shape
        if isinstance(columns, str | list | np.ndarray) and np.asarray(columns).dtype.kind == "U":
            columns = self.columns.named(np.ravel(columns).tolist())
        return self.take_columns(as_index(columns, k, "column"), as_index(rows, m, "row"))

    def __setitem__(self, index: Any, value: Any) -> None:
        raise TypeError("A dataset cannot be changed. Change X = +A, then call setdata(A, X).")

    def with_data(
        self, values: Array, columns: Columns | None = None, *, is_log: bool = False
    ) -> Self:
        """New features of the same objects; without `columns`, nothing is known of them."""
        columns = columns or unnamed(values.shape[1])
        return self.replace(values=values, columns=columns, is_log=is_log)

    def with_log(self, logs: Array, columns: Columns | None = None) -> Self:
        """Densities or confidences for the same objects, given by their logarithms."""
        return self.with_data(logs, columns, is_log=True)

    def with_frames(self, values: Array, columns: Columns, parents: Array, spans: Array) -> Self:
        """Rows that each describe samples `spans[i]` of the signal in row `parents[i]`."""
        rows = self.row_fields(parents)
        sources = rows.get("sources", rows["keys"])
        if "spans" in rows:
            spans = spans + rows["spans"][:, :1]
        rows.update(sources=sources, spans=spans, keys=derived_keys(sources, *spans.T))
        rows.setdefault("groups", sources)
        return self.replace(
            values=values, columns=columns, is_log=False, span_rate=self.rate, **rows
        )

    def with_featlab(self, labels: Array | None) -> Self:
        """The same columns with other labels."""
        return self.replace(columns=self.columns.replace(labels=labels, variables=None))

    def with_colkeys(self, keys: Array | None) -> Self:
        """The same columns, said to be these objects, or no objects."""
        size, shared = self.shape[1], self.columns.shared_fields()
        if keys is not None:
            return self.replace(columns=Prototypes(size, keys, **shared))
        if self.colkeys is None:
            return self
        cls = Image if self.featsize else Signals if self.rate else Features
        return self.replace(columns=cls(size, **shared))

    def with_rate(self, rate: float) -> Self:
        """The same samples, said to have this rate."""
        follows = self.spans is not None and self.span_rate == self.rate
        span_rate = rate if follows else self.span_rate
        return self.replace(columns=self.columns.with_rate(rate), span_rate=span_rate)

    def whole_spans(self) -> Array:
        """From the first column to the last."""
        return np.tile([0, self.shape[1]], (len(self), 1))

    def as_columns(self) -> Prototypes:
        """These objects as the columns of another dataset."""
        labels = self.labels if len(self.lablist) else None
        origins = None if self.root_keys is self.keys else self.root_keys
        return Prototypes(len(self), self.keys, self.groups, origins, labels=labels)

    def relabelled(self, nlab: Array, lablist: Array, prior: Array | None) -> Self:
        """The same objects in other classes, also where they are the columns."""
        A = super().relabelled(nlab, lablist, prior)
        if A.colkeys is None or (rows := positions(A.colkeys, A.keys)).min(initial=0) < 0:
            return A
        return A.with_featlab(A.labels[rows] if len(lablist) else None)

    def by_class(self) -> Iterator[Array]:
        """The data of each class in `lablist`."""
        return (self.data[self.nlab == j] for j in range(len(self.lablist)))

    def __repr__(self) -> str:
        m, k = self.shape
        parts = [self.name, f"{m} by {k} dataset", self.class_summary()]
        if self.featsize:
            parts.append(" x ".join(map(str, self.featsize)) + " images")
        if self.rate:
            parts.append(f"{self.rate:g} Hz")
        if self.groups is not None:
            parts.append(f"{len(np.unique(self.groups))} groups")
        if self.colkeys is not None:
            parts.append("columns are objects")
        return ", ".join(filter(None, parts))

    def _repr_html_(self) -> str:
        head = self[:5, :8]
        names = range(head.shape[1]) if head.featlab is None else head.featlab
        rows = ([label, *row] for label, row in zip(head.labels, +head, strict=True))
        preview = Table("First rows and columns", ["label", *names], rows)
        return Table(repr(self), *self.class_table()).html() + preview.html()


def class_data(A: Dataset) -> ClassData:
    """The plain arrays from which class moments are computed; see `as_classes`."""
    return ClassData(A.data, A.nlab, A.class_totals, A.class_priors, A.copies)


def unlabelled(values: Array, keys: Array, columns: Columns | None = None) -> Dataset:
    """A dataset of these objects, about which nothing else is known."""
    return Dataset(
        values=values,
        columns=columns or unnamed(values.shape[1]),
        keys=keys,
        ident=np.arange(len(keys)),
        nlab=np.full(len(keys), -1),
        lablist=np.empty(0, np.int64),
    )
