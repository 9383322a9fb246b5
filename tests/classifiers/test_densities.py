"""Densities against closed forms, and the estimates that have no recording."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

from prtoolbox import *
from tests.support import assert_close

pytestmark = pytest.mark.filterwarnings("ignore::prtoolbox.PRWarning")


@pytest.mark.parametrize("U", [ldc, qdc, udc, ldc(0.3, 0.1), qdc(0.2), qdc(0, 0.1, 2)], ids=repr)
@pytest.mark.parametrize("k", [3, 12, 40])
def test_outputs_are_the_normal_densities_that_the_mapping_shows(U, k):
    A, B = gendatd([8, 11], k, seed=0), gendatd([5, 5], k, seed=1)
    W = A * U
    parts = zip((+W).prior, (+W).mean, (+W).cov, strict=True)
    logs = [np.log(p) + multivariate_normal(mean, G).logpdf(+B) for p, mean, G in parts]
    assert_close((B * W).logdata, np.transpose(logs))


@pytest.mark.parametrize("k", [3, 40])
def test_regularisation_follows_its_formula(k):
    A = gendatd([8, 11], k, seed=0)
    G = np.cov(next(A.by_class()).T)
    expected = 0.7 * G + 0.2 * np.diag(G.diagonal()) + 0.1 * G.diagonal().mean() * np.eye(k)
    assert_close((+qdc(A, 0.2, 0.1)).cov[0], expected)


def test_sums_over_many_blocks_of_a_memory_map(tmp_path):
    rng, y = np.random.default_rng(0), np.arange(9000) % 60
    X = np.memmap(tmp_path / "X", float, "w+", shape=(9000, 20))
    X[:] = rng.normal(size=X.shape) + 1e8 + y[:, None]
    A = prdataset(X, y)
    U, G = meancov(A, nargout=2)
    expected = np.array([np.cov(X[y == j].T - 1e8) for j in range(60)])
    assert_close(U - 1e8, [(X[y == j] - 1e8).mean(axis=0) for j in range(60)])
    assert_close(G, expected, 1e-12)
    assert_close((+ldc(A)).cov[0], expected.mean(axis=0), 1e-12)
    assert_close(pcam(A).eigenvalues, np.linalg.eigvalsh(np.cov(X.T - 1e8, ddof=0))[::-1], 1e-12)


@pytest.mark.parametrize("U", [gaussm, gaussm(3, seed=0), parzenm, parzenm([0.5, 2])], ids=repr)
@pytest.mark.parametrize("n", [4, 100])
def test_densities_integrate_to_one_and_samples_follow_them(U, n):
    W = prdataset(gendatb([n, n], seed=0), prior=[0.2, 0.8]) * U
    grid = np.stack(np.meshgrid(*[np.arange(-30, 30, 0.15)] * 2), -1).reshape(-1, 2)
    mass = (grid * W).data[:, 0] * 0.15**2
    assert mass.sum() == pytest.approx(1, abs=0.01)
    S = W.sample(20000, seed=0)
    np.testing.assert_allclose(S.mean(axis=0), mass @ grid, atol=0.15)
    assert_close(np.cov(S.T), np.cov(grid.T, aweights=mass), 0.05)


def test_a_mixture_recovers_overlapping_components():
    A = gendatgauss([3000, 7000], [[0, 0], [3, 0]], [np.eye(2), [[1, 0.5], [0.5, 2]]], seed=0)
    fit = +gaussm(+A, 2, seed=0)
    order = np.argsort(fit.prior)
    np.testing.assert_allclose(fit.prior[order], [0.3, 0.7], atol=0.03)
    np.testing.assert_allclose(fit.mean[order], [[0, 0], [3, 0]], atol=0.12)
    np.testing.assert_allclose(fit.cov[order[1]], [[1, 0.5], [0.5, 2]], atol=0.12)


@pytest.mark.parametrize("h", [1e-4, 0.05, 1, 1e3])
def test_parzen_densities_are_exact_at_any_width(h):
    X, T = +gendatb(seed=0), np.r_[+gendatb(seed=1), +gendatb(seed=0) + h, [[1e5, 0]]]
    expected = logsumexp(-cdist(T, X, "sqeuclidean") / (2 * h * h), axis=1)
    expected -= np.log(len(X) * 2 * np.pi * h * h)
    np.testing.assert_allclose((T * parzenm(X, h)).logdata[:, 0], expected, rtol=1e-8)


@pytest.mark.parametrize("k", [1, 2, 30])
def test_parzenml_is_a_maximum(k):
    X = np.random.default_rng(k).standard_t(3, size=(150, k)).round(2)
    D = cdist(X, X, "sqeuclidean")
    D[D == 0] = np.inf
    widths = parzenml(X) * np.array([1, 0.99, 1.01, 0.5, 2])
    scores = [(logsumexp(-D / (2 * h * h), axis=1) - k * np.log(h)).sum() for h in widths]
    assert np.argmax(scores) == 0


def test_widths_by_class_and_by_feature():
    A = gendats([5, 5], 3)
    assert parzendc(A, [1, 2]).h.tolist() == [[1, 1, 1], [2, 2, 2]]
    assert parzendc(A, [1, 2, 3]).h.tolist() == [[1, 2, 3], [1, 2, 3]]


def test_nan_chooses_a_parameter():
    A, B = gendats([15, 15], 26, 4, seed=0), gendats([300, 300], 26, 4, seed=1)
    W = ldc(A, 0, np.nan)
    assert 0 < W.s < 1 and B * W * testc < B * ldc(A, 0, 0) * testc - 0.05
    for U in (qdc(np.nan, np.nan), quadrc(0, np.nan), pcldc(np.nan), ldc(0, 0, np.nan)):
        assert B * (A * U) * testc < 0.25
    A, B = gendatb([80, 80], seed=0), gendatb([300, 300], seed=1)
    for U in (mogc(np.nan, seed=0), naivebc(np.nan), knnc(np.nan), parzenc(np.nan)):
        assert B * (A * U) * testc < 0.15


@pytest.mark.parametrize("kind", ["batch", "seq"])
def test_the_perceptron_separates_what_is_separable(kind):
    A = gendatd([50, 50], 2, 8, seed=0)
    assert A * perlc(A, type=kind, seed=0) * testc == 0
    assert A * perlc(A, 1, w0=fisherc(A), type=kind) * testc <= A * fisherc(A) * testc


def test_the_voted_perceptron_equals_the_plain_loop():
    A = gendats([40, 40], seed=0)
    Z = np.c_[+(A * scalem(A, "variance")), np.ones(80)]
    w, votes = np.zeros(3), np.zeros(80)
    for i in np.tile(np.random.default_rng(5).permutation(80), 3):
        sign = 1 - 2 * A.nlab[i]
        w = w + sign * Z[i] * (sign * Z[i] @ w <= 0)
        votes += Z @ w > 0
    assert_close((A * vpc(A, 3, seed=5))[:, 0], votes[:, None] / 240)


@pytest.mark.parametrize(
    ("U", "message"),
    [
        (ldc(0.7, 0.7), "sum must be at most 1"),
        (qdc(-1), "r must be"),
        (parzenc(0), "above 0"),
        (parzenc([1, 2, 3]), "h has shape"),
        (mogc([1, 2, 3]), "3 numbers of components for 2 classes"),
        (naivebc(2.5), "whole number"),
        (pcam(2.5), "whole number"),
        (pcldc(0), "not 0"),
        (perlc(w0=ldc), "w0 must be"),
    ],
)
def test_bad_parameters_are_named(U, message):
    with pytest.raises(ValueError, match=message):
        gendats() * U
