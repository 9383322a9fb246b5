"""Making and numbering vectors of labels."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.access.getters import first_outputs
from prtoolbox.base import Array, as_vector, check_count, check_memory, encode, is_blank, positions


def genlab(n: Any, lablist: Any = None) -> Array:
    """Repeat label i `n[i]` times; a single n serves all. The default labels are '1', '2', ...

    >>> genlab([2, 1], ["a", "b"]).tolist()
    ['a', 'a', 'b']

    See also: prdataset, setlabels, renumlab
    """
    counts = [check_count(count, "A class size", least=0) for count in np.ravel(n)]
    names = as_vector([str(j + 1) for j in range(len(counts))] if is_blank(lablist) else lablist)
    if len(counts) not in (1, len(names)):
        raise ValueError(f"There are {len(counts)} sizes for {len(names)} labels; give one each.")
    total = sum(counts) * len(names) // len(counts)
    check_memory(total * names.itemsize, f"A vector of {total:,} labels", "Ask for fewer.")
    return np.repeat(names, counts)


def renumlab(labels: Any, others: Any = None, *, nargout: int = 1) -> Any:
    """Number labels by their position, from 0, among the sorted distinct ones; -1 if missing.

        nlab, lablist = renumlab(labels, nargout=2)
        nlab1, nlab2, lablist = renumlab(labels1, labels2, nargout=3)
        nlab = renumlab(labels, lablist)            positions in a given list

    >>> renumlab(["pear", "fig", "pear"]).tolist()
    [1, 0, 1]

    See also: getnlab, genlab
    """
    if is_blank(others):
        return first_outputs(encode(labels), nargout)
    first, second = as_vector(labels), as_vector(others)
    if nargout == 1:
        return positions(first, second)
    nlab, lablist = encode([*first.tolist(), *second.tolist()])
    return first_outputs((nlab[: len(first)], nlab[len(first) :], lablist), nargout)
