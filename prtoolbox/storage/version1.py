"""Reading format version 1, which describes columns by loose fields and has no provenance."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.base import Record
from prtoolbox.storage.decoding import Decoder

_RENAMED = {
    "class_numbers": "nlab",
    "classes": "lablist",
    "priors": "prior",
    "row_numbers": "ident",
    "identities": "keys",
    "logarithmic": "is_log",
    "jobs": "n_jobs",
}
"""The fields of datasets and datafiles that have other names now."""

_TICKS = 2.0**62
"""Whole numbers of this many to a file's length hold the stored fractions of it exactly."""


class Version1Decoder(Decoder):
    """Gives today's records for version 1's datasets, datafiles and inputs of mappings."""

    def _decode(self, node: Any, frozen: bool) -> Any:
        """Datasets and datafiles had tags of their own."""
        match node:
            case {"dataset": stored}:
                return self._dataset(self._renamed(stored))
            case {"datafile": stored}:
                return self._datafile(self._renamed(stored))
            case {"record": "inputs", "fields": stored}:
                return self._columns(**self.fields(stored))
            case {
                "record": "neighbours" | "neighbour_density" | "parzen" as kind,
                "fields": stored,
            }:
                fields = self.fields(stored)  # They were trained and applied without weights.
                return self.record(
                    kind, fields | {"objects": fields["objects"].replace(weights=None)}
                )
        return super()._decode(node, frozen)

    def _renamed(self, stored: dict[str, Any]) -> dict[str, Any]:
        return {_RENAMED.get(name, name): value for name, value in self.fields(stored).items()}

    def _dataset(self, fields: dict[str, Any]) -> Record:
        vectors, rate = fields.pop("columns"), fields.pop("rate")
        fields["columns"] = self._columns(
            size=fields["values"].shape[1],
            labels=fields.pop("feature_labels"),
            featsize=fields.pop("image_size"),
            rate=rate,
            **vectors,
        )
        span_rate = None if fields["spans"] is None else rate
        return self.record("dataset", fields | {"span_rate": span_rate})

    def _datafile(self, fields: dict[str, Any]) -> Record:
        """Spans were fractions of a file's length, which only the file itself could tell."""
        if fields["spans"] is not None:
            fields["spans"] = np.rint(fields["spans"] * _TICKS).astype(np.int64)
            fields.update(span_rate=_TICKS, reader=fields["reader"].replace(relative=True))
        return self.record("datafile", fields)

    def _columns(self, size: int | None = None, **known: Any) -> Record:
        """The class of columns follows from which fields were filled in."""
        known = {name: value for name, value in known.items() if value is not None}
        if "keys" in known:
            kind, own = "prototype_columns", {"keys": known["keys"]}
        elif "dof" in known:
            kind, own = "energy_columns", {"freqs": known["freqs"], "dof": known["dof"]}
        elif "freqs" in known:
            kind, own = "spectrum_columns", {"freqs": known["freqs"]}
        elif "bandwidth" in known:
            bandwidths = np.broadcast_to(known["bandwidth"], size or 1)
            kind, own = "spectral_feature_columns", {"bandwidths": bandwidths}
        elif "featsize" in known:
            kind, own = "image_columns", {}
        else:
            kind, own = "signal_columns" if "rate" in known else "feature_columns", {}
        shared = {name: known.get(name) for name in ("labels", "rate")}
        shared.update(size=size or 0, block_numbers=known.get("block"), shape=known.get("featsize"))
        return self.record(kind, shared | own)
