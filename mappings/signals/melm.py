"""melm and mfccm: mel filters, and the cepstrum of their outputs."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from prtoolbox.algebra import Columns, Mapping, Spectrum, routine
from prtoolbox.base import Array, check_count, check_floats
from prtoolbox.mappings.signals.columns import SpectralFeatures
from prtoolbox.mappings.signals.filterbank import (
    Filterbank,
    Filters,
    Grid,
    LogEnergies,
    check_spectrum,
    kept_apart,
    with_options,
)
from prtoolbox.mappings.signals.linear import dct
from prtoolbox.mappings.signals.powerm import BinEnergies
from prtoolbox.mappings.signals.spectral import Kernel, Series, Spectral, in_series

_CORNER = 700.0
"""The mel scale is proportional to log(1 + f / _CORNER), with f in Hz."""

_ASSUMED_RATE = 16000.0
"""Signals without a rate get the filters of audio at this rate."""

_FILTERS, _COEFFICIENTS = 40, 13
"""The default numbers, which are customary for speech."""


class MelFilters(Filterbank, kind="mel_filters"):
    """Triangular filters on the mel scale that sum to 1 in every bin; the outer two are halves."""

    def filters(self, freqs: Array, grid: Grid) -> Filters:
        """Each bin is shared between the two centres on either side of it."""
        count = self.count or min(_FILTERS, max(len(freqs) // 2, 2))
        low, high, spacing, rate = grid
        corner = _CORNER if rate else _CORNER / _ASSUMED_RATE
        centres = np.geomspace(low + corner, high + corner, count) - corner
        centres = kept_apart(np.r_[low, centres[1:-1], high], spacing)
        # A bin at place 2.3 gives 0.7 of itself to filter 2 and 0.3 to filter 3.
        place = np.interp(freqs, centres, np.arange(count))
        below = np.minimum(place.astype(np.intp), count - 2)
        bins, upper = np.tile(np.arange(len(freqs)), 2), place - below
        return Filters(bins, np.r_[below, below + 1], np.r_[1 - upper, upper], centres)


class Cepstra(Spectral, kind="cepstra"):
    """The first coefficients of the orthonormal cosine transform of log mel energies."""

    mel: MelFilters
    """The mel filters."""
    count: int | None = None
    """The number of coefficients; None leaves it to the data."""

    _internal = ("basis",)

    @property
    def size_out(self) -> int | None:
        """The number of coefficients, unless it is left to the data."""
        return self.count

    def basis(self, bands: int) -> Array:
        """The orthonormal columns, bands by coefficients, that multiply the log energies."""
        count = self.count or min(_COEFFICIENTS, bands)
        if count > bands:
            raise ValueError(
                f"{self.who} cannot make {count} coefficients of {bands} mel bands. Ask for fewer, "
                "or for more bands, which may need longer signals or windows."
            )
        return _cosines(bands, count)

    def prepare(self, columns: Columns) -> tuple[Kernel, Columns]:
        """Magnitudes are first squared; signals give energies in the mel filters themselves."""
        stages: Series = (self.mel, LogEnergies())
        if isinstance(columns, Spectrum):
            stages = (BinEnergies(), *stages)
        logs, bands = in_series(stages, columns)
        assert isinstance(bands, Spectrum)
        basis = self.basis(bands.size)
        cepstra = SpectralFeatures(basis.shape[1], np.full(basis.shape[1], bands.freqs[-1]))

        def transform(X: Array) -> Array:
            if isinstance(columns, Spectrum):
                check_spectrum(X.min())
            return logs(X) @ basis.astype(X.dtype)

        return transform, cepstra


@lru_cache(maxsize=8)
def _cosines(size: int, count: int) -> Array:
    check_floats((size, count), "A cosine transform", "Use fewer coefficients.", copies=2)
    return dct(np.eye(count, size), inverse=True).T


@routine(builder=True)
def melm(
    n: int | None = None, *, fmin: float | None = None, fmax: float | None = None, log: bool = False
) -> Mapping:
    """Pass signals or spectra through triangular filters on the mel scale.

        M = A * melm([], n)
        M = F * (spectram * powerm * melm(40, log=True))        log mel energies of each frame

    There are n filters: by default 40, or half the bins if that is less. Their centres, `M.freqs`,
    are evenly spaced in log(1 + f / 700 Hz), but at least one bin apart. The first and the last are
    half-triangles at `fmin` and `fmax`, so the filters sum to 1 in every bin between those.
    Signals without a rate get the filters of audio at 16 kHz, with frequencies in cycles a sample.

    Signals and energies give each filter's energy. Magnitudes from `spectram` give weighted means.
    `log=True` takes natural logarithms, which are finite for silence too.

    >>> A = prdataset(np.random.default_rng(0).normal(size=(3, 256)), rate=8000)
    >>> bool(np.allclose((A * melm(20)).data.sum(axis=1), (A.data**2).sum(axis=1)))
    True

    References: Stevens, Volkmann and Newman, "A scale for the measurement of the psychological
    magnitude pitch", Journal of the Acoustical Society of America, 1937. O'Shaughnessy, "Speech
    Communication: Human and Machine", Addison-Wesley, 1987 (the formula).

    See also: mfccm, bandm, powerm, spectram
    """
    count = None if n is None else check_count(n, "The number of mel filters", least=2)
    return with_options(MelFilters(count, name="melm"), fmin, fmax, log)


@routine(builder=True)
def mfccm(
    n: int | None = None,
    bands: int | None = None,
    *,
    fmin: float | None = None,
    fmax: float | None = None,
) -> Cepstra:
    """Give the mel-frequency cepstral coefficients of signals or spectra.

        C = A * mfccm([], n, bands)
        C = F * (spectram * mfccm)        13 coefficients a frame

    These are the first n coefficients (13) of the orthonormal cosine transform of the natural
    logarithms of the energies in `melm([], bands, fmin=fmin, fmax=fmax)`. Magnitudes are squared
    first. Only coefficient 0 depends on loudness.

    >>> A = prdataset(np.random.default_rng(0).normal(size=(3, 256)), rate=8000)
    >>> bool(np.allclose((A * mfccm)[:, 1:], (A * 10 * mfccm)[:, 1:]))
    True

    References: Davis and Mermelstein, "Comparison of parametric representations for monosyllabic
    word recognition in continuously spoken sentences", IEEE Transactions on Acoustics, Speech, and
    Signal Processing, 1980.

    See also: melm, spectram, poolm
    """
    count = None if n is None else check_count(n, "The number of coefficients")
    if bands is None and (count or 0) > _FILTERS:
        bands = count
    return Cepstra(melm([], bands, fmin=fmin, fmax=fmax).replace(name="mfccm"), count)
