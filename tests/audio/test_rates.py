import numpy as np
import pytest

from prtoolbox import *
from prtoolbox.numerics.resampling import resample, resample_blocks
from tests.audio.conftest import noise, tones
from tests.support import assert_close


@pytest.mark.parametrize(("rate", "new"), [(44100, 8000), (8000, 11025), (48000, 16000)])
def test_resampling_keeps_the_band_and_drops_what_lies_above(rate, new):
    kept, above = (440, 0.44 * min(rate, new)), [0.56 * new] * (new < rate)
    result = resample(tones(0.5, rate, [*kept, *above]), rate, new)
    assert_close(result[100:3000], tones(0.5, new, kept)[100:3000], 1e-3)


@pytest.mark.parametrize(("rate", "new"), [(44100, 8000), (8000, 11025), (3, 1), (8000, 8001)])
@pytest.mark.parametrize("blocks", [1, 7, 300])
def test_resampling_in_blocks_is_exact(rate, new, blocks):
    x = noise(9001)
    pieces = resample_blocks(np.array_split(x, blocks), rate, new)
    assert_close(np.concatenate(list(pieces)), resample(x, rate, new), 1e-12)


@pytest.mark.parametrize("features", [bandm(log=True), mfccm], ids=str)
def test_a_trained_chain_brings_new_audio_to_its_rate(voices, write, features):
    W = voices * (spectram * features * ldc * poolc * classc)
    x, expected = (+voices[9])[0], voices[9] * W
    wide = resample(x, 8000, 44100)
    assert_close(x * W, expected)
    for new in (prdataset(wide, rate=44100), prdatafile(write("x.wav", wide, 44100))):
        assert_close(new * W, expected, 0.05)


@pytest.mark.parametrize("features", [melm, mfccm, melm * poolm("both")], ids=str)
def test_features_of_another_band_are_refused(voices, features):
    W = voices * (spectram * features) * nmc
    with pytest.raises(ValueError, match="Train the whole chain"):
        prdatafile(voices.files[0], rate=16000) * (spectram * features) * W


def test_spectra_are_matched_by_frequency():
    low, high = (prdataset(tones(1, rate), rate=rate) * spectram for rate in (8000, 16000))
    W = low * scalem
    assert_close(high.data[:, :129], low, 1e-3)
    np.testing.assert_array_equal((high * W).freqs, low.freqs)


@pytest.mark.parametrize("samples", [1411, 1412])
def test_signals_are_resampled_to_the_trained_length(samples):
    W = prdataset(noise(5, 256), rate=8000) * pcam(2)
    assert (prdataset(noise(samples), rate=44100) * W).shape == (1, 2)


def test_images_of_another_shape_are_refused():
    with pytest.raises(ValueError, match=r"size \(2, 3\).*size \(3, 2\)"):
        prdataset(noise(4, 3, 2)) * pcam(prdataset(noise(4, 2, 3)))


def test_datafiles_join_at_the_lower_rate(voices, write):
    F = vstack([prdatafile(write("x.wav", noise(99), 16000)), voices])
    assert (len(F), F.rate) == (len(voices) + 1, 8000)


def folder_rate(tmp_path, write, **classes):
    for label, rates in classes.items():
        for i, rate in enumerate(rates):
            write(f"{label.strip('_')}/{i}.wav".lstrip("/"), noise(80), rate)
    return prdatafile(tmp_path).rate


@pytest.mark.parametrize(
    "classes",
    [
        {"a": [44100] * 2, "b": [44100] * 2, "_": [8000]},
        {"a": [44100, 44100, 8000], "b": [48000] * 3},
        {"a": [44100] * 20 + [8000], "b": [44100] * 20 + [16000]},
    ],
)
def test_strays_do_not_lower_the_rate(tmp_path, write, classes):
    with pytest.warns(PRWarning, match="rate=8000"):
        assert folder_rate(tmp_path, write, **classes) == 44100


@pytest.mark.parametrize(
    "classes",
    [{"a": [44100] * 30, "b": [8000]}, {"a": [44100] * 4 + [8000], "b": [44100] * 4 + [8000]}],
)
def test_a_class_or_many_files_do_lower_the_rate(tmp_path, write, classes):
    assert folder_rate(tmp_path, write, **classes) == 8000


@pytest.mark.parametrize("rate", [1e-9, 44.1, 1e9, np.inf])
def test_absurd_rates_are_refused(write, rate):
    with pytest.raises(ValueError, match="Give a rate in Hz"):
        prdatafile(write("x.wav", noise(80), 44100), rate=rate)
