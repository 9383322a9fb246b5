"""What datasets and datafiles share: everything that belongs to an object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from prtoolbox.base import (
    Array,
    Operand,
    Record,
    as_vector,
    decode,
    encode,
    has_repeats,
    is_blank,
    is_missing,
    listing,
    positions,
    read_only,
    renumber,
)
from prtoolbox.data.identity import KeySet, linked

SomeObjects = TypeVar("SomeObjects", bound="Objects")

ROW_FIELDS: dict[str, Callable[[Any], Array] | None] = {
    "nlab": None,
    "ident": None,
    "keys": None,
    "files": None,
    "groups": lambda A: A.keys,
    "weights": lambda A: np.ones(len(A)),
    "sources": lambda A: A.keys,
    "origins": lambda A: A.whole_keys,
    "donors": lambda A: A.root_keys[:, None],
    "spans": lambda A: A.whole_spans(),
}
"""The fields with one entry an object; indexing, joining and loading go by this table.

An optional field comes with the entries that its absence stands for, which are filled in when
objects without it are joined to objects with it.
"""

_MOST_FRACTIONS = 12
"""More different labels than this, not all of them whole numbers, are measurements."""


class Objects(Operand, Record):
    """An immutable sequence of labelled objects."""

    _: KW_ONLY
    nlab: Array
    """Each object's position in `lablist`; -1 if it has no label."""
    lablist: Array
    ident: Array
    """Each object's row number in the data that it was made from."""
    keys: Array
    """Each object's identity across datasets."""
    prior: Array | None = None
    groups: Array | None = None
    weights: Array | None = None
    sources: Array | None = None
    """For frames and stretches, the key of the recording that each was cut from."""
    origins: Array | None = None
    """For generated or changed objects, the key of the whole object that each stems from."""
    donors: Array | None = None
    """For generated objects, the keys of the others that went into each: (objects, any)."""
    spans: Array | None = None
    """For frames and stretches, the first sample and the one after the last: (objects, 2)."""
    span_rate: float | None = None
    """The sample rate at which `spans` count; None for signals that had no rate."""
    name: str = ""

    _keep = staticmethod(read_only)  # Data is too large to copy at every step.
    _depends_on: ClassVar[dict[str, frozenset[str]]] = {
        "class_sizes": frozenset({"nlab", "lablist"}),
        "key_set": frozenset({"keys", "sources", "origins", "donors"}),
    }

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"A {type(self).__name__.lower()} cannot be changed. Make a new one with "
            f"prdataset(A, {name}=...) or with a routine such as setlabels or setprior."
        )

    def __len__(self) -> int:
        return len(self.nlab)

    def row_fields(self, rows: Array | slice = slice(None)) -> dict[str, Any]:
        """What belongs to these objects, as keywords for `replace`."""
        fields = self.__dict__
        return {name: x[rows] for name in ROW_FIELDS if (x := fields.get(name)) is not None}

    def take(self, rows: Array | slice) -> Self:
        """These objects, by position."""
        return self.replace(**self.row_fields(rows))

    @property
    def whole_keys(self) -> Array:
        """Each object's key; for a frame or a stretch, that of its recording."""
        return self.keys if self.sources is None else self.sources

    @property
    def root_keys(self) -> Array:
        """`whole_keys`; for a generated object, that of the object that it stems from."""
        return self.whole_keys if self.origins is None else self.origins

    @cached_property
    def key_set(self) -> KeySet:
        """The set of `root_keys` and `donors`."""
        keys = self.root_keys
        return KeySet.of(keys if self.donors is None else np.append(keys, self.donors))

    def rows_of(self, keys: Array, origins: Array | None = None) -> Array:
        """The row that each of these objects is, or else one of the same origin, or -1."""
        rows = positions(keys, self.keys)
        if origins is None and self.origins is None:
            return rows
        related = positions(keys if origins is None else origins, self.root_keys)
        return np.where(rows < 0, related, rows)

    def ties(self) -> list[Array]:
        """The vectors whose equal entries mark rows that no split may separate."""
        repeating = [x for x in (self.origins, self.keys) if x is not None and has_repeats(x)]
        return repeating if self.groups is None else [self.groups, *repeating]

    def with_rows_known_to(self, others: Sequence[Objects]) -> Self:
        """These objects, with what other descriptions of the same rows know of them besides."""
        A = self
        for B in others:
            if B.keys is A.keys and B.groups is A.groups and B.weights is A.weights:
                continue
            own = A.row_fields()
            A = A.replace(**{name: x for name, x in B.row_fields().items() if name not in own})
            A = A if "spans" in own else A.replace(span_rate=B.span_rate)
            ties = A.ties()
            if new := [x for x in B.ties() if not any(np.array_equal(x, y) for y in ties)]:
                A = A.replace(groups=linked(*ties, *new))
        return A

    def resampled(self, rows: Array) -> Self:
        """These objects, for a member of an ensemble, which counts as having learned from all.

        The members then share one `key_set`.
        """
        sample = self.take(rows)
        sample.__dict__["key_set"] = self.key_set
        return sample

    def whole_spans(self) -> Array:
        """The spans that cover each object from its start to its end."""
        raise NotImplementedError

    def with_span_rate(self, rate: float | None) -> Self:
        """The same objects, with their spans counted at this rate."""
        if rate == self.span_rate:
            return self
        if self.spans is None or not (rate and self.span_rate):
            return self.replace(span_rate=rate)
        spans = np.rint(self.spans * rate / self.span_rate).astype(np.int64)
        return self.replace(spans=spans, span_rate=rate)

    def sliced(self) -> Self:
        """The objects as a split should see them. Only a datafile has any to cut up."""
        return self

    def joined(self) -> Self:
        """Undo `sliced` for the pieces that are left."""
        return self

    @property
    def labels(self) -> Array:
        """One label an object; NaN or '' where there is none."""
        return decode(self.nlab, self.lablist)

    @cached_property
    def class_sizes(self) -> Array:
        """The number of objects of each class in `lablist`."""
        return read_only(np.bincount(self.nlab + 1, minlength=len(self.lablist) + 1)[1:])

    @property
    def copies(self) -> Array | None:
        """For how many objects each one stands, if there are weights.

        Weights whose mean is below 1, such as shares, are scaled to a mean of 1: the data does not
        count as scarcer than it is.
        """
        if self.weights is None or not self.weights.any():
            return self.weights
        return self.weights / min(self.weights[self.weights > 0].mean(), 1)

    @property
    def class_totals(self) -> Array:
        """The number of objects that each class stands for: `class_sizes`, by `copies`."""
        if self.weights is None:
            return self.class_sizes
        return np.bincount(self.nlab + 1, self.copies, len(self.lablist) + 1)[1:]

    @property
    def class_priors(self) -> Array:
        """The priors if they are set, and otherwise the class frequencies, by weight."""
        if self.prior is not None:
            return self.prior
        totals = self.class_totals
        return totals / (totals.sum() or 1)

    def labelled(self) -> Self:
        """The objects that have a label."""
        if sum(self.class_sizes.tolist()) == len(self):
            return self
        return self.take(np.flatnonzero(self.nlab >= 0))

    def with_classes(self, keep: Array) -> Self:
        """Only the classes in this mask stay in the list; the others' objects lose their label."""
        if keep.all():
            return self
        prior = None if self.prior is None else self.prior[keep]
        return self.replace(
            nlab=renumber(self.nlab, np.where(keep, np.cumsum(keep) - 1, -1)),
            lablist=self.lablist[keep],
            prior=prior / prior.sum() if prior is not None and prior.any() else None,
        )

    def without_empty_classes(self) -> Self:
        """The same objects, with only their own classes in the list and priors rescaled."""
        return self if all(self.class_sizes.tolist()) else self.with_classes(self.class_sizes > 0)

    def as_one_class(self) -> Self:
        """All objects, with one label."""
        nlab = np.zeros(len(self), np.intp)
        return self.replace(nlab=nlab, lablist=np.ones(1, np.int64), prior=None)

    def as_classes(self) -> Self:
        """The labelled objects and their own classes; unlabelled data counts as one class."""
        if self.class_sizes.any():
            return self.labelled().without_empty_classes()
        return self.as_one_class()

    def relabelled(self, nlab: Array, lablist: Array, prior: Array | None) -> Self:
        """The same objects in other classes, which are sorted."""
        return self.replace(nlab=nlab, lablist=lablist, prior=prior).with_sorted_classes()

    def with_sorted_classes(self) -> Self:
        """The same objects, with their label list and their priors in sorted order."""
        if (self.lablist[1:] > self.lablist[:-1]).all():
            return self
        order = np.argsort(self.lablist)
        return self.replace(
            nlab=renumber(self.nlab, np.argsort(order)),
            lablist=self.lablist[order],
            prior=None if self.prior is None else self.prior[order],
        )

    def annotated(
        self, labels: Any = None, prior: Any = None, groups: Any = None, weights: Any = None
    ) -> Self:
        """The objects with whichever of these is given, checked. `[]` unsets priors or weights."""
        A, changes = self, {}
        if not is_blank(labels):
            labels = [labels] * len(self) if np.isscalar(labels) else labels
            nlab, lablist = encode(self._one_each(as_vector(labels), "labels"))
            _check_discrete(lablist, int((nlab >= 0).sum()))
            kept = self.prior is not None and np.array_equal(lablist, self.lablist)
            A = self.relabelled(nlab, lablist, self.prior if kept else None)
        if prior is not None:
            changes["prior"] = _checked_prior(prior, A.lablist)
        if not is_blank(groups):
            groups = self._one_each(as_vector(groups, "groups"), "groups").copy()
            if is_missing(groups).any():
                row = np.argmax(is_missing(groups))
                raise ValueError(f"Row {row} has no group; give it a group of its own.")
            changes["groups"] = groups
        if weights is not None and is_blank(weights):
            changes["weights"] = None
        elif weights is not None:
            weights = self._one_each(np.array(weights, dtype=float).reshape(-1), "weights")
            if not (np.isfinite(weights).all() and (weights >= 0).all()):
                raise ValueError("The weights must be finite and not negative.")
            changes["weights"] = weights
        return A.replace(**changes) if changes else A

    def _one_each(self, values: Array, what: str) -> Array:
        if len(values) != len(self):
            raise ValueError(
                f"There are {len(values)} {what} for {len(self)} objects; give one for each row."
            )
        return values

    def class_table(self) -> tuple[list[str], Iterable[Iterable[Any]]]:
        """The header and rows that describe the classes."""
        prior = "frequency" if self.prior is None else "prior"
        rows = zip(self.lablist, self.class_sizes, self.class_priors, strict=True)
        return ["class", "objects", prior], rows

    def class_summary(self) -> str:
        """The classes and their sizes in a few words."""
        c, unlabelled = len(self.lablist), len(self) - self.class_sizes.sum()
        if not c:
            return "unlabelled"
        sizes = listing(self.class_sizes, 12).replace(",", "")
        text = f"{c} {'classes' if c > 1 else 'class'}: [{sizes}]"
        return text + (f", {unlabelled} unlabelled" if unlabelled else "")


def _check_discrete(lablist: Array, count: int) -> None:
    """Refuse labels that are measurements. A few fractions that repeat, like doses, are not."""
    fractions = lablist.dtype.kind == "f"  # Whole numbers have become ints.
    if fractions and len(lablist) > min(max(count / 2, 2), _MOST_FRACTIONS):
        raise ValueError(
            f"The labels are real numbers ({listing(lablist, 4)}): {len(lablist)} different ones "
            f"for {count} objects. Labels name classes, and there is no regression. Cut them into "
            "classes, as with numpy.digitize, or if each is a class, give them as strings."
        )


def _checked_prior(prior: Any, lablist: Array) -> Array | None:
    if is_blank(prior):
        return None
    if isinstance(prior, dict):
        if set(prior) != set(lablist.tolist()):
            raise ValueError(f"The priors must name exactly the classes {listing(lablist)}.")
        prior = [prior[label] for label in lablist.tolist()]
    values = np.array(prior, dtype=float).reshape(-1)
    if len(lablist) and values.tolist() == [0]:
        return np.full(len(lablist), 1 / len(lablist))
    if len(values) != len(lablist):
        raise ValueError(
            f"There are {len(values)} priors for {len(lablist)} classes ({listing(lablist)}); "
            "give one a class, or 0 for equal priors."
        )
    total = values.sum()
    if not (values >= 0).all() or abs(total - 1) > 0.02:
        raise ValueError(f"The priors must be non-negative and sum to 1; got {listing(values)}.")
    return values if abs(total - 1) < 1e-12 else values / total
