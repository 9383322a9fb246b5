"""Checking what users say of m objects: their labels, priors, groups and weights."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.base import Array, as_vector, encode, is_blank, is_missing, listing, warn

_MOST_FRACTIONS = 12
"""More different labels than this, not all of them whole numbers, are measurements."""


def checked_labels(labels: Any, m: int) -> tuple[Array, Array]:
    """Each object's class number and the label list. A single label serves all objects.

    Measurements are refused, but not a few fractions that repeat, such as doses.
    """
    labels = [labels] * m if np.isscalar(labels) else labels
    nlab, lablist = encode(_one_each(as_vector(labels), m, "labels"))
    has_fractions = lablist.dtype.kind == "f"  # Whole numbers have become ints.
    if has_fractions and len(lablist) > np.clip((nlab >= 0).sum() / 2, 2, _MOST_FRACTIONS):
        raise ValueError(
            f"The labels are real numbers ({listing(lablist, 4)}): {len(lablist)} different ones "
            f"for {m} objects. Labels name classes, and there is no regression. Cut them into "
            "classes, as with numpy.digitize, or if each is a class, give them as strings."
        )
    is_mostly_new = lablist.dtype.kind == "i" and len(lablist) > max(m / 2, _MOST_FRACTIONS)
    if is_mostly_new and int(lablist[-1]) - int(lablist[0]) > 2 * m:  # So they count nothing.
        warn(
            f"The labels are {len(lablist)} different numbers for {m} objects, and each becomes a "
            "class. If they are measurements, cut them into classes, as with numpy.digitize."
        )
    return nlab, lablist


def checked_groups(groups: Any, m: int) -> Array:
    """A group for each object."""
    values = _one_each(as_vector(groups, "groups"), m, "groups").copy()
    if is_missing(values).any():
        row = np.argmax(is_missing(values))
        raise ValueError(f"Row {row} has no group; give it a group of its own.")
    return values


def checked_weights(weights: Any, m: int) -> Array | None:
    """A weight for each object; None for `[]`."""
    if is_blank(weights):
        return None
    values = _one_each(np.array(weights, dtype=float).reshape(-1), m, "weights")
    if not (np.isfinite(values).all() and (values >= 0).all()):
        raise ValueError("The weights must be finite and not negative.")
    return values


def checked_prior(prior: Any, lablist: Array) -> Array | None:
    """A probability for each class, from a vector, a dict or 0 for equal ones; None for `[]`."""
    if is_blank(prior):
        return None
    if isinstance(prior, dict):
        if set(prior) != set(lablist.tolist()):
            raise ValueError(f"The priors must name exactly the classes {listing(lablist)}.")
        prior = [prior[label] for label in lablist.tolist()]
    values = np.array(prior, dtype=float).reshape(-1)
    if len(lablist) and values.tolist() == [0]:
        return np.full(len(lablist), 1 / len(lablist))
    if len(values) != len(lablist):
        raise ValueError(
            f"There are {len(values)} priors for {len(lablist)} classes ({listing(lablist)}); "
            "give one a class, or 0 for equal priors."
        )
    total = values.sum()
    if not (values >= 0).all() or abs(total - 1) > 0.02:
        raise ValueError(f"The priors must be non-negative and sum to 1; got {listing(values)}.")
    return values if abs(total - 1) < 1e-12 else values / total


def _one_each(values: Array, m: int, what: str) -> Array:
    if len(values) != m:
        raise ValueError(f"There are {len(values)} {what} for {m} objects; give one for each row.")
    return values
