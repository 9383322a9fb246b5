"""Which columns of a table hold the labels, the groups, the weights and the features."""

from __future__ import annotations

import re
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from prtoolbox.base import listing, warn
from prtoolbox.datasets.formats.distances import is_distances, mirrored
from prtoolbox.datasets.formats.options import LoadOptions
from prtoolbox.datasets.formats.tables.table import ParsedTable

_ID = re.compile(r"(?i:(.*[ _.])?id)|.*[a-z]I[dD]|Unnamed: 0")
"""Such as id, sample_id and SampleID, and pandas' name for an index that it read back."""
_UCR_FILE = re.compile(r".*_(TRAIN|TEST)(\.\w+)?")
_SIGNAL_LENGTH = 16
"""From this many samples on, rows with one whole number in front are taken for UCR signals."""
_FEW_CLASSES = 20
"""Whole numbers with more values are taken for a measurement, unless they start or end the rows."""
_COUNTED_ROWS, _SHUFFLED_ROWS = 4, 20
"""From so many rows on, a measurement hardly ever counts by chance: in order, and in any order."""


class Roles(NamedTuple):
    """Positions of columns."""

    features: list[int]
    labels: int | None
    groups: int | None
    weights: int | None
    categorical: list[int]


def is_label_name(name: str) -> bool:
    """Whether this name says that its column holds the labels."""
    return name.lower() in ("class", "label", "target", "species")


def find_roles(table: ParsedTable, options: LoadOptions, filename: str = "") -> Roles:
    """The roles that the options give, and the others as far as the table leaves no doubt."""
    columns = [j for j in range(len(table.names)) if not _is_empty(table, j)]
    if columns and not any(table.names):  # Without names, an inner column must keep its place.
        columns = [*range(columns[0], columns[-1] + 1)]

    def one(keyword: str) -> int | None:
        key = getattr(options, keyword)
        return None if key is None or key is False else _position(table, columns, key, keyword)

    def several(keyword: str) -> list[int]:
        return [_position(table, columns, key, keyword) for key in options.columns(keyword)]

    labels, groups, weights = one("labels"), one("groups"), one("weights")
    chosen, categorical = several("features"), several("categorical")
    if labels in chosen + categorical:
        raise ValueError(f"The labels, {table.title(labels)}, cannot be among the features too.")
    taken = {labels, groups, weights, *several("ignore"), *chosen}
    free = [j for j in columns if j not in taken]
    distances = _distance_columns(table, free)
    others = sorted(set(free).difference(distances, categorical))
    ids = [j for j in others if _is_identifier(table, j, is_first=j == columns[0])]
    if options.labels is None:
        labels = _declared_labels(table, others, filename)
        if labels is None:
            labels = _evident_labels(table, others, ids, distances)
    if options.features is None:
        ids = [j for j in ids if j != labels]
        _report_identifiers(table, ids)
        chosen = sorted(set(free).difference(ids, [labels]))
    return Roles(chosen, labels, groups, weights, categorical)


def _position(table: ParsedTable, columns: list[int], key: Any, keyword: str) -> int:
    """The position of a column that the user gave; negative ones skip the empty margin."""
    if isinstance(key, Integral) and not isinstance(key, bool):
        if not -len(columns) <= int(key) < len(table.names):
            raise ValueError(
                f"{keyword}={key} is not among the {len(columns)} columns, which count from 0."
            )
        return int(key) if int(key) >= 0 else columns[int(key)]
    if not isinstance(key, str):
        raise TypeError(f"{keyword}= takes a column's name or position, not {key!r}.")
    found = [j for j, name in enumerate(table.names) if name == key]
    found = found or [j for j, name in enumerate(table.names) if name.lower() == key.lower()]
    if len(found) == 1:
        return found[0]
    known = listing([name[:40] for name in table.names], 20)
    raise ValueError(
        f"{keyword}={key!r} names {len(found) or 'no'} columns of the table: "
        f"{f'its first row has {known}' if any(table.names) else 'it has no header'}. "
        "Give a column's name, or its position counted from 0."
    )


def _is_empty(table: ParsedTable, j: int) -> bool:
    """Whether a column has no name and only empty cells."""
    return not (table.names[j] or table.has_numbers(j) or any(table.written(j).distinct))


def _distance_columns(table: ParsedTable, free: list[int]) -> list[int]:
    """The columns that form a matrix of distances, perhaps between an index and labels."""
    m, numeric = len(table.rows), [j for j in free if j not in table.texts]
    runs = (numeric[start : start + m] for start in (0, 1) if m + start <= len(numeric) <= m + 2)
    return next((run for run in runs if is_distances(mirrored(table.numbers[:, run]))), [])


def _is_identifier(table: ParsedTable, j: int, is_first: bool) -> bool:
    """Whether a column is the row names of R or pandas, is called an id, or counts the rows."""
    if is_first and not table.names[j] and any(table.names):
        return True
    if _ID.fullmatch(table.names[j]):
        return j in table.texts or table.is_whole(j)
    return _counts_rows(table, j, is_first)


def _counts_rows(table: ParsedTable, j: int, is_first: bool) -> bool:
    """Whether whole numbers rise by one; in a first column also shuffled, or with some left out."""
    x = table.numbers[:, j]
    if j in table.texts or not x[0].is_integer():
        return False
    if is_first and len(x) >= _SHUFFLED_ROWS:
        steps = np.diff(np.sort(x))
        return bool(steps.all() and 2 * np.count_nonzero(steps == 1) > len(steps))
    return len(x) >= _COUNTED_ROWS and x[1] - x[0] == 1 and bool((np.diff(x) == 1).all())


def _report_identifiers(table: ParsedTable, ids: list[int]) -> None:
    """Identifiers are no features: in a file that is sorted by class they give the class away."""
    for j in ids:
        if table.count_values(j) < len(table.rows):
            raise ValueError(
                f"It is not clear what {table.title(j)} is for. Pass groups={table.key(j)} if rows "
                f"with one value belong together, or ignore={table.key(j)}; or list the features "
                "with features=."
            )
    if ids:
        warn(
            f"Left out {' and '.join(map(table.title, ids[:6]))}, which only "
            f"{'tells' if len(ids) == 1 else 'tell'} the rows apart. To choose the columns "
            f"yourself, pass features= or ignore={table.key(ids[0])}."
        )


def _declared_labels(table: ParsedTable, columns: list[int], filename: str) -> int | None:
    """The column that is named as labels are, or that holds them by the format's custom."""
    if named := [j for j in columns if is_label_name(table.names[j])]:
        if len(named) > 1 or _is_measured(table, named[0]):
            raise _ambiguity(table, named)
        return named[0]
    if len(table.names) - 1 in columns and len(table.names) - 1 in (table.levels or {}):
        return columns[-1]
    if any(table.names) or 0 not in columns or not table.is_whole(0):
        return None
    if _UCR_FILE.fullmatch(filename):
        return 0
    signals = filename.lower().endswith(".tsv") or len(columns) > _SIGNAL_LENGTH
    rivals = (j in table.texts or table.is_whole(j) for j in columns[1:])
    return 0 if signals and table.count_values(0) < len(table.rows) and not any(rivals) else None


def _is_measured(table: ParsedTable, j: int) -> bool:
    """Whether a column has too many different numbers for classes, as a regression target has."""
    if j in table.texts or not table.has_numbers(j):
        return False
    m = len(table.rows)
    most = max(_FEW_CLASSES, m // 2) if table.is_whole(j) else min(_FEW_CLASSES, m // 2)
    return len(table.written(j).distinct) > most


def _evident_labels(
    table: ParsedTable, columns: list[int], ids: list[int], distances: list[int]
) -> int | None:
    """The one column that could hold labels, if it is text that repeats; None if none could."""
    m, names = len(table.rows), [table.names[j] for j in distances]
    if distances and columns:  # They may be headed by the names or classes of their objects.
        j = columns[0]
        is_named = j in table.texts or table.written(j).cells().tolist() == names
        if is_named and len(columns) == 1 and not _counts_rows(table, j, is_first=False):
            return j
    columns = [j for j in columns if j not in ids or table.count_values(j) < m]
    texts = [j for j in columns if j in table.texts and 2 * np.isnan(table.numbers[:, j]).sum() > m]
    candidates = list(texts)
    for j in filter(table.is_whole, columns):
        at_end = j in (columns[0], columns[-1])
        most = m // 2 if at_end else min(m // 2, _FEW_CLASSES)
        if (at_end and not texts) or 1 < table.count_values(j) <= most:
            candidates.append(j)
    if not candidates:
        return None
    j = candidates[0]
    repeats = m < _COUNTED_ROWS or table.count_values(j) < m
    if candidates == texts == [j] and j not in ids and repeats and table.written(j).is_category():
        return j
    raise _ambiguity(table, sorted(candidates))


def _ambiguity(table: ParsedTable, columns: list[int]) -> ValueError:
    shown = columns if len(columns) <= 10 else [*columns[:5], *columns[-5:]]
    titles = " or ".join(map(table.title, shown)) + ("" if shown is columns else ", among others")
    likeliest = min(reversed(shown), key=table.count_values)
    return ValueError(
        f"It is ambiguous which column holds the labels, if any: {titles}. Give its name or "
        f"position, as in labels={table.key(likeliest)}, or labels=False if there is none."
    )
