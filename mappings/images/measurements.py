"""Features from the distribution of an image's intensity."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.algebra import routine
from prtoolbox.base import Array, check_count
from prtoolbox.mappings.images import moments
from prtoolbox.mappings.images.geometry import resized
from prtoolbox.mappings.images.planes import over_planes

_HIGHEST_ORDER = 100
"""The powers of higher ones overflow, or are lost in rounding."""


@routine(fixed=True, raw=True)
def im_mean(A: Any) -> Any:
    """The centre of gravity, as (x / width, y / height) with the first pixel at 1 as in PRTools.

        B = A * im_mean

    >>> im_mean(np.array([[0.0, 0, 0, 1], [0, 0, 0, 1]]))
    array([1.  , 0.75])

    See also: im_center, im_moments
    """

    def measure(images: Array) -> Array:
        return (moments.centre_of_gravity(images) + 1) / images.shape[:0:-1]

    return over_planes(A, measure, "im_mean", ("x", "y"))


@routine(fixed=True, raw=True, options={"type": ("none", "central", "scaled", "hu", "zer")})
def im_moments(A: Any, type: str = "none", orders: Any = None) -> Any:
    """The sums of I * x^p * y^q, for each row (p, q) of `orders`.

        B = A * im_moments([], "central", [[2, 0], [0, 2]])

    none     about the middle of the frame; by default (1, 0) and (0, 1)
    central  about the centre of gravity; by default (2, 0), (1, 1) and (0, 2)
    scaled   those, made independent of the shape's size
    hu       Hu's seven invariants
    zer      Zernike magnitudes of the orders 2 to `orders` (12); PRTools' ignore the pixels

    >>> im_moments(np.eye(3), "central")
    array([2., 2., 2.])

    References: Hu, "Visual pattern recognition by moment invariants", IRE Transactions on
    Information Theory, 1962. Khotanzad and Hong, "Invariant image recognition by Zernike moments",
    IEEE Transactions on Pattern Analysis and Machine Intelligence, 1990.

    See also: im_mean, im_features
    """

    def measure(images: Array) -> Any:
        if type == "hu":
            return moments.hu_moments(images)
        if type == "zer":
            highest = 12 if orders is None else orders
            order = check_count(highest, "The highest order", least=2, most=_HIGHEST_ORDER)
            return [moments.zernike_moments(image, order) for image in images]
        default = [(1, 0), (0, 1)] if type == "none" else [(2, 0), (1, 1), (0, 2)]
        pairs = np.atleast_2d(default if orders is None else orders)
        if pairs.shape[1] != 2 or (pairs < 0).any() or (pairs % 1).any():
            raise ValueError(f"orders must hold rows (p, q) of whole numbers from 0, not {orders}.")
        check_count(pairs.max(), "The highest order", least=0, most=_HIGHEST_ORDER)
        if type == "scaled":
            return moments.scaled_moments(images, pairs)
        origin = moments.middle if type == "none" else moments.centre_of_gravity
        return moments.moments(images, pairs, origin(images))

    return over_planes(A, measure, "im_moments")


@routine(fixed=True, raw=True)
def im_profile(A: Any, nx: int = 16, ny: int | None = None) -> Any:
    """The shares of an image's intensity in nx columns and then in ny rows (nx by default).

        B = A * im_profile([], 8, 8)

    >>> im_profile(np.ones((8, 8)), 4).tolist()
    [0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25]

    See also: im_resize, im_features
    """
    columns, rows = check_count(nx, "nx"), check_count(nx if ny is None else ny, "ny")
    # For very few bins, the profile is taken ten times as fine and then summed.
    finer = 10 if min(columns, rows) < 4 else 1

    def measure(images: Array) -> Array:
        images = resized(images, finer * rows, finer * columns, "bilinear")
        sums = np.hstack([images.sum(axis=1), images.sum(axis=2)])
        return sums.reshape(len(images), -1, finer).sum(axis=2) / moments.mass(images)[:, None]

    return over_planes(A, measure, "im_profile")
