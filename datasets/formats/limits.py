"""Refusing, before anything is allocated, a small file that would fill the memory."""

from __future__ import annotations

import numpy as np

from prtoolbox.base import Array, TooLargeError, check_memory

_BYTES_HELD = 4
"""About how much memory a byte of a text file takes, as text and as numbers."""
_HARMLESS = 1 << 24
"""Up to so many bytes or cells, nothing is refused."""
_MOST_COMPRESSION = 200
"""Tables of measurements shrink about 3-fold, and those that are mostly zeros about 50-fold."""
_MOST_CELLS_A_VALUE = 2000
"""Word counts, the sparsest data in common use, have about one value in 500 cells."""


def check_text_size(size: int, packed: int) -> None:
    """Refuse so many bytes of text, which take `packed` bytes in their file."""
    if size > max(_HARMLESS, _MOST_COMPRESSION * packed):
        raise TooLargeError(
            f"The file's {packed:,} bytes unpack to {size:,} or more. If that is as it should be, "
            "save its table as plain text."
        )
    remedy = "Split the file, or convert it to .npy in pieces and give prdataset a memory map."
    check_memory(_BYTES_HELD * size, "Reading the table", remedy)


def empty_table(m: int, k: int, values: int, remedy: str = "Split the file.") -> Array:
    """An m x k matrix of zeros, for a file that holds at most so many values."""
    if m * k > max(_HARMLESS, _MOST_CELLS_A_VALUE * values):
        raise TooLargeError(
            f"A table of {m:,} by {k:,} would hold only {values:,} values. {remedy}"
        )
    check_memory(8 * m * k, f"A table of {m} by {k}", remedy)
    return np.zeros((m, k))
