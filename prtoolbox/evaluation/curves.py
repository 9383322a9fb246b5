"""Curves: errors as a function of a size, a number of features or a threshold."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import TYPE_CHECKING, Any

import numpy as np

from prtoolbox.base import Array, Record, Report, Table, draw

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Curve(Report, Record, kind="curve"):
    """Errors against `xvalues`: a vector, or for a list of classifiers one row each."""

    xvalues: Array
    """The sizes: (points,), or (lines, points) if each line has its own."""
    error: Array
    """The error on the test set: (points,) or (lines, points)."""
    _: KW_ONLY
    std: Array | None = None
    """The standard deviation of the mean `error`."""
    apperror: Array | None = None
    """The error on the training set."""
    appstd: Array | None = None
    """The standard deviation of the mean `apperror`."""
    names: Sequence[str] = ()
    """The name of each line."""
    title: str = ""
    xlabel: str = "Size"
    ylabel: str = "Error"
    xscale: str = "linear"
    marked: float | None = None
    """An x value to point out, such as the best size."""

    @property
    def line_names(self) -> Sequence[str]:
        """A name for each row of `error`."""
        count = len(np.atleast_2d(self.error))
        if self.names is None or not np.size(self.names):
            return [f"{self.ylabel} {i}" if count > 1 else "" for i in range(count)]
        return one_name_each(self.names, count)

    def table(self) -> Table:
        """One row an x value and one column a line."""
        header: list[str] = []
        columns: list[Any] = []
        xvalues, errors = np.atleast_2d(self.xvalues, self.error)
        for i, name in enumerate(self.line_names):
            if i < len(xvalues):  # Shared x values get one column, before the first line.
                header.append(self.xlabel)
                columns.append(xvalues[i])
            header.append(name or self.ylabel)
            spread = None if self.std is None else np.atleast_2d(self.std)[i]
            columns.append(with_deviations(errors[i], spread))
        note = "" if self.marked is None else f"Marked: {self.marked:g}"
        return Table(self.title, header, zip(*columns, strict=True), note)

    def plot(self, *options: Any, **keywords: Any) -> Axes:
        """Draw the curve, with the options of `plote`."""
        return draw(self, *options, **keywords)


class KeepsCurve(ABC):
    """The ability of a trained mapping to show how its choice was made, for `plote`."""

    @abstractmethod
    def curve(self) -> Curve:
        """The criterion against the parameter or the number of features."""


def one_name_each(given: Any, lines: int) -> list[str]:
    """The names as a list of texts, where a bare text is one name."""
    names = [str(name) for name in np.ravel(given)]
    if len(names) != lines:
        raise ValueError(f"There are {len(names)} names for {lines} lines; give one each.")
    return names


def with_deviations(values: Array, deviations: Array | None) -> list[Any]:
    """Table cells for the values, with their deviations in brackets if there are any."""
    if deviations is None or not deviations.any():
        return list(values)
    return [f"{value:.4f} ({std:.4f})" for value, std in zip(values, deviations, strict=True)]
