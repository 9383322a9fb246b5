"""What the columns of a dataset are. A trained mapping keeps those that it was trained on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from prtoolbox.base import (
    Array,
    Record,
    as_text,
    concatenated,
    field_names,
    has_repeats,
    listing,
    positions,
)
from prtoolbox.data.identity import KeySet, find_keys, occurrences

RATE_REMEDY = (
    "Train the whole chain on the recordings, so that it can bring new ones to their sample rate, "
    "or read them all at one rate with prdatafile(folder, rate=...)."
)


class Columns(Record):
    """The columns of a matrix. The class says what they are, and how they are cut and matched."""

    size: int
    """Their number. As the input of a mapping, 0 stands for any."""
    _: KW_ONLY
    labels: Array | None = None
    block_numbers: Array | None = None
    """For each column, which of the parts that were joined side by side it came from."""
    rate: float | None = None
    """The sample rate of the signals that they hold or stem from."""
    shape: tuple[int, ...] | None = None
    """The image that they form, row by row: (rows, columns) or (rows, columns, bands)."""
    variables: Array | None = None
    """For each indicator column, the categorical variable whose level it is; '' for the others."""

    vectors: ClassVar[tuple[str, ...]] = ()
    """The fields of a subclass that have one entry a column."""
    needs_dataset: ClassVar[bool] = False
    """Whether later stages would miss what is known here, so that `X * W` must give a dataset."""

    @property
    def names(self) -> Array | None:
        """The labels, if it is by those that the columns are found in other data."""
        return self.labels

    @property
    def blocks(self) -> list[slice]:
        """The runs of columns that `hstack` or a stack of mappings put side by side."""
        if self.block_numbers is None:
            return [slice(0, self.size)]
        cuts = np.flatnonzero(np.diff(self.block_numbers)) + 1
        return [slice(*edges) for edges in pairwise([0, *cuts.tolist(), self.size])]

    def shared_fields(self) -> dict[str, Any]:
        """What columns of every class have, as keywords for making those of another."""
        return {name: getattr(self, name) for name in field_names(Columns) if name != "size"}

    def with_rate(self, rate: float) -> Columns:
        """The same columns, said to have this sample rate."""
        return self.replace(rate=rate)

    def flattened(self) -> Columns:
        """The same columns as a mere sequence, and no image."""
        return self if self.shape is None else self.replace(shape=None)

    def with_shape(self, shape: tuple[int, ...]) -> Columns:
        """The same columns, arranged as an image. Mere numbers or samples become pixels."""
        if isinstance(self, Features | Signals):
            return Image(self.size, **self.shared_fields()).replace(shape=shape)
        return self.replace(shape=shape)

    def cut(self, index: Array | slice) -> Columns:
        """Some of the columns, by position."""
        size = len(range(self.size)[index] if isinstance(index, slice) else index)
        names = ("labels", "block_numbers", "variables", *self.vectors)
        vectors = {name: getattr(self, name) for name in names}
        kept = {name: vector[index] for name, vector in vectors.items() if vector is not None}
        return self.flattened().replace(size=size, **kept)

    def locate(self, given: Columns, who: str) -> Array | None:
        """Where these columns stand among the given ones; None to take those as they are."""
        return None

    def named(self, names: list[str]) -> Array:
        """The positions of all columns with these labels, or of these categorical variables."""
        labels = np.full(self.size, "") if self.labels is None else self.labels
        variables = labels if self.variables is None else self.variables
        found = [np.flatnonzero((labels == name) | (variables == name)) for name in names]
        if lacking := [name for name, own in zip(names, found, strict=True) if not len(own)]:
            known = "they have no names" if self.labels is None else f"there are {listing(labels)}"
            raise IndexError(f"There is no column {listing(lacking)}; {known}.")
        return np.concatenate(found)

    def has_other_names(self, given: Columns) -> bool:
        """Whether both have names, and not the same ones in the same order."""
        a, b = self.names, given.names
        if a is None or b is None or a is b or a.tolist() == b.tolist():
            return False
        if (a.dtype.kind == "U") != (b.dtype.kind == "U"):
            numbers = b if a.dtype.kind == "U" else a
            return not np.array_equal(numbers, 1 + np.arange(len(numbers)))  # PRTools' default.
        return True

    def found_by_name(self, given: Columns) -> Array:
        """Where each of these columns stands among the given ones, or -1; equal names in order."""
        assert self.names is not None and given.names is not None
        ours, theirs = (
            zip(names.tolist(), occurrences(names).tolist(), strict=True)
            for names in (as_text(self.names), as_text(given.names))
        )
        places = {name: j for j, name in enumerate(theirs)}
        return np.array([places.get(name, -1) for name in ours])


class Features(Columns, kind="feature_columns"):
    """Measurements about which nothing is known but, perhaps, their names."""

    def with_rate(self, rate: float) -> Columns:
        """A sample rate makes them signals."""
        return Signals(self.size, labels=self.labels, block_numbers=self.block_numbers, rate=rate)


class SparseFeatures(Features, kind="sparse_columns"):
    """Features from a file that lists no zeros, so that a column which it lacks is all 0."""

    def cut(self, index: Array | slice) -> Columns:
        """The columns that are left out here need not be 0."""
        return Features(self.size, **self.shared_fields()).cut(index)


class Classes(Features, kind="class_columns"):
    """A classifier's outputs: each column speaks for the class that is its label."""

    @staticmethod
    def of(labels: Array, block_numbers: Array | None = None) -> Classes:
        """One column for each of these classes."""
        return Classes(len(labels), labels=labels, block_numbers=block_numbers)


class Signals(Columns, kind="signal_columns"):
    """Consecutive samples."""


class Image(Columns, kind="image_columns"):
    """Pixels."""

    @staticmethod
    def of(shape: tuple[int, ...]) -> Image:
        """The pixels of images of this shape."""
        return Image(math.prod(shape), shape=shape)

    def flattened(self) -> Columns:
        """The pixels without their arrangement."""
        return (Signals if self.rate else Features)(
            self.size, **dict(self.shared_fields(), shape=None)
        )


class Spectrum(Columns, kind="spectrum_columns"):
    """Frequency bins or bands."""

    freqs: Array
    """Each column's frequency: in Hz, or in cycles a sample if there is no rate."""

    vectors: ClassVar[tuple[str, ...]] = ("freqs",)
    needs_dataset = True

    @property
    def names(self) -> None:
        """They are found by their frequencies."""

    def locate(self, given: Columns, who: str) -> Array | None:
        """Each frequency is found within a quarter of the distance to its neighbours."""
        if not isinstance(given, Spectrum) or np.array_equal(self.freqs, given.freqs):
            return None
        want, have = self.freqs, given.freqs
        order = np.argsort(have)
        found = order[np.rint(np.interp(want, have[order], np.arange(len(have)))).astype(np.intp)]
        spacing = np.abs(np.gradient(want)) if len(want) > 1 else np.abs(want)
        if has_repeats(have) or (np.abs(have[found] - want) > 0.25 * spacing).any():
            raise ValueError(
                f"{who} was trained on {len(want)} frequencies up to {want.max():g}, but the data "
                f"has {len(have)} others, up to {have.max():g}. {RATE_REMEDY}"
            )
        return found


class Prototypes(Columns, kind="prototype_columns"):
    """Proximities to objects, whose classes are the labels."""

    keys: Array
    """Which object each column is."""
    groups: Array | None = None
    """The objects' groups."""
    origins: Array | None = None
    """The keys of the whole objects that they were cut or generated from."""

    vectors: ClassVar[tuple[str, ...]] = ("keys", "groups", "origins")

    @staticmethod
    def of(keys: Array, labels: Array | None = None) -> Prototypes:
        """One column for each of these objects."""
        return Prototypes(len(keys), keys, labels=labels)

    @property
    def names(self) -> None:
        """They are found by their keys."""

    @cached_property
    def key_set(self) -> KeySet:
        """The set of their objects."""
        return KeySet.of((self.keys if self.origins is None else self.origins)[self.keys >= 0])

    def locate(self, given: Columns, who: str) -> Array | None:
        """Each object is found by its identity."""
        if isinstance(given, Prototypes):
            return None if np.array_equal(self.keys, given.keys) else given.find(self.keys, who)
        if self.labels is not None and given.labels is not None and self.size == given.size:
            are_classes = positions(given.labels, self.labels).min() >= 0
            if are_classes and not np.array_equal(given.labels, self.labels):
                raise ValueError(
                    f"{who} needs columns of the classes {listing(self.labels)}, but the data has "
                    f"{listing(given.labels)}. Put them in the order of the training prototypes."
                )
        return None

    def find(self, keys: Array, who: str) -> Array:
        """The positions of these objects among the columns."""
        found = find_keys(keys, self.keys)
        if (found < 0).any():
            raise ValueError(
                f"{who} needs the dissimilarities to {len(keys)} particular objects, and "
                f"{(found < 0).sum()} of those are missing from the columns of this data. Compute "
                "them to the same prototypes, or pass the plain matrix +D to take columns by "
                "position."
            )
        return found


ANY_COLUMNS = Features(0)
"""The input of a mapping that takes any columns."""


@lru_cache(maxsize=256)
def unnamed(size: int) -> Features:
    """So many features without names."""
    return Features(size)


def side_by_side(parts: Sequence[Columns]) -> Columns:
    """The columns of all parts in turn, as the most specific class that they have in common."""
    widths = [block.stop - block.start for part in parts for block in part.blocks]
    fields: dict[str, Any] = {
        "labels": _joined_labels(parts),
        "block_numbers": np.repeat(np.arange(len(widths)), widths),
    }
    if any(part.variables is not None for part in parts):
        each = [np.full(p.size, "") if p.variables is None else p.variables for p in parts]
        fields["variables"] = np.concatenate(each)
    if any(isinstance(part, Prototypes) for part in parts):
        return Prototypes(sum(widths), **_joined_objects(parts), **fields)
    cls: Any = next(c for c in type(parts[0]).__mro__ if all(isinstance(p, c) for p in parts))
    if cls in (Columns, Signals, Image):  # Two signals do not make a longer one.
        cls = Features
    for name in cls.vectors:
        fields[name] = np.concatenate([getattr(part, name) for part in parts])
    return cls(sum(widths), **fields)


def _joined_objects(parts: Sequence[Columns]) -> dict[str, Any]:
    """The vectors of prototypes. Columns that are no object get keys that no object has."""
    each = [
        p if isinstance(p, Prototypes) else Prototypes.of(-1 - np.arange(p.size)) for p in parts
    ]
    fields = {"keys": np.concatenate([part.keys for part in each])}
    for name in ("groups", "origins"):
        given = [getattr(part, name) for part in each]
        if any(vector is not None for vector in given):
            filled = [p.keys if v is None else v for p, v in zip(each, given, strict=True)]
            fields[name] = concatenated(filled)
    return fields


def _joined_labels(parts: Sequence[Columns]) -> Array | None:
    given = [part.labels for part in parts if part.labels is not None]
    if not given:
        return None
    texts = [labels.dtype.kind == "U" for labels in given]
    if all(isinstance(part, Classes) for part in parts) and len(set(texts)) > 1:
        raise TypeError(
            f"Outputs for the classes {listing(given[texts.index(True)])} and for "
            f"{listing(given[texts.index(False)])} cannot be joined. Train all classifiers on "
            "labels that are all numbers or all strings."
        )
    missing = "" if any(texts) else np.nan
    each = [np.full(p.size, missing) if p.labels is None else p.labels for p in parts]
    return np.concatenate(each)
