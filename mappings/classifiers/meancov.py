"""meancov: class means and covariances."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.algebra import Dataset, as_dataset, class_data, routine
from prtoolbox.base import check_count, check_memory


@routine(terminal=True, outputs=("G",), weights="used")
def meancov(A: Dataset, n: int = 0, *, nargout: int | None = None) -> tuple[Any, Any]:
    """The mean and the covariance of each class.

        U = meancov(A)
        U, G = meancov(A, n, nargout=2)

    U is a dataset with one row for each class that has objects. G[j] is the covariance of row j:
    classes count along the first axis, not the last as in PRTools. Its divisor is the class size
    less 1, or with n=1 the class size. Unlabelled data gives a plain vector and one matrix.

    >>> U, G = meancov(prdataset([[0], [2], [5], [9]], ["a", "a", "b", "b"]), nargout=2)
    >>> U.data.ravel().tolist(), G.ravel().tolist()
    ([1.0, 7.0], [2.0, 8.0])

    See also: gendatgauss, gaussm, nmc
    """
    B, ddof = A.as_classes(), 1 - check_count(n, "n", least=0, most=1)
    moments, wants_covariances = class_data(B), (nargout or 1) > 1
    means, covariances = moments.covariances(ddof) if wants_covariances else (moments.means(), [])
    size = 8 * len(covariances) * A.shape[1] ** 2
    check_memory(size, "A covariance for each class", "Use pcam first.")
    G = np.array([each.matrix for each in covariances])
    if not A.class_sizes.any():
        return means[0], G[0] if covariances else None
    U = as_dataset(means).replace(nlab=np.arange(len(means)), lablist=B.lablist)
    return U.replace(prior=B.class_priors, columns=A.columns), G
