"""SciPy's metrics get long vectors in pieces, so that Ctrl-C is seen between them."""

import numpy as np
from scipy.spatial import distance

from prtoolbox import proxm
from tests.support import assert_close


def test_the_pieces_are_small_and_make_up_the_matrix(monkeypatch):
    X, Y = np.random.default_rng(0).normal(size=(2, 200, 1000))
    cdist, terms = distance.cdist, []

    def counted(A, B, *args, **options):
        terms.append(len(A) * B.size)
        return cdist(A, B, *args, **options)

    monkeypatch.setattr(distance, "cdist", counted)
    assert_close(+(X * proxm(Y, "chebyshev")), cdist(X, Y, "chebyshev"))
    assert max(terms) < sum(terms) / 2
