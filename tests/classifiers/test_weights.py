"""An object of weight w counts as w copies of it."""

import dask.array as da
import numpy as np
import pytest

from prtoolbox import *
from tests.classifiers.test_hard_data import over
from tests.support import assert_close

pytestmark = pytest.mark.filterwarnings("ignore::prtoolbox.PRWarning")

BLOCKWISE = [ldc, ldc(0.1, 0.1), qdc, udc, quadrc, pcldc(2), klldc(2), fisherm, gaussm]
BLOCKWISE += [nmc, nmsc, fisherc, naivebc, pcam(2), klm(2)]
BLOCKWISE += [scalem(kind) for kind in ("mean", "variance", "c-variance", "2-sigma", "domain")]
NEIGHBOURS = [knnc, knnc(1), knnc(4), knnm, knnm(3), parzenc, parzenc(0.7)]
NEIGHBOURS += [parzendc, parzenm]
OTHERS = [mogc(seed=0), gaussm(2, seed=0), scalem * loglc(l2=1), pcam(2) * loglc(l2=1)]
OTHERS += [mclassc(ldc * classc, "multi"), rejectc([], qdc, 0.2), adaboostc([], nmc, 5, seed=0)]
OTHERS += [baggingc([], ldc, 3, seed=0), stacked([ldc * classc, nmc * classc]) * wvotec]
OTHERS += [ldc(0, np.nan)]


def objects(m, k, c=3, seed=0):
    """Overlapping classes, whose last feature is a rare indicator."""
    rng, y = np.random.default_rng(seed), np.arange(m) % c
    X = rng.normal(size=(m, k)) + y[:, None] * (np.arange(k) < 2)
    X[:, -1] = np.arange(m) % 17 == 0
    return prdataset(X, y)


def weighted_and_copied(A, most=3):
    weights = np.random.default_rng(1).integers(most + 1, size=len(A))
    return prdataset(A, weights=weights), A[np.repeat(np.arange(len(A)), weights)]


def assert_same_outputs(B, V, W):
    R, S = B * V, B * W
    assert_close(*((R.logdata, S.logdata) if R.is_log else (R, S)), 1e-6)


@over(BLOCKWISE + NEIGHBOURS + OTHERS)
@pytest.mark.parametrize(("m", "k", "c"), [(120, 3, 3), (60, 4, 2), (45, 20, 3), (30, 40, 2)])
@pytest.mark.parametrize("prior", [[], 0])
def test_whole_weights_equal_copies(U, m, k, c, prior):
    A, C = weighted_and_copied(prdataset(objects(m, k, c), prior=prior))
    assert_same_outputs(objects(40, k, c, seed=2), A * U, C * U)


@over(BLOCKWISE)
def test_weights_on_dask_arrays(U):
    A, C = weighted_and_copied(objects(120, 3))
    lazy = prdataset(da.from_array(+A, chunks=(50, 3)), A.labels, weights=A.weights)
    assert_same_outputs(objects(40, 3, seed=2), lazy * U, C * U)


def test_results_that_are_no_mapping():
    A, C = weighted_and_copied(objects(90, 3))
    for got, expected in zip(meancov(A, nargout=2), meancov(C, nargout=2), strict=True):
        assert_close(got, expected)
    assert_close(knnc(A).ek, knnc(C).ek)
    assert parzenml(A) == pytest.approx(parzenml(C))


def test_fractional_weights_against_numpy():
    A = objects(60, 3, c=2)
    weights = np.random.default_rng(0).uniform(0.1, 4, 60)
    U, G = meancov(prdataset(A, weights=weights), 1, nargout=2)
    for j in range(2):
        X, own = +A[A.nlab == j], weights[A.nlab == j]
        assert_close(U.data[j], np.average(X, axis=0, weights=own))
        assert_close(G[j], np.cov(X.T, aweights=own, ddof=0))


@over(BLOCKWISE + NEIGHBOURS)
def test_equal_shares_are_no_weights(U):
    A = objects(64, 3)
    assert_same_outputs(A, prdataset(A, weights=np.full(64, 1 / 64)) * U, A * U)


@over([ldc, qdc, udc, nmc, nmsc, fisherc, knnc, knnc(1), knnc(5), parzenc, parzendc, naivebc])
def test_light_objects_have_little_say(U):
    A, B = gendats([100, 100], d=4, seed=0), gendats([200, 200], d=4, seed=1)
    wrong = np.arange(200) % 3 > 0
    labels = np.where(wrong, 3 - A.labels, A.labels)
    W = prdataset(+A, labels, weights=np.where(wrong, 1e-3, 1.5)) * U
    assert B * W * testc < 0.08


@over([U for U in BLOCKWISE + NEIGHBOURS + OTHERS if U not in OTHERS[2:4]])
@pytest.mark.parametrize("weight", [1e-6, 0.04, 1e9])
def test_a_class_of_extreme_weight_gives_numbers(U, weight):
    A = objects(90, 3)
    W = prdataset(A, weights=np.where(A.nlab == 1, weight, 1.0)) * U
    assert np.isfinite(+(A * W)).all()


@over([knnc(1), knnc(4), parzenc(0.7)])
@pytest.mark.parametrize("size", [1, 3])
def test_left_out_equals_retraining(U, size):
    groups, weights = np.arange(48) // size, np.random.default_rng(0).uniform(0.1, 4, 48)
    A = prdataset(objects(48, 3), prior=0, groups=groups, weights=weights)
    slow = vstack([A[groups == g] * (A[groups != g] * U) for g in np.unique(groups)])
    assert_close((A * U).left_out(A).logdata, slow.logdata)


def test_samples_follow_the_weights():
    W = parzenm(prdataset([[0.0], [10.0]], weights=[1, 3]), 0.1)
    assert (W.sample(4000, seed=0) > 5).mean() == pytest.approx(0.75, abs=0.03)


@over([perlc, vpc, weakc, baggingc([], perlc, 2), mclassc(vpc)])
def test_the_others_refuse_weights(U):
    with pytest.raises(ValueError, match="cannot use object weights"):
        weighted_and_copied(objects(30, 3))[0] * U
