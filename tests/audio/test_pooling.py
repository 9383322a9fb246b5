import numpy as np
import pytest

from prtoolbox import *
from tests.audio.conftest import noise
from tests.support import assert_close

PLAIN = spectram(0.5, 0.25) * mapm(np.sqrt) * bandm


def test_poolc_averages_logarithms_that_would_underflow():
    A = prdataset(noise(3, 8), ["b", "a", "b"], groups=[5, 5, 6], weights=[1, 2, 3])
    frames = A * framem(2)
    logs = -1e4 * np.arange(24.0).reshape(12, 2)
    order = np.r_[0:12:4, 1:12:4, 2:12:4, 3:12:4]
    R = frames.with_log(logs)[order] * poolc
    assert_close(R.logdata, logs.reshape(3, 4, 2).mean(axis=1))
    for name in ("keys", "ident", "labels", "groups", "weights"):
        np.testing.assert_array_equal(getattr(R, name), getattr(A, name))
    assert R.sources is None and R.spans is None


def test_a_zero_is_no_veto():
    votes = prdataset([[1, 0, 0], [0, 1, 0], [0, 1, 0]], featlab=list("abc"), groups=[1, 1, 1])
    assert (votes * poolc * labeld).tolist() == ["b"]
    assert (votes * poolc).data[0, 2] == 0


def test_what_cannot_be_pooled_is_refused():
    with pytest.raises(ValueError, match="labels 'a', 'b'"):
        prdataset([[1], [2]], ["a", "b"], groups=[1, 1]) * poolc
    with pytest.raises(ValueError, match="poolm"):
        prdataset([[-1]]) * poolc


def test_poolm_gives_each_recording_its_statistics(voices):
    frames = voices[:3] * (spectram * mfccm)
    each = [frames.data[frames.ident == i] for i in range(3)]
    assert_close(frames * poolm("both"), [np.r_[X.mean(axis=0), X.std(axis=0)] for X in each])
    assert (frames * poolm).groups is None


def test_cross_validation_decides_for_each_recording(voices):
    U = loglc(l2=1e-4) * poolc
    error, _, decided = prcrossval(voices, PLAIN * U, 4, seed=0, nargout=3)
    assert error == pytest.approx(np.mean(decided != voices.nlab)) and error < 0.4
    frames = voices * PLAIN
    error, _, decided = prcrossval(frames, U, 4, seed=0, nargout=3)
    assert error == pytest.approx(np.mean(decided != frames.nlab)) and error < 0.4
    assert all(np.ptp(decided[frames.ident == i]) == 0 for i in range(len(voices)))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("framed_first", [False, True])
def test_a_lone_recording_is_split_in_time(monologues, seed, framed_first):
    if framed_first:
        A, B = gendat(monologues * PLAIN, 0.6, seed)
    else:
        A, B = (part * PLAIN for part in gendat(monologues, 0.6, seed))
    for j in (0, 1):
        train, test = A.spans[A.nlab == j], B.spans[B.nlab == j]
        assert train.max() <= test.min() or test.max() <= train.min()
        assert np.ptp(train) == pytest.approx(0.6 * 160000, abs=4000)
        assert np.ptp(test) == pytest.approx(0.4 * 160000, abs=6000)


def test_the_parts_of_a_lone_recording_make_up_the_whole(monologues):
    parts = sorted((part[0] for part in gendat(monologues, 0.3)), key=lambda F: F.spans[0, 0])
    np.testing.assert_array_equal(np.hstack([+part for part in parts]), +monologues[0])


def test_overlapping_windows_do_not_flatter_the_error(tmp_path, write):
    for name, samples in zip("ab", noise(2, 80000), strict=True):
        write(f"{name}/only.wav", samples)
    F, W = prdatafile(tmp_path), spectram(0.25, 0.025) * bandm(100)
    frames = F * W
    assert prcrossval(prdataset(+frames, frames.labels), knnc(1), 5) < 0.05
    assert prcrossval(frames, knnc(1), 5) > 0.3
    assert prcrossval(F, W * knnc(1), 5) > 0.3


def test_the_plain_recipe_works_with_one_recording_a_speaker(monologues):
    U = PLAIN * loglc(l2="auto")
    assert prcrossval(monologues, U, 3) < 0.15
    assert prcrossval(monologues, U * poolc, 3) == 0


@pytest.mark.parametrize("pool", [poolc, poolm("both")], ids=["poolc", "poolm"])
def test_a_weight_counts_as_copies_within_a_pool(pool):
    rng = np.random.default_rng(0)
    A, weights = prdataset(rng.random((9, 2)), groups=np.arange(9) // 3), np.arange(9) % 4
    copies = A[np.repeat(np.arange(9), weights)]
    np.testing.assert_allclose(+(prdataset(A, weights=weights) * pool), +(copies * pool))
