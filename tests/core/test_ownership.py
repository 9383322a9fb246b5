"""A dataset owns its data, and different data is never taken for the same objects."""

import numpy as np
import pandas as pd
import pytest

from prtoolbox import *

rng = np.random.default_rng(0)
S = prdataset(rng.normal(size=(10, 64)), np.arange(10) % 2)


@pytest.mark.parametrize(
    "make",
    [
        prdataset,
        dismat,
        lambda X: prdataset(X.reshape(8, 2, 4)),
        lambda X: prdataset(pd.DataFrame(X, copy=False)),
        lambda X: prdataset(X[0], np.arange(8)),
        lambda X: setdata(S[:8], X),
        lambda X: setfeatsize(X, (2, 4)),
        lambda X: seldat(X, [], slice(4)),
        lambda X: X * framem(8),
        lambda X: vstack([S[:0, :8], X]),
    ],
)
def test_later_writes_do_not_reach_a_dataset(make):
    X = distm(rng.normal(size=(8, 2)))
    A = make(X)
    before = np.array(A)
    X[:] = 7
    np.testing.assert_array_equal(A, before)


def test_what_is_not_copied():
    X = np.ones((4, 3))
    assert np.shares_memory(prdataset(X, copy=False).data, X)
    seen = []
    X * prmapping(lambda given: seen.append(np.shares_memory(given, X)) or given)
    X.flags.writeable = False
    assert seen == [True] and np.shares_memory(prdataset(X).data, X)


def test_any_change_gives_other_objects():
    X = rng.normal(size=(300, 200))
    variants = [X]
    for i, j in rng.integers(199, size=(30, 2)):
        swapped, negated = X.copy(), X.copy()
        swapped[i, [j, j + 1]] = X[i, [j + 1, j]]
        negated[i, [j, j + 1]] *= -1
        variants += [swapped, negated]
    keys = np.concatenate([prdataset(each).keys for each in variants])
    assert len(np.unique(keys)) == len(keys)


@pytest.mark.parametrize("framed_first", [False, True])
def test_changed_signals_are_pooled_apart_and_split_together(framed_first):
    parts, frames = [S, S + 1], framem(16)
    F = vstack([B * frames for B in parts]) if framed_first else vstack(parts) * frames
    P = F * poolm
    np.testing.assert_allclose(P[10:], P[:10] + 1)
    folds = prcrossval(P, [], 5)
    assert folds[:10].tolist() == folds[10:].tolist()


def test_a_sample_repeats_objects_only_if_a_count_asks_for_it():
    A = prdataset(rng.normal(size=(220, 2)), [0] * 200 + [1] * 20, prior=0)
    with pytest.warns(PRWarning, match="follows the class frequencies"):
        T, rest = gendat(A, 100, 0)
    assert len(set(T.ident)) == 100 and rest.class_sizes.all()
    with pytest.warns(PRWarning, match="repeats them"):
        assert gendat(A, [50, 50])[0].class_sizes.tolist() == [50, 50]
