"""Shrinkage for few objects, and variances of indicators."""

import numpy as np
import pytest
from scipy.optimize import brentq

from prtoolbox import *
from tests.classifiers.test_hard_data import over
from tests.support import assert_close

pytestmark = pytest.mark.filterwarnings("ignore::prtoolbox.PRWarning")


def correlated(m, k=40, seed=0, share=0.5):
    """Two normal classes with one covariance, and features in unlike units."""
    rng, y = np.random.default_rng(seed), np.arange(m) < share * m
    X = rng.normal(size=(m, k)) + rng.normal(size=(m, 1))
    X[:, :4] += 2 * y[:, None]
    return prdataset(X * np.geomspace(1e-3, 1e3, k), y)


def with_indicators(m, seed, share=0.5):
    """Five normal features that tell the class, and 100 rare indicators that do not."""
    rng, y = np.random.default_rng(seed), np.arange(m) < share * m
    X = rng.normal(size=(m, 5)) + 4 * np.outer(y, np.eye(5)[0])
    return prdataset(np.c_[X, rng.random((m, 100)) < 0.02], y)


def test_the_ridge_leaves_three_degrees_of_freedom_an_effective_dimension():
    A = correlated(62)
    Z = np.vstack([X - X.mean(axis=0) for X in A.by_class()])
    ranges = np.ptp(Z, axis=0)
    G = (Z / ranges).T @ (Z / ranges) / 60
    ridge = brentq(lambda x: np.trace(np.linalg.solve(G + x * np.eye(40), G)) - 22, 1e-9, 1e3)
    expected = G + ridge * np.eye(40)
    expected *= np.trace(G) / np.trace(expected)
    assert_close((+ldc(A)).cov[0] / np.outer(ranges, ranges), expected)


@pytest.mark.parametrize(("U", "m"), [(ldc, 120), (qdc, 240)])
def test_three_objects_a_feature_give_the_textbook(U, m):
    A, B = correlated(m), correlated(50, seed=1)
    np.testing.assert_array_equal((B * U(A)).logdata, (B * U(A, 0, 0)).logdata)


@pytest.mark.parametrize(("U", "m"), [(ldc, 114), (qdc, 228)])
def test_the_shrinkage_fades_without_a_step(U, m):
    A = correlated(m)
    ratios = np.linalg.eigvals(np.linalg.solve((+U(A, 0, 0)).cov[0], (+U(A)).cov[0])).real
    assert 1e-4 < np.abs(ratios - 1).max() < 0.2


def test_zeros_give_the_textbook_however_few_the_objects():
    A = correlated(84)
    covariances = np.array([np.cov(X.T) for X in A.by_class()])
    np.testing.assert_allclose((+qdc(A, 0, 0)).cov, covariances, rtol=1e-5)
    A = correlated(44)
    pooled = np.mean([np.cov(X.T) for X in A.by_class()], axis=0)
    np.testing.assert_allclose((+ldc(A, 0, 0)).cov[0], pooled, rtol=1e-5)


@over([ldc, pcldc, klldc, fisherm * nmc, qdc, quadrc, mogc(seed=0)])
@pytest.mark.parametrize("share", [0.5, 0.25])
def test_the_learning_curve_has_no_peak(U, share):
    B = correlated(600, seed=99, share=share)

    def error(V, m):
        return np.mean([B * (correlated(m, 40, s, share) * V) * testc for s in range(4)])

    errors = [error(U, m) for m in (24, 40, 44, 60, 84, 120, 168, 240)]
    assert error(ldc(0, 0), 44) > 0.25
    assert (np.diff(errors) < 0.04).all() and max(errors[1:]) < 0.19


@over([ldc, qdc, fisherm * nmc])
def test_shrinkage_is_silent_and_ignores_units(U, recwarn):
    A, B, units = correlated(30), correlated(50, seed=1), np.geomspace(1e5, 1e-4, 40)
    R = prdataset(+B * units) * (prdataset(+A * units, A.labels) * U)
    assert_close(R * classc, B * (A * U) * classc, 1e-6)
    assert not recwarn


@over([ldc, qdc])
def test_repeated_objects_near_the_worst_size_do_no_harm(U):
    A = correlated(41)
    assert correlated(600, seed=1) * (vstack([A, A[::3]]) * U) * testc < 0.19


@over([udc, qdc, quadrc, mogc(seed=0), parzendc, naivebc])
@pytest.mark.parametrize("m", [200, 1000])
@pytest.mark.parametrize("share", [0.5, 0.15])
def test_rare_indicators_do_not_outvote_the_other_features(U, m, share):
    assert with_indicators(500, 1, share) * (with_indicators(m, 0, share) * U) * testc < 0.08


def test_only_rare_indicators_get_a_floor_under_their_variance():
    rng, y = np.random.default_rng(0), np.arange(400) // 200
    rare, common = np.arange(400) % 50 == 0, rng.random(400) < 0.3
    A = prdataset(np.c_[rng.normal(size=400), common, 7 - 3 * rare], y)
    expected = np.array([X.var(axis=0, ddof=1) for X in A.by_class()])
    expected[:, 2] = 3**2 / 12
    for U in (udc, qdc):
        assert_close((+U(A)).cov.diagonal(axis1=1, axis2=2), expected)
    assert_close((+qdc(A, 0, 0)).cov[0], np.cov(next(A.by_class()).T))


def with_rare_changes(m, seed):
    """One telling feature, and 30 of noise that are mostly 0 and otherwise of either sign."""
    rng, y = np.random.default_rng(seed), np.arange(m) % 2
    changes = rng.normal(size=(m, 30)) * (rng.random((m, 30)) < 0.01)
    return prdataset(np.c_[rng.normal(size=m) + 4 * y, changes], y)


@pytest.mark.parametrize("U", [udc, qdc, parzendc, naivebc], ids=getname)
def test_rare_values_of_either_sign_do_not_outvote_the_other_features(U):
    assert with_rare_changes(1000, 1) * (with_rare_changes(400, 0) * U) * testc < 0.07


def test_the_step_of_an_indicator_is_the_mean_distance_from_its_commonest_value():
    x = np.full(400, 5.0)
    x[[3, 250, 300]] = 2, 6, 7
    A = prdataset(x, np.arange(400) // 200)
    assert_close((+udc(A)).cov.ravel(), [2**2 / 12] * 2)


@pytest.mark.parametrize("flipped", [0, 0.05])
def test_parzendc_uses_an_indicator_that_tells_the_classes_apart(flipped):
    def draw(m, seed):
        rng, y = np.random.default_rng(seed), np.arange(m) % 2
        return prdataset(np.c_[rng.normal(size=(m, 4)), y != (rng.random(m) < flipped)], y)

    assert draw(1000, 1) * (draw(200, 0) * parzendc) * testc < flipped + 0.04


@pytest.mark.parametrize("U", [parzenc, proxm * parzenddc], ids=getname)
@pytest.mark.parametrize("far", [100, 9999, 1e9])
@pytest.mark.parametrize("row", [0, 199])
def test_one_outlier_does_not_widen_the_parzen_kernels(U, far, row):
    A, B = gendatb([100, 100], seed=0), gendatb([300, 300], seed=1)
    X = +A
    X[row, 0] = far
    assert B * (prdataset(X, A.labels) * U) * testc < B * (A * U) * testc + 0.02
