"""Weka's ARFF tables: dense and sparse rows, weights, and signals as a relational attribute.

SciPy's `loadarff` is not used: it drops surplus cells in silence, and fails on sparse rows, string
attributes and labels that are not ASCII.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from prtoolbox.base import Array, listing, progress
from prtoolbox.data import Dataset
from prtoolbox.datasets.formats.arff_header import Attribute, read_header, tokens, unquoted
from prtoolbox.datasets.formats.limits import empty_table
from prtoolbox.datasets.formats.options import COLUMN_OPTIONS, LoadOptions
from prtoolbox.datasets.formats.signals import to_signals
from prtoolbox.datasets.formats.tables.columns import to_dataset
from prtoolbox.datasets.formats.tables.labels import annotated
from prtoolbox.datasets.formats.tables.roles import find_roles
from prtoolbox.datasets.formats.tables.table import ParsedTable, Words
from prtoolbox.datasets.formats.textfile import read_lines

OPTIONS = (*COLUMN_OPTIONS, "skip", "encoding")


class _Codes(dict[str, float]):
    """For the tokens of an attribute that is not numeric, their positions among its values."""

    def __init__(self, attribute: Attribute) -> None:
        super().__init__({"?": math.nan})
        self.attribute = attribute
        # A sparse row leaves out value 0: the first level, or no text.
        self.positions = {value: i for i, value in enumerate(attribute.levels or [""])}

    def __missing__(self, token: str) -> float:
        if (found := tokens(token)) != [token.strip()] or found[0] in "{}":
            raise ValueError(f"{token[:40]!r} is no value.")
        value, (name, kind, levels, _) = unquoted(found[0]), self.attribute
        if found == ["?"]:
            return math.nan
        if kind == "nominal" and value not in self.positions:
            raise ValueError(
                f"{value[:40]!r} is not among the values that {name[:40]!r} declares: "
                f"{listing([level[:40] for level in levels])}."
            )
        self[token] = self.positions.setdefault(value, len(self.positions))
        return self[token]

    def words(self, codes: Array) -> Words:
        """The column with these codes; '' for a gap."""
        values = [*self.positions, ""]
        used, which = np.unique(
            np.where(np.isnan(codes), len(values) - 1, codes), return_inverse=True
        )
        return Words([values[int(code)] for code in used], which)


def read(path: Path, options: LoadOptions) -> Dataset:
    """The dataset in an ARFF file."""
    lines = enumerate(read_lines(path, options), 1)
    attributes = read_header(lines)
    data = {row: line for row, line in lines if line.lstrip()[:1] not in "%"}
    if not data:
        raise ValueError("There are no rows of data.")
    table, weights = _table(attributes, data)
    if any(attribute.kind == "relational" for attribute in attributes):
        A = _signals(table, attributes, options)
    else:
        A = to_dataset(table, options)
    return (
        A if options.weights is not None or (weights == 1).all() else A.annotated(weights=weights)
    )


def _table(attributes: list[Attribute], data: dict[int, str]) -> tuple[ParsedTable, Array]:
    """The table in the rows of data, and the weight of each row."""
    codes = {j: _Codes(x) for j, x in enumerate(attributes) if x.kind != "numeric"}
    numbers, weights = _parse(data, len(attributes), codes)
    words = {j: codes[j].words(numbers[:, j]) for j in codes}
    numbers[:, [*codes]] = np.nan

    @cache
    def written(j: int) -> Words:
        if j in words:
            return words[j]
        values, which = np.unique(numbers[:, j], return_inverse=True)
        return Words(
            [repr(x).removesuffix(".0").replace("nan", "") for x in values.tolist()], which
        )

    names, rows = [x.name for x in attributes], np.array([*data])
    levels = {j: x.levels for j, x in enumerate(attributes) if x.kind == "nominal"}
    table = ParsedTable(names, rows, numbers, set(codes), written, levels=levels, gaps=frozenset())
    return table, weights


def _parse(data: dict[int, str], width: int, codes: dict[int, _Codes]) -> tuple[Array, Array]:
    """The number or the code in each cell, and the weight of each row."""
    lines, weights = [*data.values()], np.ones(len(data))
    converters: list[Callable[[str], float]] = [
        codes[j].__getitem__ if j in codes else _number for j in range(width)
    ]
    needed = range(width) if any("?" in line for line in lines) else codes
    with suppress(ValueError):  # Most files are plain CSV, which NumPy reads much faster.
        chosen: dict[int | str, Callable[[str], float]] = {j: converters[j] for j in needed}
        numbers = np.loadtxt(lines, delimiter=",", comments=None, converters=chosen, ndmin=2)
        if numbers.shape == (len(lines), width):
            return numbers, weights
    numbers = empty_table(len(lines), width, sum(map(len, lines)))
    for i, row in enumerate(progress([*data], "Reading rows")):
        try:
            columns, cells, weights[i] = _row(tokens(lines[i]), width)
            numbers[i, columns] = [converters[j](x) for j, x in zip(columns, cells, strict=True)]
        except ValueError as error:
            raise ValueError(
                f"Row {row}: {error} Mend that row, or leave it out with skip=[{row}]."
            ) from None
    return numbers, weights


def _number(token: str) -> float:
    try:
        return float(token)
    except ValueError:
        if token.strip() == "?":
            return math.nan
        with suppress(ValueError):
            return float(token.strip("'\""))
        raise ValueError(f"{token[:40]!r} is not a number.") from None


def _row(words: list[str], width: int) -> tuple[list[int], list[str], float]:
    """The columns that a row gives, their tokens, and the row's weight."""
    weight = 1.0
    if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
        words, weight = words[:-3], _number(words[-2])
        if not 0 <= weight < math.inf:
            raise ValueError(f"The weight {weight} is negative or not finite.")
    if words[:1] != ["{"]:
        if len(words) != width:
            raise ValueError(f"There are {len(words)} values for {width} attributes.")
        return [*range(width)], words, weight
    indices, cells = words[1:-1:2], words[2:-1:2]
    if words[-1] != "}" or len(indices) != len(cells) or not all(map(str.isdecimal, indices)):
        raise ValueError("A sparse row must read {index value, index value, ...}.")
    columns = [*map(int, indices)]
    if len(set(columns)) < len(columns) or max(columns, default=0) >= width:
        raise ValueError(f"The indices must all differ, and lie from 0 to {width - 1}.")
    return columns, cells, weight


def _signals(table: ParsedTable, attributes: list[Attribute], options: LoadOptions) -> Dataset:
    """The signals in a relational attribute: each of its rows is a channel."""
    relational = [j for j, attribute in enumerate(attributes) if attribute.kind == "relational"]
    roles = find_roles(table, options._replace(categorical=relational))  # They hold no labels.
    parts = attributes[roles.features[0]].parts if len(roles.features) == 1 else []
    if not parts or any(part.kind != "numeric" for part in parts):
        raise ValueError(
            "A relational attribute is read as signals, so it must hold only numbers and be the "
            f"only feature; the features are {listing([table.names[j] for j in roles.features])}. "
            "Leave out the others with ignore=."
        )
    bags = table.written(roles.features[0]).cells()
    signals = [[",".join(tokens(line)) for line in bag.splitlines() if line] for bag in bags]
    A = to_signals(signals, table.rows.tolist(), options.missing, len(parts))
    return annotated(A, table, roles, chosen=True)
