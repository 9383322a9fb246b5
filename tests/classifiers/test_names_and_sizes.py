"""Class names and column orders change nothing, models keep no rows, and sizes are bounded."""

import pickle

import numpy as np
import pytest

from prtoolbox import *
from prtoolbox.base import nested
from tests.classifiers.test_hard_data import over
from tests.support import assert_close

pytestmark = pytest.mark.filterwarnings("ignore::prtoolbox.PRWarning")

PARAMETRIC = [ldc, qdc, udc, nmc, nmsc, fisherc, quadrc, naivebc, pcldc(2), klldc(2), fisherm * nmc]
PARAMETRIC += [mogc(seed=0), perlc(20, seed=0), mclassc(ldc * classc, "multi")]
PARAMETRIC += [stacked([ldc * classc, qdc * classc]) * wvotec, adaboostc([], nmc, 5, seed=0)]


def overlapping(m, k, c):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.r_[np.arange(m - 5) % c, np.zeros(5, int)])
    return rng.normal(size=(m, k)) + y[:, None] * (np.arange(k) < 2), y


@over([*PARAMETRIC, vpc(2, seed=0), knnc(1), knnc(4), parzenc, parzendc])
@pytest.mark.parametrize(("m", "k", "c"), [(90, 2, 2), (90, 3, 3), (30, 40, 3)])
def test_renaming_the_classes_only_moves_the_columns(U, m, k, c):
    X, y = overlapping(m, k, c)
    R, S = (prdataset(X + 0.3) * (prdataset(X, labels) * U) for labels in (y, -y))
    assert_close(R * classc, (S * classc).data[:, ::-1], 1e-6)


@routine(classifier=True)
def backwards(A):
    return ldc(A) * classc * featsel(2, [1, 0])


@pytest.mark.parametrize("mode", ["single", "multi"])
def test_one_against_the_rest_goes_by_label(mode):
    A = gendatm(seed=0)
    expected = A * mclassc(A, ldc * classc, mode)
    assert_close(A * mclassc(A, backwards, mode), expected)
    twice = stacked([ldc * classc * 0.5, ldc * classc])
    assert_close(A * mclassc(A, twice), A * mclassc(A, ldc * classc))


@pytest.mark.parametrize("rule", [meanc, prodc, maxc, minc, medianc, votec, wvotec], ids=repr)
def test_rules_go_by_label(rule):
    A = gendatb(seed=0)
    expected = A * (A * (stacked([qdc * classc, ldc * classc]) * rule))
    assert_close(A * (A * (stacked([qdc * classc, backwards]) * rule)), expected)


def test_a_start_for_other_classes_is_refused():
    A = gendats(seed=0)
    with pytest.raises(ValueError, match="same features and classes"):
        perlc(prdataset(A, A.labels + 1), w0=fisherc(A))


@over([*PARAMETRIC, gaussm, pcam, klm, baggingc([], qdc, 2), rejectc([], qdc)])
@pytest.mark.parametrize("k", [5, 400])
def test_no_training_row_is_kept(U, k):
    X, y = overlapping(30, k, 3)
    A = prdataset(X, y)
    W = A * U
    A * W
    means = meancov(A).data
    rows = np.vstack([X, X - X.mean(axis=0), X - means[y]])
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    arrays = [x for x in nested(pickle.loads(pickle.dumps(W))) if isinstance(x, np.ndarray)]
    lines = [v for x in arrays for v in ((*x, *x.T) if x.ndim == 2 else [x])]
    vectors = [v for v in lines if v.shape == (k,) and v.any()]
    assert all(np.abs(rows @ v).max() < (1 - 1e-6) * np.linalg.norm(v) for v in vectors)


@pytest.mark.parametrize(
    "call",
    [
        *(lambda A, f=f: f(A, nmc, 10**12) for f in (baggingc, adaboostc)),
        *(lambda A, f=f: f(A, 10**12) for f in (knnc, knnm, naivebc, perlc, vpc)),
        *(lambda A, f=f: f(A).sample(10**12) for f in (gaussm, parzenm)),
        lambda A: weakc(A, 1, 10**12),
    ],
)
def test_absurd_sizes_are_refused_with_the_size(call):
    with pytest.raises(ValueError, match=r"1,?000,?000,?000,?000"):
        call(gendats(seed=0))


def test_absurd_numbers_of_components_give_as_many_as_there_can_be():
    A = gendats([10, 10], seed=0)
    assert len(mogc(A, 10**9, seed=0).means) == 20
    assert pcam(A, 10**9).shape == (2, 2) and fisherm(A, 10**9).shape == (2, 1)
