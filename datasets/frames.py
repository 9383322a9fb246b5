"""Datasets as pandas data frames."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.base import require
from prtoolbox.data import as_dataset


def todataframe(A: Any, labels: str = "label") -> Any:
    """Make a pandas data frame of a dataset.

        frame = todataframe(A)
        A = prdataset(frame, "label")

    The frame has a column for each feature, named by its feature label, and last a column of
    labels, whose name is `labels`. Groups and copies give its index, named 'group_id'.

    >>> todataframe(prdataset([[1, 2], [3, 4]], ["fig", "pear"], featlab=["width", "mass"]))
       width  mass label
    0    1.0   2.0   fig
    1    3.0   4.0  pear

    See also: prdataset, prload, prsave
    """
    pandas = require("pandas")
    A = as_dataset(A, identify=False)
    if A.featlab is not None and labels in A.featlab.tolist():
        raise ValueError(
            f"A feature is named {labels!r}; give the labels another name, as in "
            "todataframe(A, labels='class')."
        )
    groups = A.tied_groups()
    index = None if groups is None else pandas.Index(groups, name="group_id")
    frame = pandas.DataFrame(np.array(A.data), index=index, columns=A.featlab, copy=False)
    frame[labels] = pandas.Series(A.labels).where(A.nlab >= 0).array
    return frame
