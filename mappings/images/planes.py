"""Running a function of grey images over plain arrays and datasets, band by band."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from prtoolbox.algebra import Dataset, Image, as_dataset, check_values
from prtoolbox.base import Array, as_floats, check_floats
from prtoolbox.mappings.images.held import held

PlaneFunction = Callable[[Array], Array | Sequence[Array]]
"""Takes grey images as (images, rows, columns), and gives an image or a vector for each."""


def images_of(A: Dataset, who: str) -> Array:
    """The objects as an array of (images, rows, columns) or (images, rows, columns, bands)."""
    if A.featsize is None:
        raise ValueError(
            f"{who} needs images, but the dataset has no image size. Make it with im2obj, or "
            "give the size with setfeatsize(A, (rows, columns))."
        )
    return np.asarray(A.data).reshape(len(A), *A.featsize)


def check_stack(shape: Any) -> None:
    """Refuse to make (images, rows, columns) that do not fit in memory with their working copy."""
    check_floats(shape, "A stack of images", "Make them smaller, or map fewer.", copies=2)


def over_planes(A: Any, func: PlaneFunction, who: str, names: Sequence[str] = ()) -> Any:
    """Apply a function to each band of each image; `names` labels the measurements of a band.

    A plain matrix is one image, and a plain array of more dimensions a stack of them. For a
    dataset the result is a dataset, or a datafile if the images come out in different sizes.
    """
    if not isinstance(A, Dataset):
        images = as_floats(A)
        if images.ndim < 2:
            raise ValueError(f"{who} needs an image, which has rows and columns; got a vector.")
        check_values(as_dataset(images, identify=False), who)
        results = _results(images[None] if images.ndim == 2 else images, func)
        return results[0] if images.ndim == 2 else results
    results = _results(images_of(A, who), func)
    if isinstance(results, list):
        return held(results, A)
    columns = Image.of(results.shape[1:]) if results.ndim > 2 else None
    B = A.with_data(as_floats(results).reshape(len(A), -1), columns)
    return B.with_featlab(np.resize(names, B.shape[1])) if names else B


def _results(images: Array, func: PlaneFunction) -> Array | list[Array]:
    """The result for each image: one array if they have one size, and otherwise a list.

    The images that come from the bands become bands again, and their vectors are joined.
    """
    if images.ndim == 3:
        results = func(images)
    else:
        bands = [func(images[..., band]) for band in range(images.shape[3])]
        if any(len({plane.shape for plane in each}) > 1 for each in zip(*bands, strict=True)):
            raise ValueError("The bands of an image come out in different sizes; use grey images.")
        join = np.dstack if bands[0][0].ndim == 2 else np.hstack
        results = [join(each) for each in zip(*bands, strict=True)]
    if isinstance(results, np.ndarray) or len({result.shape for result in results}) == 1:
        return np.asarray(results)
    return list(results)
