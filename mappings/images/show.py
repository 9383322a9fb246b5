"""show: the objects of a dataset, or the axes of a projection, as pictures."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from prtoolbox.algebra import Affine, Chain, Datafile, Dataset, Mapping, as_dataset
from prtoolbox.base import Array, check_count, check_floats
from prtoolbox.mappings.classifiers import Sigmoid
from prtoolbox.mappings.images.planes import images_of
from prtoolbox.plots import axes_for, class_colour, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def show(A: Any, n: int | None = None, background: float = 0.5, *, ax: Axes | None = None) -> Axes:
    """Draw images in rows of n on one grey scale, and other objects as curves.

        show(A)
        show(A * pcam([], 10))        the axes of a projection, as images

    A plain matrix is one image. `background` is the shade between the images, from 0 to 1.

    >>> ax = show(im2obj(np.random.default_rng(0).random((6, 8, 8))), 3)

    See also: data2im, scatterd
    """
    ax = axes_for(ax)
    parts = _datasets(A)
    if parts[0].featsize is None:
        for B in parts:
            for curve, j in zip(B.data, B.nlab, strict=True):
                ax.plot(curve, color=class_colour(j) if j >= 0 else None, linewidth=0.8)
    else:
        images = [image for B in parts for image in images_of(B, "show")]
        across = check_count(n, "n") if n else math.ceil(math.sqrt(len(images)))
        ax.imshow(_tiled(images, across, background))
        ax.set_axis_off()
    ax.set_title(literal(parts[0].name))
    return ax


def _datasets(A: Any) -> list[Dataset]:
    """What is to be drawn: one dataset, or one for each file."""
    if isinstance(A, Datafile):
        return [A.item(i) for i in range(len(A))]
    if isinstance(A, Mapping):
        if (rot := _projection(A)) is None:
            raise TypeError(f"show draws a trained projection, such as pcam's, not {A.title}.")
        B, inputs = as_dataset(rot.T).replace(name=A.title), A.stages[0].inputs
        return [B.replace(columns=inputs) if inputs.shape else B]
    return [as_dataset(A[None] if isinstance(A, np.ndarray) and A.ndim == 2 else A)]


def _projection(W: Mapping) -> Array | None:
    """The matrix, (inputs, axes), of an affine mapping or of a linear discriminant, if W is one."""
    if isinstance(W, Sigmoid):
        return _projection(W.without_sigmoid())
    if isinstance(W, Chain) and len(W.plan) == 1:  # Its stages fuse into one.
        return _projection(W.plan[0])
    return W.rot if isinstance(W, Affine) else W.extras.get("rot")  # As in prmapping(f, rot=R).


def _tiled(images: list[Array], across: int, background: float) -> Array:
    """One picture, with values from 0 to 1; bands other than red, green and blue are averaged."""
    low, high = min(image.min() for image in images), max(image.max() for image in images)
    h, w = (max(image.shape[axis] for image in images) + 1 for axis in (0, 1))
    shape = math.ceil(len(images) / across) * h + 1, across * w + 1, 3
    check_floats(shape, "A picture", "Show fewer images, or fewer in a row.", copies=3)
    sheet = np.full(shape, background)
    for i, image in enumerate(map(np.atleast_3d, images)):
        colours = image if image.shape[2] == 3 else image.mean(axis=2, keepdims=True)
        tile = sheet[i // across * h + 1 :, i % across * w + 1 :][: len(image), : image.shape[1]]
        tile[:] = (colours - low) / (high - low or 1)
    return sheet
