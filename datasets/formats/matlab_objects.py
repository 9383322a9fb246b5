"""What mat-io reads: objects such as `string`, `categorical` and `table`."""

from __future__ import annotations

import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from prtoolbox.base import require, warn
from prtoolbox.datasets.formats.matlab_values import (
    NotUnderstood,
    Unconverted,
    not_understood,
    plain,
)


def imported_matio() -> Any:
    """The library. Importing it switches on an option that changes or breaks pandas 2 for all."""
    pandas = require("pandas")
    is_old = int(pandas.__version__.partition(".")[0]) < 3
    restoring = pandas.option_context("future.infer_string", False) if is_old else nullcontext()
    with restoring, warnings.catch_warnings(action="ignore"):
        require("matio.utils")
    return require("matio")


def read_variables(path: Path, names: list[str], so_far: dict[str, Any]) -> dict[str, Any]:
    """Those of the variables that mat-io, if it is there, reads better than was done so far."""
    try:
        found = _read(path, names) if names else {}
    except ImportError:  # The notes say that it is needed.
        return {}
    return {
        name: value
        for name, value in found.items()
        if isinstance(so_far[name], Unconverted) or not isinstance(value, NotUnderstood)
    }


def _read(path: Path, names: list[str]) -> dict[str, Any]:
    """These variables by name. One that is not understood does not keep the others from opening."""
    matio = imported_matio()
    try:
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as said:
            found = matio.load_from_mat(path, variable_names=list(names), spmatrix=False)
            values = {name: plain(name, found[name], matio.utils) for name in names}
    except Exception as error:
        if len(names) == 1:
            return {names[0]: not_understood(names[0], error)}
        return {name: _read(path, [name])[name] for name in names}
    messages = [str(each.message) for each in said if issubclass(each.category, UserWarning)]
    for message in dict.fromkeys(messages):
        warn(f"In {path.name}, mat-io says: {message}")
    return values
