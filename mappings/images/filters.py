"""Filters that give an image for an image."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from prtoolbox.algebra import routine
from prtoolbox.base import CACHE, Array, as_floats, check_number, map_rows, require
from prtoolbox.mappings.images.planes import check_stack, over_planes

_TRUNCATE = 3
"""The Gaussian kernel ends at so many standard deviations."""

_WIDEST = 10_000
"""In pixels: a blur as wide as the largest images. The work grows with it."""


@routine(fixed=True, raw=True, queued=True, options={"shape": ("same", "full")})
def im_gauss(A: Any, sx: float = 1, sy: float | None = None, shape: str = "same") -> Any:
    """Blur images with a Gaussian of sx pixels across and sy down (sx by default).

        B = A * im_gauss([], 2)

    Outside the image lie zeros; `shape="full"` enlarges it to hold the whole blur.

    >>> im_gauss(np.ones((1, 1)), 1, 0, "full").round(2)
    array([[0.  , 0.05, 0.24, 0.4 , 0.24, 0.05, 0.  ]])

    See also: filtim, im_threshold
    """
    from scipy.ndimage import gaussian_filter

    across = check_number(sx, "sx", least=0, most=_WIDEST)
    sigmas = (0, across if sy is None else check_number(sy, "sy", least=0, most=_WIDEST), across)

    def blur(images: Array) -> Array:
        if shape == "full":
            borders = np.array([int(_TRUNCATE * sigma + 0.5) for sigma in sigmas])
            check_stack(images.shape + 2 * borders)
            images = np.pad(images, np.c_[borders, borders])
        smooth = partial(gaussian_filter, sigma=sigmas, mode="constant", truncate=_TRUNCATE)
        return map_rows(smooth, images, max(CACHE // images[0].size, 1), threads=True)

    return over_planes(A, blur, "im_gauss")


def mid_range(images: Array) -> Array:
    """The value halfway between each image's extremes, shaped to compare with the stack."""
    return (images.min(axis=(1, 2), keepdims=True) + images.max(axis=(1, 2), keepdims=True)) / 2


def _isodata(image: Array) -> float:
    """The threshold that lies midway between the means of the pixels on its two sides."""
    level = image.min() + np.ptp(image) * 128 / 255  # The middle level of an 8-bit image.
    for _ in range(25):  # It usually settles in a few steps.
        above = image > level
        if not above.any():
            break
        level, before = (image[above].mean() + image[~above].mean()) / 2, level
        if level == before:
            break
    return float(level)


@routine(fixed=True, raw=True, queued=True, options={"type": ("isodata", "otsu", "fixed")})
def im_threshold(A: Any, type: str = "isodata", par: float | None = None, inv: bool = False) -> Any:
    """Make images binary: 1 above a threshold, or with `inv` below it.

        B = A * im_threshold
        B = A * im_threshold([], "fixed", 0.5)

    'isodata' and 'otsu' choose a threshold for each image; 'fixed' uses `par`, or else the middle
    of the image's range.

    >>> im_threshold(np.array([[0.1, 0.2, 0.8]]))
    array([[0., 0., 1.]])

    References: Ridler and Calvard, "Picture thresholding using an iterative selection method", IEEE
    Transactions on Systems, Man, and Cybernetics, 1978. Otsu, "A threshold selection method from
    gray-level histograms", IEEE Transactions on Systems, Man, and Cybernetics, 1979.

    See also: im_features, im_gauss
    """

    def cut(images: Array) -> Array:
        if type == "fixed":
            levels = mid_range(images) if par is None else check_number(par, "par")
        else:
            find = _isodata if type == "isodata" else require("skimage.filters").threshold_otsu
            levels = np.reshape([find(image) for image in images], (-1, 1, 1))
        return ((images > levels) != bool(inv)).astype(float)

    return over_planes(A, cut, "im_threshold")


@routine(fixed=True, raw=True, queued=True)
def filtim(A: Any, func: Callable[..., Any], args: Any = (), size: Any = None) -> Any:
    """Call a function on each band of each image.

        B = A * filtim([], scipy.ndimage.median_filter, [3])

    `func(image, *args)` gives an image or a vector of features; `size` reshapes each result.

    >>> filtim(np.eye(2), np.roll, [1, 0])
    array([[0., 1.],
           [1., 0.]])

    See also: filtm, mapm, im_gauss
    """
    if not callable(func):
        raise TypeError(f"filtim needs the function itself, such as np.flipud, not {func!r}.")
    more = args if isinstance(args, list | tuple) else (args,)

    def call(image: Array) -> Array:
        result = np.atleast_1d(as_floats(func(image.copy(), *more)))
        return result if size is None else result.reshape(size)

    return over_planes(A, lambda images: [call(image) for image in images], "filtim")
