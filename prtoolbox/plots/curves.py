"""plote: learning curves, feature curves and ROC curves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from prtoolbox.algebra import Mapping, flattened
from prtoolbox.base import Array, check_option, draw
from prtoolbox.evaluation import Curve, KeepsCurve, Tabular
from prtoolbox.evaluation.curves import one_name_each
from prtoolbox.plots.canvas import axes_for, legend, line_label, literal, set_font_size
from prtoolbox.plots.options import SMALLEST_FONT, PlotOptions, Style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

_COMPASS = {
    "north": "upper center",
    "south": "lower center",
    "east": "center right",
    "west": "center left",
    "northeast": "upper right",
    "northwest": "upper left",
    "southeast": "lower right",
    "southwest": "lower left",
}
_PLACES = ("best", "center", *_COMPASS.values())
"""Matplotlib's names for a legend's location; `_COMPASS` translates MATLAB's."""

_MOST_TICKS = 12
"""Up to this many sizes, each gets its own tick on a logarithmic axis."""


@draw.register(Curve)
def plote(E: Any, *options: Any, ax: Axes | None = None) -> Axes:
    """Plot error curves.

        plote(E)                from cleval, clevalf, clevald or prroc
        plote([E1, E2])         in one plot
        plote(W)                the curve that a trained mapping keeps, with its choice marked
        plote(C)                a comparison or a confusion matrix, as `C.plot()`

    The error on the training set is dashed. Options, in any order:

    'errorbar'              show the standard deviations of the means
    'noapperror'            leave out the error on the training set
    'nolegend'
    'legend', names
    'location', where       such as 'northeast' or 'upper right'; '...outside' is beside the axes
    a style                 such as 'r-o' or 'red', or a list with one a line
    a number                below 5 the line width, otherwise the font size

    >>> E = cleval(gendatb(seed=0), [nmc, ldc], [5, 10, 20], 2)
    >>> len(plote(E, "noapperror").lines)
    2

    See also: cleval, clevalf, prroc, protselfd
    """
    if isinstance(E, Tabular) and E.has_names:
        return E.plot(ax=ax)
    curves = [_curve_of(item) for item in (E if isinstance(E, list | tuple) and E else [E])]
    chosen = PlotOptions(
        options, "plote", ("errorbar", "noapperror", "nolegend"), ("legend", "location"), rgb=True
    )
    named = [(curve, curve.line_names) for curve in curves]
    ax = axes_for(ax)
    lines: list[Line2D] = []
    names: list[str] = []
    for curve, own_names in named:
        for row, name in enumerate(own_names):
            lines.append(_draw(ax, curve, row, chosen, chosen.style(len(lines))))
            lines[-1].set_label(line_label(name))
            names.append(name or (curve.title if len(curves) > 1 else ""))
    if (given := chosen.words.get("legend")) is not None:
        names = one_name_each(given, len(lines))
    _label_axes(ax, curves)
    if "nolegend" not in chosen and any(names):
        if "noapperror" not in chosen and any(curve.apperror is not None for curve in curves):
            from matplotlib.lines import Line2D

            lines.append(Line2D([], [], color="grey", linestyle="--"))
            names.append("on the training set")
        legend(ax, lines, names, **_placed(str(chosen.words.get("location") or "best")))
    set_font_size(ax, chosen.number(None, least=SMALLEST_FONT))
    return ax


def _placed(where: str) -> dict[str, Any]:
    """Matplotlib's keywords for a legend's location, by its own names or by MATLAB's."""
    if where.lower().endswith("outside"):
        return {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    where = check_option(where, [*_COMPASS, *_PLACES], "legend location")
    return {"loc": _COMPASS.get(where, where)}


def _curve_of(E: Any) -> Curve:
    """The curve itself, or that of the last stage of a mapping that keeps one."""
    if isinstance(E, Curve):
        return E
    if isinstance(E, Mapping):
        if keepers := [stage for stage in flattened(E) if isinstance(stage, KeepsCurve)]:
            return keepers[-1].curve()
        advice = "train it first" if E.untrained else "make one with cleval or clevalf"
        raise ValueError(f"{E.title} keeps no curve to plot; {advice}.")
    raise TypeError(
        "plote draws the result of cleval, clevalf or prroc, or a trained mapping that keeps a "
        f"curve, but it got {type(E).__name__}."
    )


def _draw(ax: Axes, curve: Curve, row: int, chosen: PlotOptions, style: Style) -> Line2D:
    """Draw one line of a curve, with its training error, error bars and mark, and return it."""

    def of_row(values: Array) -> Array:
        return np.broadcast_to(values, np.atleast_2d(curve.error).shape)[row]

    x, error = of_row(curve.xvalues), of_row(curve.error)
    width = chosen.number(2, below=SMALLEST_FONT)
    dashes = style.dashes or ("none" if style.marker else "-")
    (line,) = ax.plot(
        x, error, color=style.colour, linestyle=dashes, marker=style.marker, linewidth=width
    )
    if len(x) == 1:
        line.set_marker("o")
    colour = line.get_color()
    shown = [(error, curve.std)]
    if curve.apperror is not None and "noapperror" not in chosen:
        ax.plot(x, of_row(curve.apperror), "--", color=colour, linewidth=width / 2)
        shown.append((of_row(curve.apperror), curve.appstd))
    for values, std in shown:
        if std is not None and "errorbar" in chosen:
            ax.errorbar(x, values, of_row(std), fmt="none", ecolor=colour, elinewidth=width / 2)
    if curve.marked is not None:
        ax.axvline(curve.marked, color=colour, linestyle=":", linewidth=1)
        ax.plot(curve.marked, error[np.abs(x - curve.marked).argmin()], "o", color=colour)
    return line


def _label_axes(ax: Axes, curves: list[Curve]) -> None:
    from matplotlib.ticker import MaxNLocator

    first = curves[0]
    ax.set(xlabel=literal(first.xlabel), ylabel=literal(first.ylabel), xscale=first.xscale)
    if first.title and all(curve.title == first.title for curve in curves):
        ax.set_title(literal(first.title))
    x = np.unique(np.concatenate([np.ravel(curve.xvalues) for curve in curves]))
    if first.xscale == "log" and len(x) <= _MOST_TICKS:
        ax.set_xticks(x, [f"{value:g}" for value in x])
        ax.set_xticks([], minor=True)
    elif first.xscale == "linear" and x.dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
