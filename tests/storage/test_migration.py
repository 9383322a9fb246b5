"""What format version 1 described by loose fields opens as typed columns and spans in samples."""

from pathlib import Path

import numpy as np
import pytest
import soundfile

from prtoolbox import gendat, mfccm, prdataset, prload, proxm, prsave
from prtoolbox.data import Features, Image, Prototypes, Signals, Spectrum
from prtoolbox.mappings.signals import EnergySpectrum, SpectralFeatures
from tests.support import assert_close

SAVED = prload(Path(__file__).with_name("columns_and_stretches_v1.prt"))
"""From release 0.1.0: datasets, `pcam(A, 1)` of each with its output, and a split datafile."""

CLASSES = {
    "features": Features,
    "signals": Signals,
    "image": Image,
    "prototypes": Prototypes,
    "magnitudes": Spectrum,
    "energies": EnergySpectrum,
    "cepstra": SpectralFeatures,
    "blocks": Prototypes,
}


@pytest.mark.parametrize("name", CLASSES)
def test_columns_get_their_class_and_mappings_their_outputs(name):
    A, W = SAVED["sets"][name], SAVED["mappings"][name]
    assert type(A.columns) is CLASSES[name] and isinstance(A.columns, type(W.inputs))
    assert_close(A * W, SAVED["outputs"][name])
    assert not W.learned_from(A).any()  # Version 1 did not record it.


def test_nothing_is_lost():
    sets = SAVED["sets"]
    A, spectra = sets["features"], sets["magnitudes"]
    assert (A.name, A.featlab.tolist(), A.prior.tolist()) == ("n", ["u", "v"], [0.25, 0.75])
    assert (A.groups.tolist(), A.weights.tolist()) == ([0, 1, 2, 3, 4, 4], [0, 1, 2, 3, 4, 5])
    assert (sets["image"].featsize, sets["image"].rate) == ((2, 8), 5)
    assert spectra.freqs.tolist() == [0, 1000, 2000, 3000, 4000] and spectra.span_rate == 8000
    assert sets["energies"].columns.dof.sum() == 16
    assert sets["blocks"].columns.blocks == [slice(0, 2), slice(2, 5)]


def test_mappings_still_match_their_columns():
    sets, mappings, outputs = SAVED["sets"], SAVED["mappings"], SAVED["outputs"]
    for name in ("prototypes", "magnitudes", "energies"):
        assert_close(sets[name][:, ::-1] * mappings[name], outputs[name])
    with pytest.raises(ValueError, match="up to 4000, but these reach 8000"):
        prdataset(sets["signals"], rate=16000) * mfccm(3) * mappings["cepstra"]


def test_stretches_open_without_their_files_and_give_the_same_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, step in (("up", 1), ("down", -1)):
        Path("sounds", name).mkdir(parents=True)
        soundfile.write(f"sounds/{name}/0.wav", np.arange(0, 1001 * step, step, np.int16), 8000)
    prsave("again.prt", SAVED["stretches"])
    for F in (SAVED["stretches"], prload("again.prt")):
        for i, expected in enumerate(SAVED["samples"]):
            np.testing.assert_array_equal(+F[i], expected)
        halves = [(+half[0]).ravel() for half in gendat(F, 0.5)]
        assert sorted(np.concatenate(halves)) == sorted(SAVED["samples"][0].ravel())


def test_a_stored_mapping_finds_its_prototypes_in_a_matrix_that_is_made_anew():
    stored = prload(Path(__file__).with_name("prototypes_of_a_matrix_v1.prt"))
    A = prdataset(np.arange(400.0).reshape(100, 4) % 17, np.arange(100) % 2)
    np.testing.assert_allclose((A + 0.5) * proxm(A[::-1]) * stored["W"], stored["output"])
    with pytest.raises(ValueError, match="missing"):
        A * proxm(prdataset(+A + 1, A.labels)) * stored["W"]


def test_stored_neighbours_still_ignore_the_weights_of_their_objects():
    stored = prload(Path(__file__).with_name("weighted_neighbours_v1.prt"))
    for W, output in zip(stored["mappings"], stored["outputs"], strict=True):
        assert_close(stored["input"] * W, output)
