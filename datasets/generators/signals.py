"""The two signal problems on which Saito and Coifman tried the Local Discriminant Basis."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.base import generator
from prtoolbox.data import Dataset
from prtoolbox.datasets.generators.sizes import ClassSizes, draw_sizes, generated


def gendatcbf(n: ClassSizes = None, *, seed: Any = None) -> Dataset:
    """Cylinder, bell and funnel signals of 128 samples: classes 1, 2 and 3.

        A = gendatcbf(n)

    n is a size for each class, by default 50, or a total that is divided at random. Each signal is
    an event in unit noise: a plateau, a rising ramp or a falling one. It starts at sample 16 to 32,
    lasts another 32 to 96 samples and has a height of 6 with unit spread.

    >>> gendatcbf([10, 20, 30])
    Cylinder-bell-funnel, 60 by 128 dataset, 3 classes: [10 20 30]

    References: Saito, "Local Feature Extraction and Its Applications Using a Library of Bases", PhD
    thesis, Yale University, 1994. Saito and Coifman, "Local discriminant bases and their
    applications", Journal of Mathematical Imaging and Vision, 1995.

    See also: gendattri, ldbm, ldbc, wiggle
    """
    rng, time, classes = generator(seed), np.arange(1, 129), []
    for c, size in enumerate(draw_sizes(n, 3, rng, features=len(time))):
        start, duration = rng.integers(16, 33, (size, 1)), rng.integers(32, 97, (size, 1))
        ramp = (time - start) / duration  # size x 128; from 0 to 1 during the event
        cylinder_bell_funnel = (1, ramp, 1 - ramp)
        event = np.where((ramp >= 0) & (ramp <= 1), cylinder_bell_funnel[c], 0.0)
        classes.append(rng.normal(6, 1, (size, 1)) * event + rng.normal(size=event.shape))
    return generated(classes, "Cylinder-bell-funnel")


def gendattri(n: ClassSizes = None, *, seed: Any = None) -> Dataset:
    """Triangular waveforms of 32 samples: classes 1, 2 and 3.

        A = gendattri(n)

    n is a size for each class, by default 50, or a total that is divided at random. Each signal is
    a random blend of two out of three triangles, in unit noise; the class says which two.

    >>> gendattri([10, 20, 30])
    Triangular waveforms, 60 by 32 dataset, 3 classes: [10 20 30]

    References: Breiman, Friedman, Olshen and Stone, "Classification and Regression Trees",
    Wadsworth, 1984 (the waveform problem, of 21 samples). Saito and Coifman, "Local discriminant
    bases and their applications", Journal of Mathematical Imaging and Vision, 1995 (its extension
    to 32).

    See also: gendatcbf, ldbm
    """
    rng, classes = generator(seed), []
    # Breiman's h1, h2 and h3, as 3 x 32: of height 6, with their peaks at samples 7, 15 and 11.
    triangles = np.maximum(6 - np.abs(np.arange(1, 33) - np.array([[7], [15], [11]])), 0)
    sizes = draw_sizes(n, 3, rng, features=triangles.shape[1])
    for (first, second), size in zip([(0, 1), (0, 2), (1, 2)], sizes, strict=True):
        share = rng.random((size, 1))
        blend = share * triangles[first] + (1 - share) * triangles[second]
        classes.append(blend + rng.normal(size=blend.shape))
    return generated(classes, "Triangular waveforms")
