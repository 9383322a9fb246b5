"""Options that come in any order and are told apart by their type, as in PRTools."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from prtoolbox.base import Array, check_number, check_option, is_blank

_STYLE = re.compile(r"(?:(C\d|[bgrcmykw])|(--|-\.|[-:])|([.,ov^<>sp*hH+xDd|_])){1,3}")
"""Matplotlib's short styles: a colour, dashes and a marker, in any order."""

_NAMED_DASHES = {"solid": "-", "dashed": "--", "dashdot": "-.", "dotted": ":"}

SMALLEST_FONT = 5
"""A number from this up is a font size; a smaller one means something else, such as a width."""

_LARGEST_NUMBER = 1000
"""No figure has room for a larger font or line, or for more contours."""


class Style(NamedTuple):
    """How to draw a line or its points; None for what is left to the plot."""

    colour: Any = None
    dashes: str | None = None
    marker: str | None = None


def style_of(text: str) -> Style | None:
    """The style that a text such as 'r--o', 'red', '#ff8000' or 'dashed' spells, if any."""
    from matplotlib.colors import is_color_like

    text = text.strip()
    if found := _STYLE.fullmatch(text):
        return Style(*found.groups())
    if text.lower() in _NAMED_DASHES:
        return Style(dashes=_NAMED_DASHES[text.lower()])
    return Style(text) if is_color_like(text) else None


class PlotOptions:
    """A plot's positional options, sorted by kind.

    `flags` are the words that stand alone, and `valued` those that may have a value after them.
    With `rgb` an array holds colours: red, green and blue, or such a row for each line.
    """

    def __init__(
        self,
        given: Sequence[Any],
        who: str,
        flags: Collection[str] = (),
        valued: Collection[str] = (),
        *,
        rgb: bool = False,
    ) -> None:
        self.words: dict[str, Any] = {}
        """The words that were given, each with its value or None."""
        self.styles: list[Style] = []
        """One a line."""
        self.numbers: list[float] = []
        self.arrays: list[Array] = []
        known, rest = [*flags, *valued], [x for x in given if not is_blank(x)]
        while rest:
            option = rest.pop(0)
            if isinstance(option, Real):
                self.numbers.append(check_number(option, f"A size in {who}", most=_LARGEST_NUMBER))
            elif np.asarray(option).dtype.kind in "iuf" and rgb:
                self.styles += [Style(colour) for colour in _colours(option, who)]
            elif np.asarray(option).dtype.kind in "iuf":
                self.arrays.append(np.asarray(option, dtype=float))
            elif all(styles := [style_of(str(text)) for text in np.ravel(option)]):
                self.styles += filter(None, styles)
            elif not isinstance(option, str):
                raise TypeError(
                    f"{who} got a {type(option).__name__} as an option; see its help. Labels go "
                    "into the dataset, and classifiers are drawn by plotc(W)."
                )
            else:
                word = check_option(option, known, f"{who} style, colour or option")
                takes = word in valued and rest and _is_value(rest[0], known)
                self.words[word] = rest.pop(0) if takes else None

    def __contains__(self, word: str) -> bool:
        return word in self.words

    def style(self, i: int) -> Style:
        """The style for line i; an empty one if none was given."""
        return self.styles[i % len(self.styles)] if self.styles else Style()

    def number(self, default: Any, least: float = 0, below: float = np.inf) -> Any:
        """The first number in this range."""
        return next((x for x in self.numbers if least <= x < below), default)


def _colours(values: Any, who: str) -> list[tuple[float, ...]]:
    rows = np.atleast_2d(values)
    if rows.ndim > 2 or rows.shape[1] not in (3, 4) or not ((rows >= 0) & (rows <= 1)).all():
        raise ValueError(
            f"{who} takes an array only as colours: rows of red, green and blue, from 0 to 1."
        )
    return [tuple(row) for row in rows.astype(float).tolist()]


def _is_value(option: Any, words: Collection[str]) -> bool:
    """Whether this is the value of the word before it, and not an option of its own."""
    if isinstance(option, str):
        return option.lower() not in words and not _STYLE.fullmatch(option)
    return not isinstance(option, Real)
