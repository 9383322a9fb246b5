"""Excel workbooks."""

from __future__ import annotations

import warnings
import zipfile
from contextlib import closing, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from prtoolbox.base import listing, require
from prtoolbox.data import Dataset
from prtoolbox.datasets.formats.limits import check_text_size, empty_table
from prtoolbox.datasets.formats.options import COLUMN_OPTIONS, LoadOptions
from prtoolbox.datasets.formats.tables.columns import to_dataset
from prtoolbox.datasets.formats.tables.layout import NoTableError, find_layout
from prtoolbox.datasets.formats.tables.numerals import decimal_mark, is_number
from prtoolbox.datasets.formats.tables.table import ParsedTable, Words
from prtoolbox.datasets.formats.textfile import skipped, unpacking
from prtoolbox.storage.faults import located

OPTIONS = (*COLUMN_OPTIONS, "name", "header", "skip", "decimal")

Sheet: TypeAlias = dict[int, dict[int, Any]]
"""The cells that are not empty, by row from 1 and by column from 0."""

_MOST_ROWS = 1 << 20
"""That a sheet can have."""


def read(path: Path, options: LoadOptions) -> Dataset | dict[str, Dataset]:
    """The dataset on a sheet, or a dict of them if several sheets hold tables."""
    sheets, has_blanks = _sheets(path, options.name, results=True)
    if options.name is not None:
        if options.name not in sheets:
            raise ValueError(f"There is no sheet {options.name!r}, only {listing([*sheets], 20)}.")
        sheets = {options.name: sheets[options.name]}
    formulas = _sheets(path, options.name, results=False)[0] if has_blanks else sheets
    hint = " (prload(path, name) reads just one)" if len(sheets) > 1 else ""
    found = {}
    # Where some sheets hold numbers, the others are notes.
    for name in [name for name, sheet in sheets.items() if _has_numbers(sheet)] or sheets:
        with suppress(NoTableError), located(f"sheet {name!r}{hint}"):
            for row in skipped(options.skip, _MOST_ROWS):
                sheets[name].pop(row, None)
                formulas[name].pop(row, None)
            _check_computed(sheets[name], formulas[name])
            found[name] = to_dataset(_table(sheets[name], options), options)
    if not found:
        raise ValueError(f"There are no rows of data on the sheets {listing([*sheets])}.")
    return found if len(found) > 1 else found.popitem()[1]


def _sheets(path: Path, only: str | None, results: bool) -> tuple[dict[str, Sheet], bool]:
    """Each sheet that is wanted, with formulas or their results; and whether a cell is blank."""
    openpyxl = require("openpyxl")
    sheets: dict[str, Sheet] = {}
    has_blanks = False
    with unpacking("an Excel workbook"), warnings.catch_warnings(), path.open("rb") as file:
        warnings.simplefilter("ignore", UserWarning)  # About styles that openpyxl cannot keep.
        with zipfile.ZipFile(file) as archive:
            check_text_size(sum(x.file_size for x in archive.infolist()), path.stat().st_size)
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=results)) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Writers claim sizes that are too small or absurd.
                sheets[sheet.title] = {}
                rows = islice(sheet.values, _MOST_ROWS if only in (None, sheet.title) else 0)
                for row, values in enumerate(rows, 1):
                    has_blanks = has_blanks or None in values
                    if values and values.count(None) < len(values):
                        cells = {j: x for j, x in enumerate(values) if x is not None}
                        sheets[sheet.title][row] = cells
    return sheets, has_blanks


def _has_numbers(sheet: Sheet) -> bool:
    return any(is_number(_text(x, ".")) for cells in sheet.values() for x in cells.values())


def _check_computed(results: Sheet, formulas: Sheet) -> None:
    """A formula without a result is a gap, unless none has one: then they were never computed."""
    if formulas is results:
        return
    stored = {
        (row, j): results.get(row, {}).get(j)
        for row, cells in formulas.items()
        for j, x in cells.items()
        if (x.startswith("=") if isinstance(x, str) else hasattr(x, "ref"))
    }
    if stored and all(x is None for x in stored.values()):
        row, j = next(iter(stored))
        raise ValueError(
            f"The formula in row {row} of the file, column {j}, has no stored result. Open the "
            "workbook in a spreadsheet program and save it."
        )


def _text(cell: Any, decimal: str) -> str:
    """A cell as it would be typed."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return "" if cell is None else " ".join(str(cell).splitlines()).strip()


def _table(sheet: Sheet, options: LoadOptions) -> ParsedTable:
    """The table on a sheet. Numbers are taken as they are, and only text is parsed."""
    sheet = {row: x for row, x in sheet.items() if any(_text(c, ".") for c in x.values())}
    rows, cells = np.array([*sheet], int), [*sheet.values()]
    width = max(map(max, cells), default=0) + 1
    layout = find_layout(
        lambda i: [_text(cells[i].get(j), ".") for j in range(width)], rows, options
    )
    rows, cells = rows[layout.start :], cells[layout.start :]
    remedy = "Clear the cells that lie far from the table."
    numbers = empty_table(len(cells), width, sum(map(len, cells)), remedy)
    numbers.fill(np.nan)
    untyped: dict[int, dict[int, str]] = {}
    for i, row in enumerate(cells):
        for j, x in row.items():
            if type(x) is float or (type(x) is int and abs(x) < 2**63):
                numbers[i, j] = x
            else:
                untyped.setdefault(j, {})[i] = _text(x, ".")
    typed = ((rows[i], text) for column in untyped.values() for i, text in column.items())
    decimal, texts = options.decimal or decimal_mark(typed, usual="."), set()
    for j, column in untyped.items():
        numbers[[*column], j], has_text = Words.of(column.values()).parsed(decimal)
        if has_text:
            texts.add(j)

    @cache
    def written(j: int) -> Words:
        return Words.of(_text(row.get(j), decimal) for row in cells)

    return ParsedTable(layout.names, rows, numbers, texts, written, decimal)
