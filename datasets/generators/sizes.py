"""The class sizes that a generator is asked for, and the dataset that it returns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from prtoolbox.base import Array, check_count, check_floats, is_blank
from prtoolbox.data import Dataset, prdataset

ClassSizes: TypeAlias = int | Sequence[int] | Array | None
"""A size for each class, or a total."""

_COPIES, _ROW_FIELDS = 4, 4
"""What is held at once: copies of the data, and further numbers an object, such as its label."""


def draw_sizes(
    n: Any, priors: int | Array, rng: np.random.Generator, default: int = 50, *, features: int = 2
) -> Array:
    """One size a class: n itself, a total n divided at random, or `default` each if n is blank.

    A number for `priors` stands for that many equally likely classes. So many objects with so many
    features must fit in memory.
    """
    shares = np.full(priors, 1 / priors) if isinstance(priors, int) else priors
    if is_blank(n):
        n = [default] * len(shares)
    sizes = [check_count(size, "The number of objects", least=0) for size in np.ravel(n).tolist()]
    copies = _COPIES + _ROW_FIELDS / features
    check_floats((sum(sizes), features), "A dataset", "Generate a smaller one.", copies)
    if len(sizes) == 1:
        return rng.multinomial(sizes[0], shares)
    if len(sizes) != len(shares):
        raise ValueError(
            f"There are {len(sizes)} sizes for {len(shares)} classes; give one a class, or a total."
        )
    return np.array(sizes)


def generated(classes: Sequence[Array], name: str, labels: Any = None) -> Dataset:
    """A dataset of one matrix a class, with equal priors. The labels default to 1, 2, ..."""
    labels = np.arange(1, len(classes) + 1) if labels is None else labels
    lablist, numbers = np.unique(labels, return_inverse=True)
    return prdataset(np.concatenate(classes), name=name, copy=False).replace(
        nlab=np.repeat(numbers, [len(X) for X in classes]),
        lablist=lablist,
        prior=np.full(len(lablist), 1 / len(lablist)),
    )
