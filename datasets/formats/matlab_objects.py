"""What mat-io reads: objects such as `string`, `categorical` and `table`, and version 7.3."""

from __future__ import annotations

import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from prtoolbox.base import require, warn
from prtoolbox.datasets.formats.matlab_values import check_claim, not_understood, plain
from prtoolbox.storage.faults import as_damage


def imported_matio() -> Any:
    """The library. Importing it switches on an option that changes or breaks pandas 2 for all."""
    pandas = require("pandas")
    is_old = int(pandas.__version__.partition(".")[0]) < 3
    restoring = pandas.option_context("future.infer_string", False) if is_old else nullcontext()
    with restoring, warnings.catch_warnings(action="ignore"):
        require("matio.utils")
    return require("matio")


def read_variables(path: Path, names: list[str]) -> dict[str, Any]:
    """These variables by name. One that is not understood does not keep the others from opening."""
    matio = imported_matio()
    try:
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as said:
            found = matio.load_from_mat(path, variable_names=list(names), spmatrix=False)
            values = {name: plain(name, found[name], matio.utils) for name in names}
    except Exception as error:
        if len(names) == 1:
            return {names[0]: not_understood(names[0], error)}
        return {name: read_variables(path, [name])[name] for name in names}
    messages = [str(each.message) for each in said if issubclass(each.category, UserWarning)]
    for message in dict.fromkeys(messages):
        warn(f"In {path.name}, mat-io says: {message}")
    return values


def read_version_73(path: Path, wanted: list[str] | None) -> dict[str, Any]:
    """Every variable of an HDF5 file by name; None for those that are not wanted."""
    h5py = require("h5py")

    def check(place: str, link: Any) -> None:
        """Refuse what would read other files, or more than memory holds."""
        node = file[place] if isinstance(link, h5py.HardLink) else None
        is_array = isinstance(node, h5py.Dataset)
        if node is None or (is_array and (node.external or node.is_virtual)):
            raise ValueError(f"{place} lies elsewhere, which MATLAB never writes")
        if is_array and (name := place.partition("/")[0]) in names:
            check_claim(name, node.shape[::-1])

    with as_damage("a MATLAB file"), h5py.File(path, "r") as file:
        listed = [name for name in file if not name.startswith("#")]
        names = [name for name in listed if wanted is None or name in wanted]
        places: list[tuple[str, Any]] = []
        file.visititems_links(lambda place, link: places.append((place, link)))
        for place, link in places:
            check(place, link)
    return dict.fromkeys(listed) | read_variables(path, names)
