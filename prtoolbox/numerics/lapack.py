"""Decompositions of large matrices that Ctrl-C need not wait for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from prtoolbox.base import Array, interruptible

_QUICK = 1e9
"""Up to this many rows times columns times the lesser of them, LAPACK takes well under a second."""


def lapack(routine: Callable[..., Any], M: Array, *args: Any) -> Any:
    """`routine(M, *args)` for a function of `numpy.linalg`, in a way that Ctrl-C interrupts."""
    if M.size * min(M.shape) <= _QUICK:
        return routine(M, *args)
    from concurrent.futures import ThreadPoolExecutor

    # Python waits for a pool's thread before it exits. OpenBLAS can hang if it exits during a call.
    pool = ThreadPoolExecutor(1)
    try:
        return interruptible(pool.submit(routine, M, *args).result)
    finally:
        pool.shutdown(wait=False)
