import numpy as np
import pandas as pd
import pytest

from prtoolbox import *
from tests.support import REFERENCE, Recording, assert_close

nan = np.nan
RECORDED = Recording(REFERENCE / "prtools-rest" / "misval.npz")
STATISTICS = ["mean", "median", "majority"]


def gappy(seed=0, m=40):
    """Small whole numbers, with gaps in the first two of four features."""
    rng = np.random.default_rng(seed)
    labels = np.arange(m) % 2
    X = rng.integers(0, 6, (m, 4)) + 3.0 * labels[:, None]
    X[:, :2][rng.random((m, 2)) < 0.2] = nan
    return prdataset(X, labels, featlab=list("abcd"))


def stage(A, *args):
    """The stage that a chain trains."""
    return (A * (misval(*args) * nmc)).stages[0]


@pytest.mark.parametrize(
    ("key", "args"),
    [
        ("misval__out", ()),
        ("misval_f_remove__out", ("f-remove",)),
        *((f"misval_{name}__out", (name,)) for name in STATISTICS),
        ("misval_value__out", (-7,)),
        ("misval_some__out", ("remove", [1, 2])),
        ("misval_c_mean__out_FIXED", ("c-mean",)),
        ("misval_c_median__out_FIXED", ("c-median",)),
    ],
)
def test_recordings(key, args):
    M = prdataset(RECORDED["X_missing"], RECORDED["y_train"])
    np.testing.assert_allclose(+misval(M, *args), RECORDED[key], rtol=1e-12)


def test_class_forms_read_their_own_class():
    A = prdataset([10, 1, nan, nan, 3, 30, nan], ["b", "a", "b", "a", "a", "b", ""])
    for val, overall in (("c-mean", 11), ("c-median", 6.5), ("c-majority", 6.5)):
        assert (+misval(A, val)).ravel().tolist() == [10, 1, 20, 2, 3, 30, overall]
    with pytest.raises(ValueError, match="in class 'a'"):
        misval(A[[0, 3]], "c-mean")
    with pytest.raises(ValueError, match="labels of test objects"):
        A * (misval("c-mean") * nmc)


@pytest.mark.parametrize("val", [*STATISTICS, "c-mean", "c-median", "c-majority"])
@pytest.mark.parametrize("seed", range(5))
def test_weights_count_as_copies(val, seed):
    A, counts = gappy(seed), np.random.default_rng(seed).integers(0, 4, 40)
    rows = np.repeat(np.arange(40), counts)
    for unit in (1, 0.1):
        weighted = misval(prdataset(A, weights=unit * counts), val)
        assert_close(weighted[rows], misval(A[rows], val), 1e-12)


@pytest.mark.parametrize(("val", "statistic"), [("mean", np.nanmean), ("median", np.nanmedian)])
def test_a_chain_fills_with_the_training_values(val, statistic):
    A, blank = gappy(), np.full((2, 4), nan)
    assert_close(blank * stage(A, val), [statistic(+A, axis=0)] * 2, 1e-12)
    B = gappy(1)
    filled = prdataset(np.where(np.isnan(+B), statistic(+A, axis=0), +B))
    assert_close(B * (A * (misval(val) * ldc)), filled * ldc(misval(A, val)), 1e-10)


@pytest.mark.parametrize("U", [ldc, scalem("variance") * knnc(3), fisherc], ids=str)
def test_remove_in_a_chain_trains_on_complete_objects_and_answers_for_all(U):
    A, B = gappy(), gappy(1)
    filled = np.where(np.isnan(+B), np.nanmean(+A, axis=0), +B)
    R = B * (A * (misval * U))
    assert_close(R, filled * (misval(A) * U), 1e-10)
    assert R.weights is None and R.labels.tolist() == B.labels.tolist()


def test_f_remove_in_a_chain_keeps_the_training_features():
    A = gappy()
    R = prdataset([[1, 2, nan, 4]], featlab=list("abcd")) * stage(A, "f-remove")
    assert R.featlab.tolist() == ["c", "d"]
    assert_close(R, [[A.data[:, 2].mean(), 4]], 1e-12)


def test_a_feature_without_values():
    A = prdataset([[1, nan], [2, nan], [5, nan], [6, nan]], [0, 0, 1, 1], featlab=["x", "y"])
    with pytest.raises(ValueError, match="no value to fill the feature 'y'"):
        A * misval("mean")
    with pytest.warns(PRWarning, match="drops the feature 'y'"):
        assert (np.array([[nan, 7]]) * stage(A, "mean")).tolist() == [[3.5]]
    with pytest.raises(ValueError, match="Every object"):
        misval(A)


@pytest.mark.parametrize("val", ["remove", "f-remove", *STATISTICS, "linear", 0])
def test_chains_cross_validate_keep_names_and_are_stored(tmp_path, val):
    A, B = gappy(m=100), gappy(1)
    assert prcrossval(A, misval(val) * ldc, 5, seed=0) < 0.3
    W = A * (misval(val) * ldc)
    prsave(tmp_path / "W.prt", W)
    np.testing.assert_array_equal(B[:, ::-1] * prload(tmp_path / "W.prt"), B * W)
    assert set(misval(A, val).featlab) == set("cd" if val == "f-remove" else "abcd")
    assert np.isnan(A.data).any()


def test_a_gap_in_a_category_gets_one_level():
    A = prdataset(pd.DataFrame({"soil": ["clay", "clay", "loam", "peat", "sand", None]}))
    assert_close(misval(A, "mean")[-1], [[0.4, 0.2, 0.2, 0.2]], 1e-12)
    for val in ("median", "majority"):
        assert misval(A, val).data[-1].tolist() == [1, 0, 0, 0]
        assert misval(A[2:], val).data[-1].tolist() == [0, 1 / 3, 1 / 3, 1 / 3]


def test_linear_fills_each_channel_along_time():
    x = [[nan, 2, nan, nan, 8, nan, 1, nan]]
    assert misval(np.array(x), "linear").tolist() == [[2, 2, 4, 6, 8, 4.5, 1, 1]]
    B = misval(prdataset(x, featsize=(2, 4), rate=10), "linear")
    assert (B.data.tolist(), B.featsize, B.rate) == ([[2, 2, 2, 2, 8, 4.5, 1, 1]], (2, 4), 10)
    np.testing.assert_equal(misval(np.array(x), "linear", [2])[0, :4], [nan, 2, 4, nan])
    with pytest.raises(ValueError, match="without any value at row 1"):
        misval(prdataset([[1, 2, 3, 4], [1, 2, nan, nan]], featsize=(2, 2)), "linear")


def test_numbers_and_bad_arguments():
    X = np.array([[nan, nan]], np.float32)
    np.testing.assert_equal(misval(X, 3, [1]), [[nan, 3]])
    np.testing.assert_equal(misval(X, nan), X)
    assert misval(X, 3).dtype == np.float32
    with pytest.raises(ValueError, match="'meen'; choose from 'remove'"):
        misval(X, "meen")
    with pytest.raises(ValueError, match="finite"):
        misval(X, np.inf)
