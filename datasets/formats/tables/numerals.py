"""Numbers and gaps as people and spreadsheets write them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from prtoolbox.base import Array

NO_VALUE = frozenset({"", "?", "n/a", "#n/a", "<na>", "nan"})
"""What stands for a gap in any column."""
_NO_NUMBER = NO_VALUE | {"na", "-", "-nan", "null", "none"}
"""Among numbers these are gaps too, while among words they may be classes or levels."""

_SIGN = "[-+\u2212]?"
_SPACES = " '\u00a0\u2009\u202f\u2019"
"""The blanks and apostrophes that group thousands, whatever the decimal mark."""


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    """A number with this decimal mark, perhaps with grouped thousands or an exponent."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACES}]\d{{3}})+"
    digits = rf"(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"{_SIGN}(?:(?:{digits})(?:e{_SIGN}\d+)?|(?a:inf|infinity))", re.IGNORECASE)


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {
    ".": str.maketrans("\u2212", "-", "," + _SPACES),
    ",": str.maketrans("\u2212,", "-.", "." + _SPACES),
}
"""For each decimal mark, what turns such a number into one that `float` reads."""


class _Floats(dict[str, float]):
    __missing__ = staticmethod(float)


to_float = _Floats.fromkeys(("", "?", "NA"), math.nan).__getitem__
"""`float`, which also knows the commonest gaps, and is as fast. Like it, it accepts 1_000."""


def is_gap(cell: str) -> bool:
    """Whether a cell stands for a missing number."""
    return cell.lower() in _NO_NUMBER


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def is_word(cell: str) -> bool:
    """Whether a cell is no gap and no number, not even a marked one such as 5%, <0.1 or (3)."""
    return not (is_gap(cell) or is_number(cell.strip("%$€£<>~*() \u00a0")))


def to_numbers(cells: list[str], decimal: str = ".") -> Array:
    """The value of each cell; NaN where it has none with this decimal mark."""
    if decimal == "." and "_" not in "".join(cells):
        with suppress(ValueError):
            return np.fromiter(map(to_float, cells), float, len(cells))
    matches, plain = _NUMBER[decimal].fullmatch, _PLAIN[decimal]
    return np.array([float(x.translate(plain)) if matches(x) else math.nan for x in cells])


def truth_values(words: list[str]) -> Array | None:
    """1 for True, 0 for False and NaN for a gap; None if there are other words."""
    values = {"true": 1.0, "false": 0.0, "": math.nan, "na": math.nan}
    if not all(word.lower() in values for word in words):
        return None
    return np.array([values[word.lower()] for word in words])


def decimal_mark(cells: Iterable[tuple[int, str]], usual: str) -> str:
    """The decimal mark of cells, each given with its row.

    The first number that can be read in one way only decides. If there is none, a number such as
    1.234 is read with the mark that is `usual` for the kind of file, and refused with the other.
    """
    doubtful = None
    for row, cell in cells:
        marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]
        if len(marks) == 1:
            return marks[0]
        if marks and not doubtful and any(mark in cell for mark in marks if mark != usual):
            doubtful = row, cell
    if doubtful:
        row, cell = doubtful
        raise ValueError(
            f"In row {row}, {cell} may be a decimal fraction or a number of thousands. "
            "Say which the decimal mark is, with decimal='.' or decimal=','."
        )
    return usual
