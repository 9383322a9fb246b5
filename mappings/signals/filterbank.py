"""What bands and mel filters share: weighted sums over the bins of a spectrum."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from prtoolbox.algebra import Columns, Mapping, Spectrum
from prtoolbox.base import Array, check_number, row_blocks
from prtoolbox.mappings.signals.columns import EnergySpectrum, not_energies, spectrum_of
from prtoolbox.mappings.signals.spectral import Kernel, Spectral

_LONG = 1 << 13
"""Above this many samples or bins, weights are too large to keep, or to store with their zeros."""

_STRIP = 16
"""The filters that share one matrix product, which skips the bins outside all of them."""

_ONE_THREAD = 1 << 18
"""The multiplications in a matrix product up to which OpenBLAS, by default, uses no other threads.

Waiting for those can take far longer than such a product whenever the cores have other work.
"""

ON_EDGE = 1e-6
"""In bins, how near to a band's edge a frequency counts as on it, despite rounding."""

_NEAR_NYQUIST = 0.75
"""In bins. The last bin of a whole spectrum lies 0 or 1/2 below half the rate; others 1 or more."""

SILENCE = 1e-16
"""What stands in for an energy of exactly 0 under a logarithm; 16-bit noise lies above it."""


class Grid(NamedTuple):
    """The frequencies to cover, the distance between bins, and the sample rate if it is known."""

    low: float
    high: float
    spacing: float
    rate: float | None


class Filters(NamedTuple):
    """A sparse matrix: bin `bins[i]` counts with weight `shares[i]` in output `outputs[i]`."""

    bins: Array
    outputs: Array
    shares: Array
    centres: Array
    """The frequency of each output."""


class Filterbank(Spectral):
    """Sums of energies, or averages of magnitudes, over the bins from `fmin` to `fmax`."""

    count: int | None = None
    """The number of bands; None leaves it to the data."""
    _: KW_ONLY
    fmin: float | None = None
    """The lowest frequency that is covered; None for the data's lowest."""
    fmax: float | None = None
    """The highest frequency that is covered; None for the data's highest."""

    _internal = ("filters", "weights")

    @property
    def size_out(self) -> int | None:
        """The number of bands, unless it is left to the data."""
        return self.count

    def filters(self, freqs: Array, grid: Grid) -> Filters:
        """The filters for bins at these frequencies, which all lie within the grid's limits."""
        raise NotImplementedError

    def _grid(self, freqs: Array, rate: float | None) -> Grid:
        nyquist = (rate or 1.0) / 2
        spacing = float(np.ptp(freqs)) / (len(freqs) - 1) if len(freqs) > 1 else nyquist
        top = nyquist if abs(nyquist - freqs.max()) < _NEAR_NYQUIST * spacing else freqs.max()
        low = freqs.min() if self.fmin is None else self.fmin
        high = self.fmax or top
        if low > top or high > top + spacing:
            unit = "Hz" if rate else "cycles a sample (it has no rate)"
            raise ValueError(
                f"{self.who} was asked for frequencies up to {max(low, high):g}, but the data "
                f"reaches {top:g} {unit}. Lower them, or give the data its true rate."
            )
        return Grid(low, high, spacing, rate)

    def weights(self, columns: Columns) -> Array:
        """The matrix, bins by outputs, that multiplies the spectrum of such rows."""
        return self._design(spectrum_of(columns))[0].toarray()

    def _design(self, bins: Spectrum) -> tuple[Any, Array]:
        """The sparse weights, bins by outputs, and the centre of each output."""
        from scipy.sparse import csc_array

        low, high, spacing, _ = grid = self._grid(bins.freqs, bins.rate)
        slack = ON_EDGE * spacing
        inside = np.flatnonzero((bins.freqs >= low - slack) & (bins.freqs <= high + slack))
        if (self.count or 0) > 2 * bins.size:  # No bin counts in more than two bands.
            raise ValueError(
                f"{self.who} has no frequency bin for some of its {self.count:,} bands: there are "
                f"{bins.size:,} bins. Use fewer bands, or longer signals or windows."
            )
        rows, outputs, shares, centres = self.filters(bins.freqs[inside], grid)
        matrix = csc_array((shares, (inside[rows], outputs)), (bins.size, len(centres)))
        if len(empty := np.flatnonzero(matrix.sum(axis=0) == 0)):
            raise ValueError(
                f"{self.who} has no frequency bin for its band around {centres[empty[0]]:g}: there "
                f"are {len(inside)} bins, {spacing:g} apart, for {len(centres)} bands. "
                "Use fewer or wider bands, or longer signals or windows."
            )
        return matrix, centres

    def prepare(self, columns: Columns) -> tuple[Kernel, Columns]:
        """Designing filters takes longer than filtering a short clip, so the design is kept."""
        if columns.size > _LONG:
            return self._prepared(columns, width=1)
        vectors = (getattr(columns, name).tobytes() for name in columns.vectors)
        return _kept(self, _ByValue(columns, (type(columns), columns.size, columns.rate, *vectors)))

    def _prepared(self, columns: Columns, width: int) -> tuple[Kernel, Columns]:
        """`prepare`, with strips of `width` filters."""
        bins = spectrum_of(columns)
        matrix, centres = self._design(bins)
        if not isinstance(bins, EnergySpectrum):  # Magnitudes are averaged.
            means = Spectrum(len(centres), centres, labels=centres, rate=bins.rate)
            return _product(matrix / matrix.sum(axis=0), width), means
        bands = EnergySpectrum.at(centres, bins.dof @ matrix, bins.rate)
        if isinstance(columns, Spectrum):  # Energies are summed.
            return _product(matrix, width), bands
        # For signals the weights also add the two squares of each Fourier coefficient, and scale
        # them to an energy.
        product = _product(matrix * (bins.dof / columns.size)[:, None], width, repeats=2)
        return lambda X: product(_squared_parts(X)), bands


@dataclass(frozen=True)
class _ByValue:
    """Columns as the key of a cache, in which equal ones of another dataset find the same entry."""

    columns: Columns = field(compare=False)
    value: tuple[Any, ...]


@lru_cache(maxsize=16)
def _kept(bank: Filterbank, key: _ByValue) -> tuple[Kernel, Columns]:
    return bank._prepared(key.columns, _STRIP)


def _squared_parts(X: Array) -> Array:
    """The squares of the real and imaginary part of each Fourier coefficient, in turn."""
    from scipy.fft import rfft

    parts = np.ascontiguousarray(rfft(X)).view(X.dtype)
    return np.square(parts, out=parts)


def _product(matrix: Any, width: int, repeats: int = 1) -> Kernel:
    """The function X @ matrix, for sparse weights of which each row stands `repeats` times.

    The weights are kept as dense strips: `width` neighbouring filters by the bins that they cover.
    """
    matrix, strips = matrix.tocsc(), []
    count = matrix.shape[1]
    for outputs in row_blocks(count, 1, width):
        strip = matrix[:, outputs]
        start, stop = strip.indices.min(), strip.indices.max() + 1
        dense = strip[start:stop].toarray().repeat(repeats, axis=0)
        precisions = {code: dense.astype(code, order="C") for code in "fd"}  # Single and double.
        strips.append((slice(start * repeats, stop * repeats), outputs, precisions))

    def product(X: Array) -> Array:
        Z = np.empty((len(X), count), X.dtype)
        for bins, outputs, precisions in strips:
            weights = precisions[X.dtype.char]
            for rows in row_blocks(len(X), weights.size, _ONE_THREAD, least=4):
                np.matmul(X[rows, bins], weights, out=Z[rows, outputs])
        return Z

    return product


class LogEnergies(Spectral, kind="log_energies"):
    """The natural logarithm of a spectrum, finite for silence."""

    def prepare(self, columns: Columns) -> tuple[Kernel, Columns]:
        """The columns keep their frequencies, but no longer add up."""
        return log_energies, not_energies(columns)


def log_energies(E: Array) -> Array:
    """log(E), where 0 counts as `SILENCE`."""
    check_spectrum(least := E.min())
    return np.log(E if least > 0 else np.where(E > 0, E, SILENCE))


def check_spectrum(least: float) -> None:
    """Refuse a spectrum whose least value shows that it holds neither magnitudes nor energies."""
    if least < 0:
        raise ValueError(
            "The spectrum has negative values, so it has no logarithm. Pass signals, magnitudes "
            "or energies, and take no logarithm before this step."
        )


def with_options(bank: Filterbank, fmin: Any, fmax: Any, log: bool) -> Mapping:
    """The filterbank with the keywords that `bandm`, `melm` and `mfccm` share."""
    low = None if fmin is None else check_number(fmin, "fmin", least=0)
    high = None if fmax is None else check_number(fmax, "fmax", above=low or 0)
    bank = bank.replace(fmin=low, fmax=high)
    return bank * LogEnergies(name="log") if log else bank


def kept_apart(points: Array, spacing: float) -> Array:
    """Rising frequencies, with the crowded low ones moved up to lie at least one bin apart."""
    step = min(spacing, (points[-1] - points[0]) / max(len(points) - 1, 1))
    return np.maximum(points, points[0] + step * np.arange(len(points)))
