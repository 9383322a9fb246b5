"""Changing the size, the frame and the angle of images."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from prtoolbox.algebra import routine
from prtoolbox.base import Array, check_count, check_floats, check_number, require
from prtoolbox.mappings.images.moments import centre_of_gravity, moments
from prtoolbox.mappings.images.planes import check_stack, over_planes

_METHODS = ("nearest", "bilinear", "bicubic", "preserve")


def _interpolation(old: int, new: int, method: str) -> Array:
    """The matrix, (new, old), that takes a line of pixels to one with the same outer edges."""
    check_floats((new, old), "An interpolation matrix", "Use the method 'nearest'.", copies=2)
    if method == "preserve":
        return np.eye(new, old)
    width = max(old / new, 1)  # Shrinking widens the kernel, against aliasing.
    centres = (np.arange(new)[:, None] + 0.5) * old / new - 0.5
    taps = np.floor(centres - 2 * width).astype(int) + np.arange(int(4 * width) + 2)
    t = np.abs(taps - centres) / width
    if method == "bilinear":
        kernel = np.maximum(1 - t, 0)
    else:  # Keys' cubic kernel with a = -1/2, which is 0 from t = 2 on.
        kernel = np.where(t < 1, 1 + t * t * (1.5 * t - 2.5), (1 - t) * (t.clip(0, 2) - 2) ** 2 / 2)
    mirrored = np.minimum(taps % (2 * old), (-1 - taps) % (2 * old))  # Reflected at the edges.
    matrix = np.zeros((new, old))
    np.add.at(matrix, (np.arange(new)[:, None], mirrored), kernel)
    return matrix / matrix.sum(axis=1, keepdims=True)


def resized(images: Array, rows: int, columns: int, method: str) -> Array:
    """Grey images, (images, rows, columns), at another size."""
    n, h, w = images.shape
    check_stack((n, rows, columns))
    if method == "nearest":
        y = (2 * np.arange(rows) + 1) * h // (2 * rows)  # The old pixel under each new centre.
        x = (2 * np.arange(columns) + 1) * w // (2 * columns)
        return images[:, y[:, None], x]
    narrow = images.reshape(n * h, w) @ _interpolation(w, columns, method).T
    return _interpolation(h, rows, method) @ narrow.reshape(n, h, columns)


@routine(fixed=True, raw=True, queued=True, options={"method": _METHODS})
def im_resize(
    A: Any, size: float | Sequence[float] | Array = (16, 16), method: str | None = None
) -> Any:
    """Resize images to (rows, columns).

        B = im_resize(A, (16, 16), "bilinear")
        B = A * im_resize([], (16, 16))

    The method is 'nearest' (the default), 'bilinear', 'bicubic', or 'preserve', which crops or pads
    at the bottom and right. One fractional number is a factor, and one whole number with a method
    the side of a square. As in PRTools, a whole number alone keeps that many pixels of the top row.

    >>> im_resize(np.eye(2), (2, 4))
    array([[1., 1., 0., 0.],
           [0., 0., 1., 1.]])

    References: Keys, "Cubic convolution interpolation for digital image processing", IEEE
    Transactions on Acoustics, Speech, and Signal Processing, 1981 ('bicubic').

    See also: im_box, im_rotate, filtim
    """
    sizes = [check_number(n, "An image's size", above=0) for n in np.ravel(size)]
    if len(sizes) == 1 and method in (None, "preserve") and sizes[0].is_integer():
        sizes, method = [1, sizes[0]], "preserve"
    if len(sizes) > 2:
        raise ValueError(f"The size must be (rows, columns), not {size}.")

    def resize(images: Array) -> Array:
        is_factor = len(sizes) == 1 and not sizes[0].is_integer()
        shape = np.ceil(sizes[0] * np.array(images.shape[1:])) if is_factor else np.resize(sizes, 2)
        rows, columns = (check_count(n, "An image's size") for n in shape)
        return resized(images, rows, columns, method or "nearest")

    return over_planes(A, resize, "im_resize")


def _cropped(image: Array) -> Array:
    """The image without its border of zeros; all of it if it is empty."""
    rows, columns = (np.flatnonzero(image.any(axis=axis)) for axis in (1, 0))
    return image[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else image


def _padded(image: Array, left: int, right: int, top: int, bottom: int) -> Array:
    """The image in a border of zeros. For small images `np.pad` is several times slower."""
    h, w = image.shape
    result = np.zeros((top + h + bottom, left + w + right))
    result[top : top + h, left : left + w] = image
    return result


@routine(fixed=True, raw=True, queued=True)
def im_box(A: Any, n: int | Sequence[int] | Array | None = None, alf: float | None = None) -> Any:
    """Cut off each image's empty border, add n empty lines, and pad to width / height = alf.

        B = A * im_box([], 0, 1) * im_resize([], (16, 16))

    n may be (left, right, top, bottom); `alf=0` skips the cut. Results of unequal size come back as
    a datafile, which `prdataset` reads once they have one size again. Unlike in PRTools, the
    padding is centred.

    >>> im_box(np.diag([0.0, 1, 1, 0]), 0, 2)
    array([[0., 1., 0., 0.],
           [0., 0., 1., 0.]])

    See also: im_center, im_resize
    """
    border = [check_count(b, "The border n", least=0) for b in np.ravel(0 if n is None else n)]
    if len(border) not in (1, 4):
        raise ValueError(f"The border n must be one number or (left, right, top, bottom), not {n}.")
    sides = border if len(border) == 4 else border * 4
    aspect = None if alf is None else check_number(alf, "alf", least=0)

    def box(image: Array) -> Array:
        image = _padded(image if aspect == 0 else _cropped(image), *sides)
        if not aspect:
            return image
        h, w = image.shape
        wider, taller = max(int(aspect * h + 0.5) - w, 0), max(int(w / aspect + 0.5) - h, 0)
        return _padded(image, wider // 2, wider - wider // 2, taller // 2, taller - taller // 2)

    def boxes(images: Array) -> list[Array]:
        count, h, w = images.shape
        h, w = h + sum(sides[2:]), w + sum(sides[:2])
        check_stack((count, max(h, w / aspect), max(w, h * aspect)) if aspect else (count, h, w))
        return [box(image) for image in images]

    return over_planes(A, boxes, "im_box")


@routine(fixed=True, raw=True, queued=True)
def im_center(A: Any, n: int = 0) -> Any:
    """Frame each image so that its centre of gravity is the middle pixel, with a border of n.

        B = A * im_center * im_resize

    >>> im_center(np.array([[0.0, 9, 1]]))
    array([[0., 9., 1.]])

    See also: im_box, im_mean
    """
    n = check_count(n, "The border n", least=0)

    def centre(image: Array) -> Array:
        image = _cropped(image)
        before = np.floor(centre_of_gravity(image[None])[0] + 0.5).astype(int)
        # How many more pixels lie after the centre than before it, across and down.
        dx, dy = np.array(image.shape[::-1]) - 1 - 2 * before
        return _padded(image, *(n + max(more, 0) for more in (dx, -dx, dy, -dy)))

    def centred(images: Array) -> list[Array]:
        check_stack(np.add(images.shape, (0, 2 * n, 2 * n)))
        return [centre(image) for image in images]

    return over_planes(A, centred, "im_center")


@routine(fixed=True, raw=True, queued=True)
def im_rotate(A: Any, alf: float | None = None) -> Any:
    """Rotate images anticlockwise by alf radians, keeping their size.

        B = im_rotate(A, np.pi / 4)
        B = im_rotate(A)                  lays each image's long axis horizontal

    >>> im_rotate(np.diag([1.0, 0]), np.pi / 2).round()
    array([[0., 0.],
           [1., 0.]])

    See also: im_resize, im_moments
    """
    rotate = require("skimage.transform").rotate

    def turn(images: Array) -> list[Array]:
        if alf is None:
            xx, xy, yy = moments(images, [(2, 0), (1, 1), (0, 2)], centre_of_gravity(images)).T
            angles = np.arctan2(2 * xy, xx - yy) / 2
        else:
            angles = np.full(len(images), check_number(alf, "alf"))
        return [
            rotate(image.copy(), angle, clip=False)
            for image, angle in zip(images, np.degrees(angles), strict=True)
        ]

    return over_planes(A, turn, "im_rotate")
