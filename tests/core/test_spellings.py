"""However an experiment on labels of pure noise is spelled, it errs about half or is refused."""

import numpy as np
import pytest

from prtoolbox import *

pytestmark = pytest.mark.filterwarnings("ignore::prtoolbox.PRWarning")

NEAREST = knndc([], 1)


def noise(rng, m=160, k=12):
    return prdataset(rng.normal(size=(m, k)), rng.permutation(m) % 2)


def jitter(A, rng):
    return 0.01 * rng.normal(size=A.shape)


def grouped(rng):
    A = noise(rng)
    groups = np.arange(2 * len(A)) // 2
    return prdataset(+A[groups] + jitter(A[groups], rng), A.labels[groups], groups=groups)


def plain(A):
    """The same numbers and labels, and nothing else."""
    return prdataset(+A + 0.0, A.labels, featlab=A.featlab)


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


SOURCES = [
    noise,
    grouped,
    lambda rng: gendat(noise(rng, 300), seed=rng)[0],
    lambda rng: vstack([A := noise(rng), A + jitter(A, rng)]),
    lambda rng: vstack([A := noise(rng), gendatp(A, [80, 80], 0.01, seed=rng)]),
    lambda rng: vstack([gendatk(A := noise(rng), [80, 80], 2, seed=rng), A]),
    lambda rng: gendatp(noise(rng), [200, 200], 0.01, seed=rng),
]

OF_FEATURES = [
    lambda A, rng: A[rng.permutation(len(A))],
    lambda A, rng: hstack([plain(A * 2), A]),
    lambda A, rng: plain(A / 2) + A,
    lambda A, rng: np.maximum(plain(A / 2), A),
    lambda A, rng: A * scalem(A, "variance"),
    lambda A, rng: vstack([A[1::2], A[::2]]),
    lambda A, rng: setdata(A, +A * 3),
    lambda A, rng: setlablist(A, ["yes", "no"]),
]

OF_DISSIMILARITIES = [
    lambda D, rng: D[rng.permutation(len(D))],
    lambda D, rng: D[:, rng.permutation(D.shape[1])],
    lambda D, rng: D[:, :: D.shape[1] // 50 + 1],
    lambda D, rng: 1 - np.exp(-D / 5),
    lambda D, rng: hstack([D, D**2]),
    lambda D, rng: D.T.T,
    lambda D, rng: plain(D) + D,
]

COMPARISONS = [
    lambda A: A * proxm(A),
    lambda A: distm(A).T,
    lambda A: (distm(A).T + distm(A)) / 2,
    lambda A: A * proxm(plain(A[:40])),
    lambda A: -(A * normm(2)) * (A * normm(2)).T + 1,
]

CLASSIFIERS = [
    lambda A: knnc([], 1),
    lambda A: proxm(A) * NEAREST,
    lambda A: proxm(A[::2]) * sigm * NEAREST,
    lambda A: proxm(plain(A[::2]), "h") * -1 * NEAREST,
    lambda A: proxm(A) * scalem(A * proxm(A), "domain") * NEAREST,
    lambda A: proxm(A) * minc * nmc,
    lambda A: proxm(gendatp(A, [100, 100], 0.01, seed=0)) * NEAREST,
    lambda A: knnc(A, 1) * nmc,
    lambda A: stacked([pcam(B, 5) for B in selclass(A)]) * udc,
    lambda A: stacked([knnc(A, 1), parzenc(A, 0.1)]) * fisherc,
    lambda A: proxm(A) * protselfd(A * proxm(A), "loo", 30) * NEAREST,
]

WRAPPERS = [
    lambda U: U,
    lambda U: scalem("mean") * U,
    lambda U: setname(U, "mine") * classc,
    lambda U: stacked([U, U]) * meanc,
    lambda U: baggingc([], U, 3),
    lambda U: mclassc([], U),
]

EXPERIMENTS = [
    lambda A, U: prcrossval(A, U, 4),
    lambda A, U: cleval(A, U, [0.5], 3).error[0],
    lambda A, U: clevalf(A, U, [min(A.shape[1], 40)], 0.5, 3).error[0],
]


def changed(A, changes, rng):
    for _ in range(rng.integers(3)):
        A = pick(rng, changes)(A, rng)
    return A


@pytest.mark.parametrize("seed", range(120))
def test_a_random_spelling_does_not_leak(seed):
    rng = np.random.default_rng(seed)
    randreset(seed)
    A = changed(pick(rng, SOURCES)(rng), OF_FEATURES, rng)
    if seed % 2:
        A, U = changed(pick(rng, COMPARISONS)(A), OF_DISSIMILARITIES, rng), NEAREST
    else:
        U = pick(rng, CLASSIFIERS)(A)
    U = pick(rng, WRAPPERS)(pick(rng, WRAPPERS)(U))
    try:
        error = pick(rng, EXPERIMENTS)(A, U)
    except ValueError as refusal:
        assert "objects that are to be tested" in str(refusal) and not seed % 2
    else:
        assert error > 0.35


def test_unsupervised_stages_may_have_seen_the_test_objects():
    A = gendatb(seed=0)
    D = A * proxm(A)
    assert prcrossval(A, scalem(A, "variance") * knnc([], 1), 5) < 0.2
    assert prcrossval(A, scalem(A[::3]) * proxm(seldat(A, 0)) * ldc, 5) < 0.3
    assert prcrossval(A, kernelm(A, "r", 5, 10) * ldc, 5) < 0.2
    assert prcrossval(D, scalem(D, "domain") * NEAREST, 5) < 0.2


def test_a_stage_may_have_learned_the_labels_of_other_objects():
    A, B = gendat(gendatb(seed=0), 0.5, 0)
    assert prcrossval(B, fisherm(A) * nmc, 5) < 0.3
    assert cleval(A, fisherm(A) * nmc, [20], 1, B).error[0] < 0.3
    with pytest.raises(ValueError, match="fisherm was trained on the labels"):
        cleval(A, fisherm(B) * nmc, [20], 1, B)
    with pytest.raises(ValueError, match="fisherm was trained on the labels"):
        prcrossval(A, fisherm(A) * knnc([], 1))  # Leave-one-out, which does not retrain.


def test_a_tuning_set_may_not_hold_test_objects():
    A = gendats(k=4, seed=0)
    with pytest.raises(ValueError, match="labelled set among its parameters"):
        prcrossval(A, featself([], "NN", 2, A) * nmc, 5)


@pytest.mark.parametrize(
    "matrix",
    [
        lambda M, y, p: prdataset(M[p], y[p], featlab=y),
        lambda M, y, p: prdataset(M[:, p[:60]], y, featlab=y[p[:60]]),
        lambda M, y, p: 1 - prdataset(np.exp(-M[p] / 5), y[p], featlab=y),
        lambda M, y, p: prdataset(1 + M[p[:120]], y[p[:120]], featlab=y),
    ],
)
def test_columns_are_recognised_in_a_matrix_from_outside(matrix):
    rng = np.random.default_rng(0)
    A = noise(rng)
    D = matrix(np.sqrt(+distm(A)), A.labels, rng.permutation(len(A)))
    T, S = gendat(D, 0.5, 0)
    assert prcrossval(D, NEAREST, 5, seed=0) > 0.35 and S * (T * NEAREST) * testc > 0.35


def test_new_groups_do_not_part_the_copies_of_an_object():
    B = gendat(noise(np.random.default_rng(0), 400), seed=0)[0]
    assert prcrossval(prdataset(B, groups=np.arange(400) % 200), knnc([], 1), 5, seed=0) > 0.35


@pytest.mark.filterwarnings("error::prtoolbox.PRWarning")
def test_equal_rows_are_pointed_out_unless_the_data_is_discrete():
    rng = np.random.default_rng(0)
    copies = plain(noise(rng)[rng.integers(160, size=200)])
    with pytest.warns(PRWarning, match="rows equal an earlier one"):
        prcrossval(copies, nmc, 5)
    groups = np.unique(+copies, axis=0, return_inverse=True)[1]
    assert prcrossval(prdataset(copies, groups=groups), knnc([], 1), 5, seed=0) > 0.35
    assert gendat(prdataset(rng.integers(3, size=(200, 4)), np.arange(200) % 2), 0.5)[0].shape[0]


@pytest.mark.filterwarnings("error::prtoolbox.PRWarning")
def test_a_curve_over_ranked_prototypes_protects_only_those_in_use():
    A = gendatb(seed=0)
    D = A * proxm(A)
    ranked = D * protselfd(D, "loo", 100)
    curves = [clevalf(ranked[:, :k], NEAREST, [2, 6], 0.5, 4, seed=0) for k in (6, 60, 100)]
    np.testing.assert_array_equal([E.error for E in curves], [curves[0].error] * 3)
    assert clevalf(ranked, NEAREST, [2, 6], 0.5, 2, [], len).error.tolist() == [50, 50]
    with pytest.warns(PRWarning, match="test set smaller"):
        assert clevalf(ranked, NEAREST, [70], 0.5, 1, [], len).error[0] <= 30


def test_prototypes_from_the_groups_of_the_test_objects_are_dropped():
    rng = np.random.default_rng(0)
    G, unrelated = grouped(rng), grouped(rng)
    assert prcrossval(G[::2] * proxm(G[1::2]), NEAREST, 5, seed=0) > 0.35
    assert prcrossval(G[::2], scalem * proxm(G[1::2]) * NEAREST, 5, seed=0) > 0.35
    assert gendat(G * proxm(unrelated), 0.5)[0].shape[1] == len(unrelated)


def test_related_rows_stay_together_in_a_frame_and_a_mat_file(tmp_path):
    A = vstack([A := noise(np.random.default_rng(0)), A + 0.01])
    prsave(tmp_path / "A.mat", A)
    for B in (prdataset(todataframe(A), "label"), prload(tmp_path / "A.mat")):
        assert prcrossval(B, knnc([], 1), 5, seed=0) > 0.35


def test_a_stage_may_not_have_learned_from_one_class_of_the_test_objects():
    A = noise(np.random.default_rng(0), 60, 200)
    with pytest.raises(ValueError, match="only some classes"):
        prcrossval(A, pcam(seldat(A, 0), 25) * udc, 5)


def test_frames_are_not_compared_with_the_mean_of_their_own_signal():
    A = noise(np.random.default_rng(0), 100)
    frames = hstack([A + jitter(A, np.random.default_rng(i)) for i in range(3)]) * framem(12, 12)
    D = frames * proxm(frames * poolm)
    assert prcrossval(D, NEAREST, 4, seed=0) > 0.35 and nne(D) > 0.35
