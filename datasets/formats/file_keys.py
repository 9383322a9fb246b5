"""The identity of a file, which changes with its content."""

from __future__ import annotations

import os
import time
import zlib

from prtoolbox.data import is_from_version_1, keys_from

_READ_WHOLE = 1 << 18
"""Files of up to so many bytes are known by all of their content."""

_SAMPLE = 1 << 12
"""Larger ones by so many bytes at either end, their size and the time of their last change."""

_CLOCK_TICK = 0.02
"""Seconds. Two writes within this time can leave a file with the same time of change."""


def path_key(path: str | os.PathLike[str]) -> int:
    """The key of a place in the file system, however it is reached."""
    return int(keys_from(os.fsencode(os.path.realpath(path)), 1)[0])


def file_key(path: str) -> int:
    """The key of the file as it is now."""
    return path_key(path) ^ _checksum(path)


def _checksum(path: str) -> int:
    status = os.stat(path)
    if status.st_size <= _READ_WHOLE:
        with open(path, "rb", buffering=0) as file:
            return zlib.crc32(file.read())
    if 0 <= (age := time.time() - status.st_mtime) < _CLOCK_TICK:
        time.sleep(_CLOCK_TICK - age)  # So that the next write is sure to show.
    with open(path, "rb", buffering=0) as file:
        start = file.read(_SAMPLE)
        file.seek(-_SAMPLE, os.SEEK_END)
        return zlib.crc32(b"%d %d" % (status.st_size, status.st_mtime_ns) + start + file.read())


def check_unchanged(path: str, key: int) -> None:
    """Refuse a file that is no longer the object with this key."""
    if not os.path.isfile(path):
        raise ValueError(f"The file {path} is gone. Put it back, or call prdatafile again.")
    if not is_from_version_1(key) and key != file_key(path):
        raise ValueError(
            f"The file {path} has changed since the datafile was made, so it is another object. "
            "Call prdatafile again."
        )
