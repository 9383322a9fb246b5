"""Feature selection against PRTools' recordings and against trying every subset."""

from itertools import combinations

import numpy as np
import pytest

import prtoolbox
from prtoolbox import (
    PRWarning,
    feateval,
    featsel,
    featselb,
    featself,
    featseli,
    featsellr,
    featselm,
    featselp,
    gendatcbf,
    knnc,
    ldbc,
    ldc,
    loglc,
    logmlc,
    prcrossval,
    prdataset,
    scalem,
    udc,
)
from tests.support import assert_close, recordings

NAMES = ["NN", "in-in", "maha-s", "maha-m", "eucl-s", "eucl-m"]


def data(n=60, p=7, seed=0, **annotations):
    rng, y = np.random.default_rng(seed), np.arange(n) % 3
    X = (rng.normal(size=(n, p)) + 0.6 * rng.normal(size=(3, p))[y]) @ rng.normal(size=(p, p))
    return prdataset(X, y, **annotations)


def plain(A, crit):
    X, y = A.data, A.nlab
    if crit == "NN":
        D = ((X[:, None] - X) ** 2).sum(axis=2)
        groups = np.arange(len(X)) if A.groups is None else A.groups
        return np.mean(y[np.where(groups[:, None] == groups, np.inf, D).argmin(axis=1)] == y)
    means = np.array([Z.mean(axis=0) for Z in A.by_class()])
    scatter = (X - means[y]).T @ (X - means[y])
    if crit == "in-in":  # For classes of equal size.
        return np.trace(np.linalg.solve(scatter / (len(X) - 3), np.atleast_2d(np.cov(means.T))))
    metric = np.linalg.inv(scatter / (len(X) - 1)) if "maha" in crit else np.eye(X.shape[1])
    distances = [(a - b) @ metric @ (a - b) for a, b in combinations(means, 2)]
    return min(distances) if crit.endswith("m") else sum(distances)


@recordings("prtools/featsel_*")
def test_criteria_as_in_prtools(z):
    A, B = z.datasets()
    cases = {name.replace("-", ""): [name] for name in NAMES}
    cases |= {"NN_tuning": ["NN", B], "udc": [udc], "udc_tuning": [udc, B]}
    for case, arguments in cases.items():
        assert feateval(A, *arguments) == pytest.approx(z[f"feateval_{case}__value"].item(), 1e-8)


@recordings("prtools/featsel_*")
@pytest.mark.parametrize("name", ["featseli", "featself", "featselb"])
@pytest.mark.parametrize(("crit", "k"), [("NN", 2), ("maha-s", 2), ("in-in", 0), ("NN", 0)])
def test_selections_as_in_prtools(z, name, crit, k):
    W, R = getattr(prtoolbox, name)(z.datasets()[0], crit, k)
    case = f"{name}_{crit.replace('-', '')}_{k}"
    np.testing.assert_array_equal(+W, z[f"{case}__indices"])
    assert_close(R[:, 1], z[f"{case}__criterion"])
    np.testing.assert_array_equal(R[:, 2], z[f"{case}__step_feature"])


@pytest.mark.parametrize("crit", NAMES)
@pytest.mark.parametrize(("l", "r", "k"), [(1, 0, 5), (0, 1, 2), (3, 1, 3), (2, 3, 2), (2, 1, 7)])
def test_every_step_is_the_best_of_its_kind(crit, l, r, k):
    A = data()
    A = A.with_values(A.data * np.geomspace(1, 1e9 if crit == "NN" else 3, 7) + 1e4)
    W, R = featsellr(A, crit, k, l, r)
    subset = set() if l > r else set(range(7))
    for size, value, *changed in R:
        pool = subset if size < len(subset) else set(range(7)) - subset
        options = [subset ^ set(c) for c in combinations(pool, abs(int(size) - len(subset)))]
        subset = subset ^ {int(j) for j in changed if j >= 0}
        assert value == pytest.approx(plain(A[:, sorted(subset)], crit))
        assert value == pytest.approx(max(plain(A[:, sorted(s)], crit) for s in options))
    assert W.shape == (7, k) and len(subset) == k


@pytest.mark.parametrize("n", [90, 1100])
@pytest.mark.parametrize("grouped", [False, True])
def test_neighbours_with_ties_and_groups(n, grouped):
    A = data(n, 3, groups=np.arange(n) % 30 if grouped else None)
    A = A.with_values(np.round(3 * A.data))
    W, R = featself(A, "NN", 2)
    assert R[:, 1].tolist() == [plain(A * W[:, :size], "NN") for size in (1, 2)]
    W, R = featselb(A, "NN", 2)
    assert R[:, 1].tolist() == [plain(A, "NN"), plain(A * W, "NN")]


@pytest.mark.parametrize("arguments", [("NN", 1), (knnc(1), 1, 5), (knnc(1), 1)])
def test_a_feature_that_only_knows_the_recording_is_not_chosen(arguments):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    X = np.column_stack([rng.normal(size=40)[groups], 2.5 * (groups % 2) + rng.normal(size=200)])
    assert +featself(prdataset(X, groups % 2), *arguments) == [0]
    assert +featself(prdataset(X, groups % 2, groups=groups), *arguments) == [1]


@pytest.mark.parametrize("crit", ["NN", "maha-m", "in-in"])
@pytest.mark.parametrize("seed", range(4))
def test_branch_and_bound_finds_the_best_set(crit, seed):
    A = data(p=8, seed=seed)
    best = max(plain(A[:, list(subset)], crit) for subset in combinations(range(8), 4))
    assert plain(A * featselm(A, crit, "b&b", 4), crit) == pytest.approx(best)


def test_floating_search_drops_an_early_choice():
    worth = {"a": 5, "ab": 6, "abc": 9, "bc": 8, "bcd": 10}

    def crit(B):
        return worth.get("".join(sorted(B.featlab)), 0)

    A = data(p=4, featlab=list("abcd"))
    W, R = featselp(A, crit, 3)
    assert R.tolist() == [[1, 5, 0], [2, 6, 1], [3, 9, 2], [2, 8, 0], [3, 10, 3]]
    assert (A * W).featlab.tolist() == ["b", "c", "d"]
    assert (+featself(A, crit, 3)).tolist() == [0, 1, 2]


@pytest.mark.parametrize("select", [featself, featselb])
def test_duplicate_constant_and_perfect_features(select):
    A = data(p=3)
    B = A.with_data(np.column_stack([A.data, 2 * A.data[:, 0], np.full(60, 0.1)]))
    assert select(B, "maha-s", 3).r[-1, 1] == pytest.approx(plain(A, "maha-s"))
    assert +select(A.with_data(np.column_stack([B.data, A.nlab])), "in-in", 1) == [5]


def test_wide_data():
    A = data(12, 40)
    W, R = featself(A, "maha-s", 4)
    assert R[-1, 1] == pytest.approx(plain(A * W, "maha-s"))
    with pytest.warns(PRWarning, match="more features than the 9") as caught:
        assert np.isfinite(featselb(A, "maha-s", 3).r).all()
    assert len(caught) == 1


def test_cross_validated_criterion_does_not_depend_on_n_jobs():
    joblib = pytest.importorskip("joblib")
    A = data(p=4)
    R = featself(A, ldc, 2, 4, seed=1).r
    with joblib.parallel_config(backend="threading"):
        np.testing.assert_array_equal(featself(A, ldc, 2, 4, seed=1, n_jobs=2).r, R)
    assert feateval(A, ldc, 60) == pytest.approx(1 - prcrossval(A, ldc))


def test_sparse_keeps_the_features_with_weight():
    A, U = data(), scalem("variance") * loglc(l1=5)
    used = np.flatnonzero((A * U).stages[-1].coef.any(axis=0))
    assert 0 < len(used) < 7 and sorted(+featselm(A, U, "sparse")) == used.tolist()


def test_featsel():
    A = data(p=4, featlab=list("abcd"))
    W, V = featsel(4, [3, 1])
    forms = {"db": W, "ac": V, "c": featsel(2), "abc": featsel([-1], True)}
    for kept, U in (forms | {"ad": featsel([True, False, False, True])}).items():
        assert "".join((A * U).featlab) == kept


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda A: featself(A, "NN", 8), ValueError, "7 features, k must be"),
        (lambda A: featsellr(A, "NN", 2, 1, 1), ValueError, "must differ"),
        (lambda A: featseli(A, "maha-s", 2, 5), ValueError, "no use for a number of folds"),
        (lambda A: featself(A, "NN", 2, A[:, :3]), ValueError, "expects 7 features"),
        (lambda A: featself(A, "NN", 2, +A), ValueError, "labels of the training set"),
        (lambda A: featself(A, ldc(A)), TypeError, "already trained"),
        (lambda A: featself(+A), ValueError, "labelled"),
        (lambda A: featselm(A, "NN", "b&b"), ValueError, "needs k"),
        (lambda A: featselm(A, "NN", "sparse"), ValueError, "loglc"),
        (lambda A: A * featsel([7]), IndexError, "count from 0"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call(data())


def test_sparse_refuses_weights_that_are_not_those_of_the_features():
    with pytest.raises(ValueError, match="a weight for each feature"):
        featselm(gendatcbf([5, 5, 5], seed=0), ldbc(), "sparse")


def test_sparse_does_not_depend_on_the_reference_class():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(900, 3))
    y = (X @ [[0, 1.5, -1.5], [0, 2, 2], [0, 0, 0]] + rng.gumbel(size=(900, 3))).argmax(axis=1)
    for shift in range(3):
        assert (+featselm(prdataset(X, (y + shift) % 3), logmlc(), "sparse")).tolist() == [0, 1, 2]


def test_a_tuning_set_has_its_weights_obeyed_or_refused():
    A = prdataset([[0], [1], [8], [9]], [0, 0, 1, 1])
    assert feateval(A, "NN", prdataset(+A, [0, 1, 1, 1], weights=[1, 0, 1, 1])) == 1
    with pytest.raises(ValueError, match="cannot use object weights"):
        feateval(A, "NN", prdataset(A, weights=[1, 2, 1, 1]))


def test_a_tuning_set_that_numbers_its_classes_differently_gives_a_warning():
    A = prdataset(np.arange(20), np.repeat([0, 1], 10))
    with pytest.warns(PRWarning, match="tuning set has the labels 2"):
        feateval(A, "NN", prdataset(+A, A.labels + 1))
