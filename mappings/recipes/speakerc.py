"""speakerc: who is speaking in each recording."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.algebra import Affine, Datafile, Dataset, Mapping, routine, stacked, vstack
from prtoolbox.base import check_number, generator
from prtoolbox.evaluation import classc
from prtoolbox.mappings.audio import poolc
from prtoolbox.mappings.audio.voicem import PITCH, Voice, voicem
from prtoolbox.mappings.dissimilarity import proxm
from prtoolbox.mappings.logistic import logmlc
from prtoolbox.mappings.transforms import klm, scalem

_FRAMES, _FRAMES_A_SPEAKER = 6000, 300
"""The frames that are trained on: that many in all, or that many of each if that is more."""

_PROTOTYPES, _PROTOTYPES_A_SPEAKER = 600, 20
"""The frames that similarities are taken to, counted in the same way."""

_OVERSAMPLING, _FEWEST_A_RECORDING = 4, 64
"""Frames are analysed in this multiple of those wanted, since thinning and pauses lose many, and
at least so many in each recording."""

_CLEANEST = 55
"""The greatest signal-to-noise ratio of the noisy copies, in dB."""

_WIDTH = 1.4
"""The squared width of the similarities, relative to the total variance of the frames."""

_FEW_FRAMES = 150
"""With about this many frames or fewer, covariances are too uncertain to whiten by."""

_PITCH_WEIGHT = 4
"""The standard deviation that the log pitch is given, beside whitened features that have 1."""

_PITCH_SPREAD = 0.01
"""Added to the standard deviation of the log pitch, which is 0 for a steady tone."""

_L2 = 0.03
"""The penalty on the weights of the logistic regression."""

_EVIDENCE = 8
"""As how many independent frames a recording counts against the priors."""


@routine(classifier=True, files=True)
def speakerc(
    F: Datafile | Dataset, *, rate: float = 8000, snr: float = 25, seed: Any = None
) -> Mapping:
    """Recognise the speaker of each recording, whatever the words.

        W = F * speakerc
        G * W * labeld

    F is a datafile of recordings, or a dataset of signals with a rate. One recording a speaker is
    enough if it is long. W gives one row of confidences a recording, and is the chain of

      voicem                  features of the voiced frames, free of gain and offset
      scalem, klm             whitening within the speakers, with extra weight on the pitch
      proxm                   Gaussian similarities to 600 random training frames
      logmlc                  logistic regression, trained on the frames and on noisy copies
      poolc, classc           the mean of the log posteriors over the recording

    All audio is brought to `rate`; raise it if no recording will ever have a lower one. Every
    recording goes to one of the known speakers. The frames and the noise are drawn from `seed`.
    Recordings of weight 0 are left out, and other weights are refused.

    `snr` is the lowest signal-to-noise ratio, in dB, to prepare for. It errs often well below that,
    so set `snr=10` for noisy rooms, at the cost of slightly more errors on clean recordings.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     F, G = gendat(genvoices(folder, [6, 6], 0.5, seed=0), 0.5, seed=0)
    ...     print(G * speakerc(F, seed=0) * testc)
    0.0

    References: Hatch, Kajarekar and Stolcke, "Within-class covariance normalization for SVM-based
    speaker recognition", Interspeech, 2006. Pekalska and Duin, "The Dissimilarity Representation
    for Pattern Recognition: Foundations and Applications", World Scientific, 2005.

    See also: prdatafile, voicem, poolc, logmlc
    """
    snr = check_number(snr, "snr (in dB)", least=-20, most=_CLEANEST)
    rng, speakers = generator(seed), len(F.lablist)
    voice = voicem(rate=rate).replace(name="speakerc")
    each = max(_FRAMES // speakers, _FRAMES_A_SPEAKER)
    a_recording = max(_OVERSAMPLING * each // int(np.median(F.class_sizes)), _FEWEST_A_RECORDING)
    frames = voice.replace(most=min(a_recording, voice.most)).apply(F)
    V = _training_frames(frames, voice, each, snr, rng)
    white = _whitening(V)
    Z = V * white
    similarities = _similarities(Z, max(_PROTOTYPES, _PROTOTYPES_A_SPEAKER * speakers), rng)
    prior = F.class_priors ** (1 / _EVIDENCE)
    logistic = (Z * similarities).replace(prior=prior / prior.sum()) * logmlc(l2=_L2)
    return voice.replace(name="voicem") * white * similarities * logistic * poolc * classc


def _training_frames(
    V: Dataset, voice: Voice, each: int, snr: float, rng: np.random.Generator
) -> Dataset:
    """At most `each` frames a speaker and a noisy copy of them, with all speakers of one weight."""
    order = rng.permutation(len(V))  # One for all speakers, so that their names play no part.
    rows = [order[V.nlab[order] == j][:each] for j in range(len(V.lablist))]
    V = V.take(np.sort(np.concatenate(rows)))
    weights = 1 / V.class_sizes[V.nlab]
    V = V.replace(weights=weights / weights.mean(), prior=None)
    ratios = 10 ** (-rng.uniform(snr, _CLEANEST, len(V)) / 10)
    return vstack([V, V.with_values(voice.with_noise(V.data, ratios, rng))])


def _whitening(V: Dataset) -> Mapping:
    """Whitening within the speakers, and beside it the log pitch, which depends little on words."""
    axes = V.replace(weights=None) * (scalem("c-variance") * klm)
    variances = axes.stages[-1].eigenvalues + (_FEW_FRAMES / len(V)) ** 2
    white = axes * Affine(1 / np.sqrt(variances))
    pitch = (
        np.eye(V.shape[1])[:, [PITCH]] * _PITCH_WEIGHT / (V.data[:, PITCH].std() + _PITCH_SPREAD)
    )
    return stacked([white, Affine(pitch)]).replace(name="whitening")


def _similarities(Z: Dataset, most: int, rng: np.random.Generator) -> Mapping:
    """Gaussian similarities to at most so many of the frames, drawn by their weights."""
    assert Z.weights is not None
    chosen = rng.choice(len(Z), min(most, len(Z)), replace=False, p=Z.weights / len(Z))
    return proxm(Z.take(chosen), "radial_basis", np.sqrt(_WIDTH * Z.data.var(axis=0).sum()))
