"""The cells of a table of any format, as numbers and as they are written."""

from __future__ import annotations

import math
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from prtoolbox.base import Array
from prtoolbox.datasets.formats.tables.numerals import NO_VALUE, is_gap, to_numbers

LONGEST_WORD = 1000
"""In a name, label or level. NumPy gives every entry of an array the room of the longest."""


def composed(words: list[str]) -> list[str]:
    """The words with each accented letter as one character, however it was typed."""
    return [unicodedata.normalize("NFC", word) for word in words]


def numbering() -> dict[str, int]:
    """A dict that gives each new key the next number from 0."""
    return defaultdict(count().__next__)


class Words(NamedTuple):
    """A column of text, in which row i holds `distinct[which[i]]`."""

    distinct: list[str]
    which: Array

    @staticmethod
    def of(cells: Iterable[str]) -> Words:
        """The column of these cells."""
        codes = numbering()
        which = np.fromiter(map(codes.__getitem__, cells), np.intp)
        return Words(list(codes), which)

    def cells(self) -> Array:
        """The text of each row."""
        return np.array(self.distinct, object)[self.which]

    def parsed(self, decimal: str) -> tuple[Array, bool]:
        """The number in each row, and whether any cell is neither a number nor a gap."""
        numbers = to_numbers(self.distinct, decimal)
        return numbers[self.which], not all(map(is_gap, compress(self.distinct, np.isnan(numbers))))


class ParsedTable(NamedTuple):
    """The m rows and k columns of a table."""

    names: list[str]
    """The name of each column; '' where it has none."""
    rows: Array
    """The row of the file that each row is, counted from 1."""
    numbers: Array
    """The value of each cell, m x k; NaN for gaps and text."""
    texts: set[int]
    """The columns in which some cell is neither a number nor a gap."""
    written: Callable[[int], Words]
    """A column as it is written."""
    decimal: str = "."
    levels: dict[int, list[str]] | None = None
    """In a format that declares its columns, the levels of the nominal ones."""
    gaps: frozenset[str] = NO_VALUE
    """What stands for a gap among words, in lower case."""

    def words(self, j: int) -> Words:
        """A column as labels or levels, with '' for a gap."""
        words, which = self.written(j)
        if len(longest := max(words, key=len)) > LONGEST_WORD:
            place = self.place(int(np.argmax(which == words.index(longest))), j)
            raise ValueError(
                f"The text in {place} has {len(longest)} characters, too many for a label or a "
                f"level. Mend it, or leave out the column with ignore={self.key(j)}."
            )
        return Words(composed(["" if x.lower() in self.gaps else x for x in words]), which)

    def has_numbers(self, j: int) -> bool:
        """Whether any cell of a column holds a number."""
        return not (math.isnan(self.numbers[0, j]) and np.isnan(self.numbers[:, j]).all())

    def is_whole(self, j: int) -> bool:
        """Whether a column holds whole numbers and, but for gaps, nothing else."""
        x = self.numbers[:, j]
        if j in self.texts or not (math.isnan(x[0]) or x[0].is_integer()):  # Row 0 mostly decides.
            return False
        return self.has_numbers(j) and not (x > np.floor(x)).any()

    def count_values(self, j: int) -> int:
        """How many different values a column has."""
        return len(
            set(self.written(j).distinct) if j in self.texts else np.unique(self.numbers[:, j])
        )

    def repeats(self, j: int) -> bool:
        """Whether any value occurs twice in a column."""
        return self.count_values(j) < len(self.rows)

    def key(self, j: int) -> str:
        """A column as a user would pass it to `prload`."""
        return repr(self.names[j] if self.names[j] and self.names.count(self.names[j]) == 1 else j)

    def title(self, j: int) -> str:
        """A column for a message."""
        return f"column {j}" + (f" ({self.names[j][:40]!r})" if self.names[j] else "")

    def place(self, i: int, j: int) -> str:
        """A cell for a message."""
        return f"row {self.rows[i]} of the file (object {i}), {self.title(j)}"
