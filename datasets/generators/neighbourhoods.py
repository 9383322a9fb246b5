"""gendatk and gendatp: new objects near those of a dataset."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.algebra import routine
from prtoolbox.base import Array, as_floats, check_count, check_number, generator
from prtoolbox.data import Dataset, fresh_keys
from prtoolbox.datasets.generators.gaussians import covariance_roots
from prtoolbox.datasets.generators.sizes import draw_sizes
from prtoolbox.evaluation import class_widths
from prtoolbox.numerics import Search


@routine(terminal=True, weights="used")
def gendatk(A: Dataset, n: Any = None, k: int = 1, s: float = 1, *, seed: Any = None) -> Dataset:
    """Generate objects along the lines to their nearest neighbours.

        B = gendatk(A, n, k, s)

    n is a size for each class (50), or a total that is divided by the priors. The objects of a
    class take turns. Each is moved by s times the mean of its differences from its k nearest class
    members, each times a standard normal number.

    No split parts a new object from its original, and it is left out if the split puts one of those
    neighbours on the other side.

    >>> gendatk(gendatb(seed=0), [5, 7], 2).class_sizes.tolist()
    [5, 7]

    References: Skurichina, Raudys and Duin, "K-nearest neighbors directed noise injection in
    multilayer perceptron training", IEEE Transactions on Neural Networks, 2000.

    See also: gendatp, gendat
    """
    B, rng = A.as_classes(), generator(seed)
    k, s = check_count(k, "k"), check_number(s, "s", least=0)
    k = min(k, B.class_sizes.max())
    originals, moves, donors = [], [], []
    for j, size in enumerate(draw_sizes(n, B.class_priors, rng, features=B.shape[1])):
        members = np.flatnonzero(B.nlab == j)
        X, turns = B.data[members], np.resize(rng.permutation(len(members))[:size], size)
        count = min(k, len(X) - 1)
        nearest = Search(X).nearest(X[turns[: len(X)]], count + 1)[0]
        nearest = np.resize(nearest, (size, count + 1))  # First the object itself.
        move = np.zeros((size, X.shape[1]))
        for each in nearest.T[1:]:
            move += rng.normal(0, s / count, (size, 1)) * (X[turns] - X[each])
        originals.append(members[turns])
        moves.append(move)
        donors.append(B.root_keys[members[nearest[:, np.arange(1, k + 1).clip(max=count)]]])
    return _moved(A, B, originals, moves).replace(donors=np.vstack(donors))


@routine(terminal=True, weights="used")
def gendatp(A: Dataset, n: Any = None, s: Any = 0, g: Any = None, *, seed: Any = None) -> Dataset:
    """Generate objects from the Parzen density of each class.

        B = gendatp(A, n, s, g)

    n is as in `gendatk`. Each new object is a random class member plus s times normal noise of
    covariance g (the identity). s and g may be given for each class, and s=0 stands for `parzenml`
    of the class. No split parts new objects from their original.

    >>> gendatp(gendatb(seed=0), [5, 7]).class_sizes.tolist()
    [5, 7]

    References: Silverman, "Density Estimation for Statistics and Data Analysis", Chapman and Hall,
    1986.

    See also: gendatk, parzenm, parzenml
    """
    B, rng = A.as_classes(), generator(seed)
    c, k = len(B.lablist), B.shape[1]
    widths = np.ravel(as_floats(s))
    if len(widths) not in (1, c) or not (np.isfinite(widths) & (widths >= 0)).all():
        raise ValueError(f"s must be a width of 0 or more, or {c} for the classes, not {s}.")
    if not widths.all():
        widths = np.where(widths, widths, class_widths(B, np.ones((c, 1)), "gendatp")[:, 0])
    roots = None if g is None else covariance_roots(g, c, k)
    originals, moves = [], []
    for j, size in enumerate(draw_sizes(n, B.class_priors, rng, features=B.shape[1])):
        originals.append(rng.choice(np.flatnonzero(B.nlab == j), size))
        noise = rng.normal(0, widths[j % len(widths)], (size, k))
        moves.append(noise if roots is None else noise @ roots[j])
    return _moved(A, B, originals, moves)


def _moved(A: Dataset, B: Dataset, originals: list[Array], moves: list[Array]) -> Dataset:
    """New objects, annotated like their originals in `B = A.as_classes()`."""
    C = (B if A.class_sizes.any() else A).take(np.concatenate(originals))
    values, m = C.data + np.vstack(moves), len(C)
    return C.replace(
        values=values, is_log=False, keys=fresh_keys(m), origins=C.root_keys, ident=np.arange(m)
    )
