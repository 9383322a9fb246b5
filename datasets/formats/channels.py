"""Making one signal of the channels of a recording, without letting them cancel."""

from __future__ import annotations

import numpy as np

from prtoolbox.base import Array

_FRAMES = 32
"""The spectra that are averaged. With so many, unrelated channels do not cancel by chance."""

_CANCELLED = 0.5
"""A frequency cancels if the sum of the channels has less than this share of their summed powers.
The share is 1 for unrelated channels, and the number of channels for equal ones."""

_TOLERATED = 1 / 3
"""The share of the power that may lie at frequencies that cancel."""


def mono(block: Array, window: int) -> Array:
    """The mean of the channels of (samples, channels), or one of them where they would cancel.

    That is decided for each run of `window` samples on its own.
    """
    channels = block.shape[1]
    if channels == 1:
        return block[:, 0]
    mixed = block @ np.full(channels, 1 / channels)
    for start in range(0, len(block), window):
        part = block[start : start + window]
        if _cancels(part, mixed[start : start + window]):
            # Among nearly equal channels the loudest would change by chance, and with it the sign.
            powers = part.var(axis=0)
            mixed[start : start + window] = part[:, np.argmax(powers >= powers.max() / 2)]
    return mixed


def _cancels(part: Array, mixed: Array) -> bool:
    """Whether the mean of the channels loses too much of them, frequency by frequency."""
    samples, channels = part.shape
    # What the mean loses is the variance between the channels. Cancelled frequencies lose over half
    # of their power, so most recordings need no spectrum. An offset is no sound, and is left out.
    power = np.einsum("ij,ij->", part, part)
    lost = power - channels * np.einsum("i,i->", mixed, mixed)
    if lost <= _TOLERATED / 2 * (power - samples * channels * mixed.mean() ** 2):
        return False
    from scipy.fft import rfft

    signals = np.ascontiguousarray(part.T, np.float32)
    signals -= signals.mean(axis=1, keepdims=True)
    length = 1 << max(samples // _FRAMES, 1).bit_length() - 1  # A power of 2, for speed.
    spectra = rfft(signals[:, : samples // length * length].reshape(channels, -1, length))
    apart, together = _power(spectra.reshape(-1, spectra.shape[-1])), _power(spectra.sum(axis=0))
    return bool(apart[together < _CANCELLED * apart].sum() > _TOLERATED * apart.sum())


def _power(spectra: Array) -> Array:
    """The squared magnitudes of (frames, bins), summed over the frames."""
    real, imag = spectra.real, spectra.imag
    return np.einsum("ij,ij->j", real, real) + np.einsum("ij,ij->j", imag, imag)
