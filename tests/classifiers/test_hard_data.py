"""Singular, badly scaled, distant and tiny data gives classifiers that work."""

import numpy as np
import pytest

from prtoolbox import *
from tests.support import assert_close, outside_data

pytestmark = pytest.mark.filterwarnings("ignore::prtoolbox.PRWarning")

SCALE_FREE = [ldc, qdc, udc, nmsc, fisherc, quadrc, naivebc, parzendc, mogc(seed=0), fisherm * nmc]
SCALE_FREE += [pcldc, klldc, perlc(50, seed=0), vpc(2, seed=0)]
ALL = [*SCALE_FREE, nmc, knnc, knnc(1), parzenc, pcam * ldc]
DENSITIES = [gaussm, gaussm(2), parzenm, knnm]


def over(mappings):
    return pytest.mark.parametrize("U", mappings, ids=lambda U: stacked([U]).members[0].title)


def problem(change=lambda X: X, sizes=(60, 60, 60), k=4):
    """Three classes that barely overlap, with their features changed."""
    rng = np.random.default_rng(3)
    means = 5 * np.eye(3)[:, np.arange(k) % 3] / (k / 3) ** 0.25
    labels = [np.repeat([0, 1, 2], n) for n in (sizes, (60, 60, 60))]
    return [prdataset(change(rng.normal(size=(len(y), k)) + means[y]), y) for y in labels]


def error(A, B, U):
    R = B * (A * U)
    assert np.isfinite(+(R * classc)).all()
    return R * testc


@over(ALL)
@pytest.mark.parametrize(
    "change",
    [
        lambda X: np.c_[X, np.full(len(X), 0.1), np.zeros(len(X))],
        lambda X: np.c_[X, X[:, 0], X[:, 1] - 0.3 * X[:, 2]],
        lambda X: np.c_[X, X[:, 0] > 2.5, X[:, 0] <= 2.5],
        lambda X: X + 1e9,
        lambda X: X * 1e-40,
        lambda X: X * 1e40,
        lambda X: np.asfortranarray(X + 1000, np.float32),
    ],
    ids=["constant", "dependent", "indicators", "far", "tiny", "huge", "single"],
)
def test_awkward_features_do_no_harm(U, change):
    assert error(*problem(change), U) < 0.07


@over(SCALE_FREE)
def test_badly_scaled_features_are_not_singular(U, recwarn):
    (A, B), (C, D) = problem(), problem(lambda X: X * [1e-9, 1e9, 1, 1e4])
    assert_close(D * (C * U) * classc, B * (A * U) * classc, 1e-6)
    assert not recwarn


@over([ldc, qdc])
def test_redundant_features_change_no_confidence_and_warn_once(U):
    (A, B), (C, D) = problem(), problem(lambda X: np.c_[X, X[:, 0] + X[:, 1], np.ones(len(X))])
    with pytest.warns(PRWarning, match="singular") as caught:
        W = C * U
    assert len(caught) == 1
    assert_close(D * W * classc, B * (A * U) * classc, 1e-7)


@over([ldc, qdc, udc, nmsc, fisherc, fisherm * nmc])
def test_a_feature_that_is_constant_within_classes_is_used(U):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 100)
    A, B = (prdataset(np.c_[rng.normal(size=(200, 3)), y], y) for _ in range(2))
    assert error(A, B, U) < 0.03


@over([U for U in ALL if U is not naivebc])
def test_more_features_than_objects(U):
    assert error(*problem(sizes=(8, 10, 14), k=1200), U) < 0.1


@over([ldc, qdc, mogc, fisherm * nmc])
@pytest.mark.parametrize("sizes", [[20, 20], [60, 8]])
def test_one_telling_feature_among_thousands(U, sizes):
    assert error(gendats(sizes, 4000, 25, seed=0), gendats([30, 30], 4000, 25, seed=1), U) < 0.05


@over([ldc, nmc])
def test_linear_boundaries_hold_at_any_distance(U):
    W = problem(k=3)[0] * U
    assert (np.eye(3) * 1e100 * W * labeld).tolist() == [0, 1, 2]


@over(ALL)
def test_a_class_of_one_object(U):
    A, B = problem(sizes=(40, 40, 1))
    assert error(A, B[B.nlab < 2], U) < 0.07


@over([ldc, qdc, udc, nmc, nmsc, knnc, parzenc, parzendc, fisherc, quadrc, mogc])
def test_one_object_in_every_class(U):
    assert error(*problem(sizes=(1, 1, 1), k=3), U) < 0.15


@over([U for U in ALL if len(stacked([U]).members[0].stages) == 1])
def test_a_class_missing_from_training_gets_a_column_of_zeros(U):
    A, B = problem()
    R = B * (A[A.nlab != 1] * U)
    assert R.featlab.tolist() == [0, 1, 2] and not R[:, 1].any()
    assert R[R.nlab != 1] * testc < 0.05


@over([ldc, qdc, udc, nmc, parzenc(1), parzendc])
def test_distant_objects_keep_their_confidences(U):
    A, _ = problem(k=3)
    W = A * U
    confidences = +(np.eye(3) * 1e4 * W * classc)
    assert_close(confidences.max(axis=1), np.ones(3))


@over([ldc, qdc, udc, nmc, parzenc(1), knnc(3)])
def test_a_distant_class_does_not_blur_the_others(U):
    A, B = problem()
    far = (A.nlab == 0)[:, None] * 1e10
    assert error(A + far, B + far, U) < 0.05


@over(DENSITIES)
@pytest.mark.parametrize("sizes", [(30, 30, 1), (3, 2, 2)])
def test_densities_of_degenerate_data_tell_outliers(U, sizes):
    A, _ = problem(lambda X: np.c_[X, X[:, 0], np.ones(len(X))], sizes)
    for W in (A * U, +A * U):
        inside, outside = (A * W).logdata, ((A + 50 * np.eye(6)[5]) * W).logdata
        assert np.isfinite(inside).all() and outside.max() < inside.min()


@over([ldc, qdc, udc, pcam, gaussm])
def test_identical_objects_are_refused(U):
    with pytest.raises(ValueError, match=r"all the same|no direction"):
        prdataset(np.full((6, 2), 0.1), [1, 1, 1, 2, 2, 2]) * U


def test_fisherc_does_not_pass_its_worst_sample_size_in_silence():
    with pytest.warns(PRWarning, match="does worst"):
        problem(sizes=(8, 8, 8), k=20)[0] * fisherc


def test_an_outlier_does_not_stall_the_search_for_a_width():
    A, B = problem(sizes=(100, 30, 30))
    X = +A
    X[0] = 1e5
    assert error(prdataset(X, A.labels), B, parzenc) < 0.05


def test_digits_from_few_images():
    A, B = gendat(prload(outside_data("mat/nistdigs.mat")), [10] * 10, seed=0)
    for U in (ldc, qdc, udc, nmsc, pcldc, pcam * ldc, fisherm * nmc, mogc, parzenc, parzendc):
        assert error(A, B[::4], U) < 0.35


def test_perlc_finds_the_features_of_its_start_by_name():
    A = setfeatlab(gendatd([30, 30], 3, seed=0) + np.array([5, -3, 1]), ["x", "y", "z"])
    start = fisherc(A[:, [1, 2, 0]])
    assert_close(+(A * perlc(A, 1, 1e-12, start)), +(A * perlc(A, 1, 1e-12, fisherc(A))))
    with pytest.raises(ValueError, match="needs the column"):
        perlc(setfeatlab(A, ["x", "y", "other"]), w0=start)
