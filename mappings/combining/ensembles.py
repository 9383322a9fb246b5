"""What the routines that train many members share."""

from __future__ import annotations

from typing import Any

from prtoolbox.base import check_count, check_memory

_MEMBER_BYTES = 4000
"""About the least that a trained mapping takes, with the Python objects that hold its arrays."""


def checked_members(n: Any, what: str) -> int:
    """The number of members, if memory can hold so many."""
    n = check_count(n, what)
    check_memory(n * _MEMBER_BYTES, f"An ensemble of {n:,} classifiers", "Ask for fewer.")
    return n
