"""genvoices: synthetic speakers, from a source-filter model of speech."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from prtoolbox.base import Array, TooLargeError, check_count, check_floats, check_number, generator
from prtoolbox.data import Datafile
from prtoolbox.datasets.folders import prdatafile

_VOWELS = np.array(
    [[280, 2250, 2900], [450, 1900, 2550], [720, 1200, 2500], [500, 850, 2450], [320, 900, 2250]]
)
"""The first three formants, in Hz, of vowels like i, e, a, o and u."""

_SYLLABLE = 0.2
"""The mean duration of a syllable, in seconds."""
_HIGHEST_HARMONIC = 4000
"""In Hz; above the formants little energy is left."""
_BANDWIDTH = 0.15
"""That of a formant, as a share of its frequency."""
_COMPRESSION = 0.7
"""The power on the vocal tract's gain, which keeps the upper formants from vanishing."""
_HIGHEST_RATE = 1_000_000
"""In Hz; above that of any audio."""
_SAMPLE_BYTES, _DISK_BLOCK = 2, 4096
"""What a 16-bit sample takes on disk, and the least that a file does."""


class Speaker(NamedTuple):
    """What stays the same in all of a speaker's recordings."""

    pitch: float
    """The mean, in Hz."""
    formant_scale: float
    """The factor on all formants: larger for a shorter vocal tract."""
    tilt: float
    """The power by which harmonics weaken with frequency."""

    @staticmethod
    def numbered(j: int) -> Speaker:
        """Speaker j: a pitch of 90 to 207 Hz, a scale of 0.9 to 1.18 and a tilt of 0.9 to 1.5.

        The steps, close to 2 - phi, sqrt(2) - 1 and sqrt(3) - 1, spread the speakers evenly.
        """
        a, b, c = (0.2 + j * np.array([0.382, 0.414, 0.732])) % 1
        return Speaker(90 * 2 ** (1.2 * a), 0.9 + 0.28 * b, 0.9 + 0.6 * c)


def syllable(speaker: Speaker, rate: float, rng: np.random.Generator) -> Array:
    """A random vowel: harmonics of a gliding pitch, weighted by the vocal tract's resonances.

    From one syllable to the next the duration varies by up to 30%. The pitch, its glide and the
    formants have standard deviations of 6%, 8% and 4%.
    """
    time = np.linspace(0, 1, max(round(_SYLLABLE * rate * rng.uniform(0.7, 1.3)), 2))
    pitch = speaker.pitch * np.exp(rng.normal(0, 0.06) + rng.normal(0, 0.08) * (time - 0.5))
    formants = speaker.formant_scale * rng.choice(_VOWELS) * np.exp(rng.normal(0, 0.04, 3))
    orders = np.arange(1, min(rate / 2, _HIGHEST_HARMONIC) // pitch.max() + 1)
    ratios = orders[:, None] * pitch.mean() / formants  # harmonics x formants
    # Each formant is a second-order resonator, and the three act in cascade.
    attenuation = np.abs(1 - ratios**2 + 1j * _BANDWIDTH * ratios).prod(axis=1)
    gains = orders**-speaker.tilt / attenuation**_COMPRESSION
    wave = np.sin(np.outer(2 * np.pi * np.cumsum(pitch) / rate, orders)) @ gains
    return wave * np.sin(np.pi * time) / np.sqrt(gains @ gains)


def utterance(speaker: Speaker, samples: int, rate: float, rng: np.random.Generator) -> Array:
    """Syllables at a random loudness, over faint noise."""
    syllables, total = [], 0
    while total < samples:
        syllables.append(syllable(speaker, rate, rng))
        total += len(syllables[-1])
    speech = np.concatenate(syllables)[:samples] + rng.normal(0, 0.005, samples)
    return speech * rng.uniform(0.2, 0.8) / np.abs(speech).max()


def _check_room(root: Path, files: int, samples: int) -> None:
    """Refuse recordings that memory or the disk cannot hold, before any is written."""
    check_floats((1, samples), "A recording", "Use fewer seconds.", copies=4)
    size = files * max(_SAMPLE_BYTES * samples, _DISK_BLOCK)
    existing = next(folder for folder in (root, *root.absolute().parents) if folder.exists())
    free = shutil.disk_usage(existing).free
    if size > free:
        raise TooLargeError(
            f"{files:,} recordings of {samples:,} samples need {size / 1e9:,.1f} GB, and the disk "
            f"has {free / 1e9:,.1f} GB free. Generate fewer or shorter ones."
        )


def genvoices(
    folder: str | os.PathLike[str],
    n: Sequence[int] = (10, 10),
    seconds: float = 1.0,
    *,
    rate: int = 8000,
    seed: Any = None,
) -> Datafile:
    """Write recordings of synthetic speakers to a folder, and give its datafile.

        F = genvoices(folder, n, seconds)

    `n` holds the number of recordings of each speaker. They go to `voice1/001.wav` and so on, in a
    folder that is new or empty. The speakers say random vowels, at a random loudness, and differ
    in pitch, vocal tract length and brightness. Speaker j is the same person for every seed.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     prdataset(genvoices(folder, [3, 2], 0.5, seed=0)).shape
    (5, 4000)

    References: Fant, "Acoustic Theory of Speech Production", Mouton, 1960 (the source-filter
    model).

    See also: prdatafile, spectram
    """
    import soundfile

    counts = [check_count(count, "A number of recordings") for count in np.ravel(n)]
    rate = check_count(rate, "rate", least=1000, most=_HIGHEST_RATE)
    samples = max(round(check_number(seconds, "seconds", above=0, most=1e6) * rate), 1)
    root, rng = Path(folder).expanduser(), generator(seed)
    if root.exists() and any(root.iterdir()):
        raise FileExistsError(f"{root} is not empty; give genvoices a new folder.")
    _check_room(root, sum(counts), samples)
    for j, count in enumerate(counts):
        subfolder = root / f"voice{j + 1:0{len(str(len(counts)))}}"
        subfolder.mkdir(parents=True)
        for i in range(count):
            wave = utterance(Speaker.numbered(j), samples, rate, rng)
            soundfile.write(subfolder / f"{i + 1:03}.wav", wave, rate)
    return prdatafile(root)
