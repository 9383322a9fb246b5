import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, pdist, squareform

from prtoolbox import *
from tests.dissimilarity.plain import distances
from tests.support import assert_close, recordings


def cloud(m=40, k=4, seed=0):
    return np.random.default_rng(seed).normal(size=(m, k)) * np.linspace(2, 1, k)


def assert_close_up_to_signs(got, expected, tolerance=1e-8):
    got, expected = np.asarray(got), np.asarray(expected)
    assert_close(got * np.sign((got * expected).sum(axis=0)), expected, tolerance)


@recordings("prtools/distools_*")
def test_recordings(z):
    D, T = z.datasets()
    assert asymmetry(D) == pytest.approx(z["asymmetry__value_FIXED"].item())
    assert_close(nmf(D, nargout=2), [z["nmf__value"].item(), z["nmf__C_FIXED"].item()])
    assert_close(makemetric(D), z["makemetric__out"])
    for type in ("average", "min", "max", "lower", "upper"):
        assert_close(makesym(D, type), z[f"makesym_{type}__out"])
    for type in ("mean", "max"):
        assert_close(T * disnorm(D, type), z[f"disnorm_{type}__out"])
    for operand in (D, pe_em(D)):
        assert_close(nef(operand, nargout=2), [z["nef__value"].item(), z["nef__ratio"].item()])
    for case, alf in {"5": 5, "frac": 0.9, "3p2n": [3, 2], "posfrac": "0.95p"}.items():
        W, SIG, L, _ = pe_em(D, alf)
        assert_close_up_to_signs(T * W, z[f"pe_em_{case}__out"])
        assert_close(L, z[f"pe_em_{case}__eigenvalues"])
        np.testing.assert_array_equal(SIG, z[f"pe_em_{case}__signature"])


def test_repairs_handle_zeros_and_infinities():
    inf = np.inf
    D = np.array([[0, 0, inf, inf], [0, 0, 2, inf], [inf, 3, 0, inf], [inf, inf, inf, 0]])
    assert makemetric(D)[0].tolist() == [0, 0, 2, inf]
    S, AS = makesym(D, nargout=2)
    np.testing.assert_array_equal(S + AS, D)
    assert asymmetry(D) == pytest.approx(2 * 0.4 / 16)
    assert nmf(D, nargout=2) == (1 / 24, inf)
    assert (D * disnorm(D, "max"))[2, 1] == 1


def test_nmf_counts_every_triangle_and_ignores_rounding():
    D = np.random.default_rng(0).random((300, 300))
    D = (D + D.T) * (1 - np.eye(300))
    broken = sum(np.sum(D[:, [k]] + D[k] < D) for k in range(300))
    F, C = nmf(D, nargout=2)
    assert F == pytest.approx(broken / (300 * 300 * 299))
    assert nmf(D + C) == 0 < nmf(D + 0.99 * C)
    line = cloud(k=1) * 1e6
    assert nmf(line * proxm(line)) == 0


@pytest.mark.parametrize("p", [None, 0, 5])
def test_the_embedding_reproduces_the_dissimilarities(p):
    D = squareform(pdist(cloud(), "cityblock"))
    W = pe_em(D, [], p)
    positive, negative = np.split(D * W, [W.signature[0]], axis=1)
    assert_close(distm(positive) - distm(negative), D**2)
    assert np.abs(positive.mean(axis=0) if p is None else positive[p]).max() < 1e-6


def test_a_few_dimensions_of_a_large_matrix_are_the_leading_ones():
    D = squareform(pdist(cloud(300), "cityblock") ** 1.5)
    full = pe_em(D)
    assert_close_up_to_signs(D * mds_cs(D, 6), D * full[:, :6])
    leading = np.sort(np.argsort(-np.abs(full.eigenvalues))[:6])
    assert_close_up_to_signs(D * pe_em(D, 6), D * full[:, leading])


def test_classical_scaling_is_pca_and_knows_the_rank():
    X, T = cloud(), cloud(5, seed=1)
    assert_close_up_to_signs(cdist(T, X) * mds_cs(cdist(X, X)), T * pcam(X, 2))
    assert pe_em(cdist(X, X).astype(np.float32)).signature.tolist() == [4, 0]
    with pytest.warns(PRWarning, match="only 4"):
        assert mds_cs(cdist(X, X), 6).size_out == 4


@pytest.mark.parametrize("U", [pe_em(2), mds(1)])
def test_embeddings_follow_shuffled_columns(U):
    D = distances()
    assert_close(D * (D[:, np.random.default_rng(0).permutation(30)] * U), D * (D * U))


@pytest.mark.parametrize("q", [-2, -1, 0, 2])
def test_mds_reaches_a_minimum_of_the_stress(q):
    X, T = cloud(25), cloud(3, seed=1)
    given = pdist(X)

    def stress(Y):
        return np.sum(given**q * (given - pdist(Y.reshape(-1, 2))) ** 2) / np.sum(given ** (q + 2))

    W, J, STRESS = mds(squareform(given), 2, {"q": q, "maxiter": 500}, etol=1e-10)
    Y = squareform(given) * W
    assert STRESS[-1] == pytest.approx(stress(Y)) and (np.diff(STRESS) <= 0).all() and not len(J)
    assert STRESS[-1] == pytest.approx(minimize(stress, Y.ravel()).fun, rel=1e-5)
    for row, y in zip(cdist(T, X), cdist(T, X) * W, strict=True):
        best = minimize(lambda y, t: np.sum(t**q * (t - cdist([y], Y)) ** 2), y, args=(row,))
        np.testing.assert_allclose(y, best.x, atol=2e-3)


def test_mds_sets_duplicates_aside_and_takes_a_start():
    X = cloud(20, 2)[[*range(20), 3, 3]]
    D = cdist(X, X) * 1e-5
    W = mds(D, X * 1e-5 + cloud(22, 2, seed=1) * 1e-6, q=-1)
    assert W.j.tolist() == [20, 21]
    assert_close(squareform(pdist(D * W)), D, 1e-4)


def test_bad_requests_name_their_cause():
    D = distances()
    for call, words in [
        (lambda: pe_em(D, "many"), "cannot read alf"),
        (lambda: pe_em(D, 2.5), "cannot read alf"),
        (lambda: pe_em(D * 0), "coincide"),
        (lambda: mds(D * 0), "coincide"),
        (lambda: mds(D, 2, {"speed": 1}), "speed"),
        (lambda: mds(D - 1), "negative"),
        (lambda: makemetric(D - 1), "negative"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


@pytest.mark.parametrize("method", [pe_em, nef, mds, mds_cs, parzenddc])
@pytest.mark.parametrize("gain", [1e-200, 1e200])
def test_dissimilarities_that_cannot_be_squared_are_refused(method, gain):
    with pytest.raises(ValueError, match="rescale"):
        method(gain * distances())


@pytest.mark.parametrize("m", [1, 2, 50, 420])
def test_makemetric_gives_the_shortest_paths_of_a_sparse_graph(m):
    rng = np.random.default_rng(m)
    D = np.where(rng.random((m, m)) < 2 / m, rng.random((m, m)), np.inf)
    np.testing.assert_allclose(makemetric(D), shortest_path(D, directed=False))


def test_embeddings_count_the_callers_rows_when_some_have_weight_0():
    X = np.random.default_rng(0).normal(size=(20, 3))
    X[9] = X[4]
    kept = np.arange(20) % 5 > 0
    A, B = prdataset(X, weights=kept), prdataset(X[kept])
    D, C = A * proxm(X), B * proxm(B)
    T = X * proxm(B)
    assert_close(D * pe_em(D, 2, 7), T * pe_em(C, 2, 5))
    assert_close(D * mds_cs(D), T * mds_cs(C))
    W = mds(D, X[:, :2])
    assert_close(D * W, T * mds(C, X[kept, :2]))
    assert W.duplicates.tolist() == [9]
    with pytest.raises(ValueError, match="weight 0"):
        pe_em(D, 2, 5)
