"""The labels, groups and weights in a table's columns."""

from __future__ import annotations

import re
import unicodedata

import numpy as np

from prtoolbox.base import Array, encode, is_missing, warn
from prtoolbox.data import Dataset
from prtoolbox.datasets.formats.tables.numerals import is_gap, to_numbers
from prtoolbox.datasets.formats.tables.roles import Roles
from prtoolbox.datasets.formats.tables.table import ParsedTable, Words, composed

_LEADING_ZERO = re.compile(r"0\d")
_FEW_CODES = 5
"""Fractions such as 2.1 are codes if there are at most so many, or so many rows to each."""


def annotated(A: Dataset, table: ParsedTable, roles: Roles, chosen: bool) -> Dataset:
    """The objects with their annotations. `chosen` says that the user named the label column."""
    if roles.labels is not None:
        values, which = _values(table, roles.labels)
        if values.dtype.kind == "U":
            _check_words(table, roles.labels, chosen)
        nlab, lablist = encode(values)
        A = A.relabelled(nlab[which], lablist, None)
        if (gaps := A.nlab < 0).any():
            first = table.place(int(gaps.argmax()), roles.labels)
            warn(f"{gaps.sum()} objects are unlabelled; the first missing label is in {first}.")
    if roles.groups is not None:
        values, which = _values(table, roles.groups)
        A = A.annotated(groups=_complete(values[which], table, roles.groups, "group"))
    if roles.weights is not None:
        weights = table.numbers[:, roles.weights]
        A = A.annotated(weights=_complete(weights, table, roles.weights, "weight"))
    return A


def with_labels(A: Dataset, labels: list[str], rows: Array) -> Dataset:
    """The objects with the labels that are written in these rows of a file."""
    words = Words.of(labels)
    numbers, has_text = words.parsed(".")
    texts = {0} if has_text else set()
    table = ParsedTable(["label"], rows, numbers[:, None], texts, lambda _: words)
    return annotated(A, table, Roles([], 0, None, None, []), chosen=True)


def _values(table: ParsedTable, j: int) -> tuple[Array, Array]:
    """The distinct labels in a column, and which of them each row has.

    They are the text as written, unless all are truth values or plain whole numbers.
    """
    words, which = table.words(j)
    if all(word.lower() in ("true", "false") for word in words):
        return np.array([word.lower() == "true" for word in words]), which
    numbers = to_numbers(words, table.decimal)
    is_number = ~np.isnan(numbers)
    gaps = np.array([is_gap(word) if table.levels is None else not word for word in words])
    is_blank = gaps.all() and set(words) <= {"", "NA"}  # As R writes a set without labels.
    if not (is_blank or (is_number.any() and (is_number | gaps).all())):
        return np.array(words), which
    x = numbers[is_number]
    if ((x == np.floor(x)) & (abs(x) < 2**53)).all() and not any(map(_LEADING_ZERO.match, words)):
        return numbers, which
    return np.where(gaps, "", words), which


def _check_words(table: ParsedTable, j: int, chosen: bool) -> None:
    """Refuse measurements as labels and, unless the column was chosen, uneven spelling."""
    key, (words, which) = table.key(j), table.written(j)
    if (
        j not in table.texts
        and not table.is_whole(j)
        and len(words) > max(_FEW_CODES, len(which) / _FEW_CODES)
    ):
        raise ValueError(
            f"The numbers in {table.title(j)} are measurements and no classes. Name the column of "
            "classes with labels=, or pass labels=False if there is none."
        )
    spellings: dict[str, str] = {}
    for code, word in enumerate([] if chosen or table.levels is not None else composed(words)):
        core = unicodedata.normalize("NFKC", word).casefold().rstrip(".\0")
        # Short labels such as "a" and "A" may well be different classes.
        if len(core) > 2 and not is_gap(word) and spellings.setdefault(core, word) != word:
            raise ValueError(
                f"The label {word!r} in {table.place(int((which == code).argmax()), j)} is "
                f"elsewhere spelt {spellings[core]!r}. Mend one of them, or pass labels={key} to "
                "take the labels as they are written."
            )


def _complete(values: Array, table: ParsedTable, j: int, what: str) -> Array:
    if (gaps := is_missing(values)).any():
        raise ValueError(f"There is no {what} in {table.place(int(gaps.argmax()), j)}; give one.")
    return values
