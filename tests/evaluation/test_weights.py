"""In every measure, an object of weight n counts as n copies."""

import numpy as np
import pytest

from prtoolbox import *

COUNTS = np.random.default_rng(0).integers(4, size=90)
A = gendatm([30, 30, 30, 0, 0, 0, 0, 0], seed=0).without_empty_classes().replace(prior=None)
A = A + np.random.default_rng(1).normal(0, 2, A.shape)
WEIGHTED, COPIED = prdataset(A, weights=COUNTS), A[np.repeat(np.arange(90), COUNTS)]
TYPES = ["crisp", "soft", "F", "mse", "auc", "precision", "sensitivity"]


@pytest.mark.parametrize("U", [nmc, knnc([], 3)], ids=getname)
@pytest.mark.parametrize(
    "measure",
    [
        *(testc([], kind) for kind in TYPES),
        lambda R: testc(R, "FN", R.lablist[1], nargout=2),
        lambda R: testc(setprior(R, [0.7, 0.2, 0.1])),
        lambda R: testc(R, nargout=2)[1],
        testd,
        testauc,
        confmat,
        lambda R: confmat(R, R * labeld, nargout=2)[1],
        lambda R: [(E := prroc(R, 1, 20)).xvalues, E.error],
    ],
)
def test_measures(measure, U):
    W = A * U
    np.testing.assert_allclose(measure(WEIGHTED * W), measure(COPIED * W))


def test_cross_validation():
    U = loglc(l2=1)
    E, _, decided = prcrossval(WEIGHTED, U, 5, seed=0, nargout=3)
    assert E == pytest.approx(prcrossval(COPIED, U, 5, seed=0))
    assert ((decided < 0) == (COUNTS == 0)).all()


def test_an_object_of_weight_0_is_no_prototype():
    kept = COUNTS > 0
    D, T = distm(prdataset(A, weights=kept)), distm(A + 0.1, A)
    for U in (knndc([], 1), protselfd([], "loo", 5), protselfd([], "loo", 5) * ldc):
        expected = T[:, kept] * (D[kept, kept] * U)
        np.testing.assert_allclose(T * (D * U), expected)
        np.testing.assert_allclose(+T * (D * U), expected)
    assert kept[+protselfd(D, "loo", 5)].all() and nne(D) == nne(D[kept, kept])


def test_weights_that_cannot_be_used_are_refused():
    with pytest.raises(ValueError, match=r"nne cannot use.*weights=\[\]"):
        nne(distm(WEIGHTED))
    assert prdataset(WEIGHTED, weights=[]).weights is None
    with pytest.raises(ValueError, match="only objects of weight 0"):
        prdataset(A, weights=0 * COUNTS) * ldc


@pytest.mark.parametrize(
    "U", [svc(), libsvc(), kernelm([], proxm, "random", 9, seed=0)], ids=getname
)
def test_row_numbers_count_the_objects_that_were_left_out_too(U):
    B = setlabels(seldat(A, [0, 1]), [], [3, 4])
    kept = np.flatnonzero((COUNTS[:60] > 0) & ((B.nlab >= 0) | (not U.classifier)))
    W = prdataset(B, weights=COUNTS[:60] > 0) * U
    np.testing.assert_array_equal(W.j, kept[(B[kept] * U).j])
