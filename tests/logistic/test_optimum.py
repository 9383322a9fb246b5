"""The solver against recordings, a plain Newton method and a linear programme."""

import itertools

import numpy as np
import pytest

from prtoolbox import gendat, loglc, logmlc, prdataset, prload, scalem, testc
from tests.logistic.oracles import (
    DISGUISES,
    HARDSHIPS,
    disguised,
    hard_problem,
    log_loss,
    newton,
    separable,
    with_warnings,
)
from tests.support import assert_close, outside_data, recordings

pytestmark = pytest.mark.filterwarnings("error::prtoolbox.PRWarning")


@recordings("logistic/[bm]*")
def test_maximum_likelihood_recordings(z):
    W = logmlc(prdataset(z["X"], z["y"]), weights=z["sample_weight"])
    rows = slice(-len(z["coef"]), None)
    assert W.loglik == pytest.approx(z["loglik"].item(), abs=1e-8)
    assert_close(z["X_new"] * W, z["proba_new"])
    assert (abs(W.coef[rows] - z["coef"]) < 1e-7 * z["coef_se"]).all()
    assert (abs(W.intercept[rows] - z["intercept"]) < 1e-7 * z["intercept_se"]).all()
    np.testing.assert_allclose(W.stderr[rows], z["coef_se"], rtol=1e-6)
    np.testing.assert_allclose(W.summary().stderr[rows, 0], z["intercept_se"], rtol=1e-6)


@recordings("logistic/l[12]_*")
def test_penalised_recordings(z):
    A = prdataset(z["X"], z["y"], weights=z["sample_weight"])
    W = logmlc(A, **{"l1" if z["l1_ratio"] else "l2": 1 / z["C"]})
    assert_close(W.coef, z["coef"])
    assert_close(W.intercept, z["intercept"])
    np.testing.assert_array_equal(W.coef != 0, z["coef"] != 0)
    assert np.isnan(W.stderr).all()


@recordings("logistic/separation_*")
@pytest.mark.parametrize("routine", [loglc, logmlc])
def test_separation_recordings(z, routine):
    A = prdataset(z["X"], z["y"])
    W, (message,) = with_warnings(lambda: A * routine)
    assert "separation" in message and "l2" in message
    assert W.separated and np.isfinite(W.coef).all()
    assert A * W * testc <= A * routine(A, l2=1) * testc + 0.02
    rescaled = prdataset(disguised(z["X"], "scales", 0), z["y"])
    assert_close(rescaled * with_warnings(lambda: rescaled * routine)[0], A * W, 1e-6)


@recordings("prtools/classifiers_*")
@pytest.mark.filterwarnings("ignore::prtoolbox.PRWarning")
def test_loglc_as_in_prtools(z):
    A, B = z.datasets()
    W = A * loglc
    tasks = range(len(A.lablist))
    finite = [not separable(A.data, 1 * (A.nlab == j), np.ones(len(A))) for j in tasks]
    assert W.separated != all(finite)
    np.testing.assert_allclose((+(B * W))[:, finite], z["loglc__raw"][:, finite], atol=1e-4)


@recordings("prtools-more/features_*")
def test_logmlc_as_in_prtools(z):
    A, B = z.datasets()
    # PRTools meets the priors by weighing the objects.
    weights = (A.class_priors / A.class_sizes)[A.nlab]
    assert_close(B * logmlc(A, weights=weights), z["logmlc_tight__raw"], 1e-5)


def shapes(seed, sizes):
    rng = np.random.default_rng(seed)
    return *sizes[rng.integers(len(sizes))], rng.choice([2, 2, 3, 4])


CASES = list(enumerate(itertools.product(HARDSHIPS, DISGUISES)))


@pytest.mark.parametrize(("seed", "case"), CASES, ids=str)
def test_hard_problems_end_at_the_optimum_or_are_truly_separated(seed, case):
    X, y, w = hard_problem(seed, *shapes(seed, [(15, 2), (30, 40), (80, 8), (400, 5)]), case[0])
    Y = disguised(X, case[1], seed)
    W, messages = with_warnings(lambda: logmlc(prdataset(Y, y, weights=w)))
    assert W.separated == len(messages) == separable(X, y, w)
    excess = log_loss(W.scores(Y), y, w) - newton(X, y, w)[0]
    assert excess < (0.7 * w[w > 0].mean() if W.separated else 1e-8 * w.sum())


@pytest.mark.parametrize(("seed", "case"), CASES[::5], ids=str)
@pytest.mark.parametrize("l2", [0, 0.01])
def test_large_hard_problems(seed, case, l2):
    X, y, w = hard_problem(seed, *shapes(seed, [(24000, 6), (7000, 24)]), case[0])
    Y = disguised(X, case[1], seed)
    W, messages = with_warnings(lambda: logmlc(prdataset(Y, y, weights=w), l2=l2))
    assert W.separated == len(messages)
    if case[0] != "sparse":
        assert W.separated == (case[0] == "indicator" and not l2)
    centre = np.median(Y[w > 0], axis=0)
    B = np.column_stack([W.intercept + W.coef @ centre, W.coef])
    least = (
        newton(Y - centre, y, w, l2, np.vstack([0 * B, B])[-y.max() - 1 :])
        if l2
        else newton(X, y, w)
    )
    excess = log_loss(W.scores(Y), y, w) + l2 / 2 * (W.coef**2).sum() - least[0]
    assert excess < (0.7 if W.separated else 1e-8 * w.sum())


@pytest.mark.parametrize(("seed", "hardship"), list(enumerate(HARDSHIPS)))
@pytest.mark.parametrize("l2", [0, 0.5])
def test_l1_meets_the_optimality_conditions(seed, hardship, l2):
    X, y, w = hard_problem(seed, *shapes(seed + 1, [(40, 300), (300, 20)]), hardship)
    X = np.column_stack([X, X[:, 0], np.ones(len(X))])
    W = logmlc(prdataset(X, y, weights=w), l1=0.7, l2=l2)
    residuals = (+(X * W) - np.eye(y.max() + 1)[y]).T[-len(W.coef) :] * w
    gradient = residuals @ X + l2 * W.coef
    violation = np.where(W.coef, abs(gradient + 0.7 * np.sign(W.coef)), abs(gradient) - 0.7)
    assert (violation < 1e-6 * (1 + abs(residuals) @ abs(X))).all()
    assert abs(residuals.sum(axis=1)).max() < 1e-7


@pytest.mark.parametrize("scale", [1, 1e7])
def test_wide_data_with_l2(scale):
    X, y, w = hard_problem(0, 30, 50, 3, "weighted")
    X[:, 0] *= scale
    W = logmlc(prdataset(X, y, weights=w), l2=2)
    B = newton(X, y, w, 2)[1]
    assert_close(W.coef, B[:, 1:] - B[:, 1:].mean(axis=0), 1e-6)


def test_many_classes_with_correlated_features():
    X, y, w = hard_problem(0, 2500, 70, 12, "correlated")
    W = logmlc(prdataset(X, y), l2=0.1)
    least = newton(X, y, w, 0.1, np.column_stack([W.intercept, W.coef]))[0]
    assert 0.05 * (W.coef**2).sum() - W.loglik == pytest.approx(least, abs=1e-8 * len(X))


@pytest.mark.parametrize(("n", "p"), [(3000, 200), (2000, 400), (20000, 100)])
@pytest.mark.parametrize("difference", [1e-4, 1e-6])
def test_a_weak_penalty_on_nearly_equal_features_ends_at_the_optimum(n, p, difference):
    X, y, w = hard_problem(0, n, p, 2, "plain")
    X[:, 1] = X[:, 0] + difference * X[:, 1]
    W = loglc(prdataset(X, y), l2=1e-6)
    least = newton(X, y, w, 1e-6, np.vstack([np.zeros(p + 1), np.r_[W.intercept, W.coef[0]]]))[0]
    assert log_loss(W.scores(X), y, w) + 5e-7 * (W.coef**2).sum() < least * (1 + 3e-10)


@pytest.mark.parametrize("n", [40, 3000, 200000])
def test_one_overlapping_pair_is_not_separation(n):
    x = np.linspace(-1, 1, n)
    y = x > 0
    y[[n // 2 - 1, n // 2]] = True, False
    assert not loglc(prdataset(x, y)).separated
    assert with_warnings(lambda: loglc(prdataset(x, x > 0)))[0].separated


@pytest.mark.parametrize("width", [2, 130])
def test_groups_of_classes_can_be_separated(width):
    X, y, _ = hard_problem(0, 4000, width, 6, "plain")
    X[:, 0] = np.where(y < 3, 1, -1) * (0.1 + abs(X[:, 0]))
    assert with_warnings(lambda: logmlc(prdataset(X, y)))[0].separated


@pytest.mark.parametrize("size", [1e6, 1e12])
def test_a_far_object_on_its_own_side_changes_nothing(size):
    X, y, _ = hard_problem(1, 300, 8, 2, "plain")
    W = loglc(prdataset(X, y))
    far = np.sign(W.coef) * np.eye(8)[:1] * size
    assert_close(loglc(prdataset(np.r_[far, X], np.r_[1, y])).coef, W.coef, 1e-6)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_features_that_differ_by_rounding_alone_do_not_lead_the_fit_astray(seed):
    A, _ = gendat(prload(outside_data("mat/features_20x20.mat")), 0.6, seed=seed)
    W, (message,) = with_warnings(lambda: A * logmlc)
    assert "separation" in message
    assert W.loglik > logmlc(A * scalem(A, "variance"), l2=1e-3).loglik - 1
