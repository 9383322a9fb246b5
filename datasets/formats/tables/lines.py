"""How lines of text fall into cells, and parsing those cells."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from prtoolbox.base import Array, progress, row_blocks
from prtoolbox.datasets.formats.limits import empty_table
from prtoolbox.datasets.formats.tables.layout import Layout, sampled
from prtoolbox.datasets.formats.tables.numerals import is_number, to_float
from prtoolbox.datasets.formats.tables.table import ParsedTable, Words, numbering

_QUOTED = re.compile(r'"[^"]*"')
_SAMPLED_CHARACTERS = 200
"""How much of a line is searched for the separator, so that wide tables take no longer."""
_SWAP_MARKS, _HIDE_UNDERSCORES = str.maketrans(".,", ",."), str.maketrans("_\1", "\1_")
"""What makes a text safe for NumPy, which knows only the decimal point, and for `to_float`."""
_LEAST_ROWS = 64
"""In a block, since each call of NumPy's parser has a cost for every column."""


def find_separator(text: list[str]) -> str:
    """The first of ; tab | and , that parts most lines and splits off their numbers; or a blank.

    `csv.Sniffer` counts characters, and so takes decimal commas and titles for structure.
    """
    lines = [_QUOTED.sub('""', text[i])[:_SAMPLED_CHARACTERS] for i in sampled(len(text))]
    digits = {}
    for sep in ";\t|,":
        rows = [[cell.strip() for cell in line.split(sep)] for line in lines if sep in line]
        parted = sum(not any(map(_is_several_cells, cells)) for cells in rows)
        if rows and 2 * parted >= len(lines):
            digits[sep] = sum(len(cell) for cells in rows for cell in cells if is_number(cell))
    return next((sep for sep, n in digits.items() if 2 * n >= max(digits.values())), " ")


def _is_several_cells(cell: str) -> bool:
    """Whether blanks part numbers or quotations, as they do between decimal commas."""
    parts = cell.split()[:2]
    are_cells = len(parts) == 2 and all(part == '""' or is_number(part) for part in parts)
    return are_cells and not is_number(cell)


class Lines(NamedTuple):
    """Lines of cells. A blank for `sep` stands for any run of blanks and tabs."""

    text: list[str]
    rows: Array
    """The row of the file that each line is, counted from 1."""
    sep: str

    def split(self, lines: Iterable[str]) -> Iterator[list[str]]:
        """The cells of each of these lines, without the blanks around them."""
        if self.sep == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        return (list(map(str.strip, cells)) for cells, _ in self._records(lines))

    def _records(self, lines: Iterable[str]) -> Iterator[tuple[list[str], int]]:
        """The cells of each record, and how many lines have been read by its end."""
        reader = csv.reader(lines, delimiter=self.sep, skipinitialspace=True)
        try:
            for cells in reader:
                yield cells, reader.line_num
        except csv.Error as error:
            raise ValueError(
                f"The rows do not fall into cells ({error}). Close any open quotation, or name "
                "the separator with sep=."
            ) from None

    def cells(self, i: int) -> list[str]:
        """The cells of one line."""
        return next(self.split([self.text[i]]))

    def after(self, start: int) -> Lines:
        """The lines from this position on."""
        return Lines(self.text[start:], self.rows[start:], self.sep)

    def without(self, positions: list[int]) -> Lines:
        """All lines but these."""
        if not positions:
            return self
        keep = np.ones(len(self.text), bool)
        keep[positions] = False
        return Lines(list(compress(self.text, keep.tolist())), self.rows[keep], self.sep)

    def unbroken(self) -> Lines:
        """The lines, joined where a line break stands inside quotes."""
        if not any(line.count('"') % 2 for line in self.text if '"' in line):
            return self
        text, starts, start = [], [], 0
        for _, stop in self._records(self.text):
            line = " ".join(self.text[start:stop])
            if stop > start + 1 and line.count('"') % 2:
                raise ValueError(f"Row {self.rows[start]} opens a quotation that is not closed.")
            text.append(line)
            starts.append(start)
            start = stop
        return Lines(text, self.rows[starts], self.sep)


def parse(lines: Lines, layout: Layout, decimal: str) -> ParsedTable:
    """The table in lines of data.

    NumPy parses blocks of rows. In a *coded* column, one with text or unusual spellings, it only
    numbers the distinct cells, which are then converted once each. The text of a column that may
    hold labels or levels is kept, and that of any other is read again if it is asked for.
    """
    m, k = len(lines.text), len(layout.names)
    numbers, texts = empty_table(m, k, sum(map(len, lines.text))), set()
    kept = {j: (numbering(), np.empty(m, np.intp)) for j in layout.wordy}
    coded = set(layout.wordy)
    gapped: list[int] = []  # The columns that had gaps in the last block.
    for block in progress(row_blocks(m, k, least=_LEAST_ROWS), "Reading rows"):
        text = lines.text[block]
        for lenient in (gapped, range(k)):
            with suppress(ValueError):
                numbers[block], columns = _by_numpy(text, lines.sep, decimal, k, coded, lenient)
                break
        else:
            columns = _by_csv(lines, block, k)
        gapped = np.flatnonzero(np.isnan(numbers[block].sum(axis=0))).tolist()
        for j, words in columns.items():
            numbers[block, j], has_text = words.parsed(decimal)
            if has_text:
                texts.add(j)
            if j in kept:
                codes, which = kept[j]
                which[block] = np.array([codes[word] for word in words.distinct])[words.which]
            elif j not in coded and not _are_plain(words.distinct, decimal):
                coded.add(j)

    @cache
    def written(j: int) -> Words:
        if j in kept:
            return Words(list(kept[j][0]), kept[j][1])
        return Words.of("".join(cells[j : j + 1]) for cells in lines.split(lines.text))

    return ParsedTable(layout.names, lines.rows, numbers, texts, written, decimal)


def _are_plain(cells: list[str], decimal: str) -> bool:
    """Whether the cells look as if NumPy could parse them."""
    return "-" not in cells and set("".join(cells)) <= set("+-0123456789eE" + decimal)


def _by_numpy(
    text: list[str], sep: str, decimal: str, width: int, coded: set[int], lenient: Sequence[int]
) -> tuple[Array, dict[int, Words]]:
    """The numbers in these lines, and the text of the coded columns; ValueError on any surprise.

    The `lenient` columns may have gaps.
    """
    marks = _SWAP_MARKS if decimal == "," else {}
    if lenient and any("_" in line for line in text):
        marks = marks | _HIDE_UNDERSCORES
    if marks:
        text, sep = "\n".join(text).translate(marks).split("\n"), sep.translate(marks)
    surplus = range(width, text[0].count(sep) + 1 if text[0].endswith(sep) and sep != " " else 0)
    codes = {j: numbering() for j in (*coded, *surplus)}
    converters: dict[Any, Any] = dict.fromkeys(lenient, to_float)
    converters |= {j: seen.__getitem__ for j, seen in codes.items()}
    values = np.loadtxt(
        text,
        delimiter=None if sep == " " else sep,
        quotechar='"',
        comments=None,
        converters=converters,
        ndmin=2,
    )
    if values.shape != (len(text), width + len(surplus)) or any(any(codes[j]) for j in surplus):
        raise ValueError("The rows are ragged.")
    columns = {}
    for j in coded:
        if any(word.lstrip().startswith('"') for word in codes[j]):
            raise ValueError("NumPy keeps the quotes of a cell that starts with a blank.")
        words = [word.translate(marks) for word in codes[j]] if marks else codes[j]
        columns[j] = Words(list(map(str.strip, words)), values[:, j].astype(np.intp))
    return values[:, :width], columns


def _by_csv(lines: Lines, block: slice, width: int) -> dict[int, Words]:
    """The text of every column of a block. Empty cells beyond the last column do no harm."""
    rows = list(lines.split(lines.text[block]))
    if len(rows) < len(lines.rows[block]):
        raise ValueError(f"A quotation in or after row {lines.rows[block][0]} is not closed.")
    for row, cells in zip(lines.rows[block], rows, strict=True):
        if len(cells) < width or any(cells[width:]):
            names = "if it names the columns, pass header=True; " if row == 1 else ""
            raise ValueError(
                f"Row {row} has {len(cells)} cells where the table has {width} columns. Mend that "
                f"row or leave it out with skip=[{row}]; {names}if {lines.sep!r} is not the "
                "separator, pass sep=."
            )
    return {j: Words.of(cells[j] for cells in rows) for j in range(width)}
