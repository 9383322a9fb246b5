"""Listing the variables of a version 5 MATLAB file, and checking them before a library reads them.

SciPy and mat-io trust the tags of the elements, and a wrong one can crash the interpreter. A
compressed variable has a checksum, and the others are walked from tag to tag. The codes are those
of MathWorks' manual "MAT-File Format".
"""

from __future__ import annotations

import io
import math
import os
import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO, NamedTuple

HEADER_BYTES = 128
"""The header ends with two bytes for the version, and "IM" or "MI" for the byte order."""

# The types of element: numbers and text (miINT8 to miUTF32), miMATRIX and miCOMPRESSED.
_DATA = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_ARRAY, _COMPRESSED = 14, 15
# The classes of array: cell, structure and object; sparse; those that hold text or numbers; and an
# object of a `classdef`, whose content lies in a last variable without a name.
_CONTAINERS, _SPARSE, _LEAVES, _CLASSDEF = (1, 2, 3), 5, range(4, 16), 17
_NUMBERS = range(6, 16)
_COMPLEX_FLAG, _LOGICAL_FLAG = 1 << 11, 1 << 9
_TAG = 8

_PREVIEW = 1 << 12
"""The bytes at the start of a variable in which its shape and its name are sure to lie."""

_LARGEST = HEADER_BYTES + _TAG + (1 << 32)
"""The bytes of a file of one variable, whose tag counts them in 32 bits."""

_BLOCK = 1 << 20
"""The bytes that are unpacked at a time."""


class StoredVariable(NamedTuple):
    """Where a variable lies in the file, and what its first parts say."""

    start: int
    size: int
    is_compressed: bool
    name: str
    shape: tuple[int, ...] = ()
    classdef: str = ""
    """The class, if it is one such as `string` or `table`."""
    is_real: bool = False
    """Whether it is an array of real numbers, all of whose tags have been seen."""


def list_variables(file: IO[bytes], order: str) -> Iterator[StoredVariable]:
    """Each variable, with its tags checked unless it is compressed; `order` is '<' or '>'."""
    for kind, start, size in _elements(file, order, HEADER_BYTES, file.seek(0, os.SEEK_END)):
        file.seek(start)
        if kind == _COMPRESSED:
            preview = zlib.decompressobj().decompress(file.read(min(size, _BLOCK)), _PREVIEW)[_TAG:]
        else:
            preview = file.read(min(size, _PREVIEW))
            _check_array(file, order, start, size)
        yield _described(preview, order, (start, size, kind == _COMPRESSED))


def _described(preview: bytes, order: str, place: tuple[int, int, bool]) -> StoredVariable:
    """The variable whose array starts with these bytes."""
    elements = _elements(io.BytesIO(preview), order, 0, _LARGEST)
    parts = (preview[at : at + length] for _, at, length in elements)
    flags, _ = struct.unpack(order + "II", next(parts))
    if flags & 0xFF == _CLASSDEF:
        name, _, classname = (part.decode("latin-1") for part in islice(parts, 3))
        return StoredVariable(*place, name, classdef=classname)
    sizes, name = next(parts), next(parts).decode("latin-1")
    shape = struct.unpack(f"{order}{len(sizes) // 4}I", sizes)
    is_real = flags & 0xFF in _NUMBERS and not flags & (_COMPLEX_FLAG | _LOGICAL_FLAG)
    return StoredVariable(*place, name, shape, is_real=is_real and next(elements)[0] in _DATA)


def unpacked(file: IO[bytes], order: str, variable: StoredVariable) -> IO[bytes]:
    """A file that holds the variable, and in which its checksum or tags have been verified."""
    if variable.size > _BLOCK and (variable.is_real or not variable.is_compressed):
        return file  # Passing over the other variables is faster than a copy.
    file.seek(0)
    alone = io.BytesIO()
    alone.write(file.read(HEADER_BYTES))
    if not variable.is_compressed:
        file.seek(variable.start - _TAG)
        alone.write(file.read(_TAG + variable.size))
        return alone
    file.seek(variable.start)
    stream = zlib.decompressobj()
    for done in range(0, variable.size, _BLOCK):
        alone.write(stream.decompress(file.read(min(_BLOCK, variable.size - done))))
        if alone.tell() > _LARGEST:
            raise ValueError(f"{variable.name} unpacks to more than a variable can hold")
    # Some writers leave out the end of the stream, and with it the checksum.
    if not stream.eof and len([*list_variables(alone, order)]) != 1:
        raise ValueError(f"{variable.name} does not unpack to one variable")
    return alone


def check_object_data(file: IO[bytes], order: str, variable: StoredVariable) -> None:
    """Check the variable without a name. Its bytes are a file in turn, with a header of 8 bytes."""
    if variable.is_compressed:
        unpacked(file, order, variable._replace(is_real=False))
        return
    *_, (_, at, length) = _elements(file, order, variable.start, variable.start + variable.size)
    for _, start, size in _elements(file, order, at + _TAG, at + length):
        _check_array(file, order, start, size)


def _elements(file: IO[bytes], order: str, at: int, stop: int) -> Iterator[tuple[int, int, int]]:
    """The type, start and size of each element in a stretch of the file."""
    while at < stop:
        file.seek(at)
        kind, size = struct.unpack(order + "II", file.read(8))
        start = at + 8
        if kind >> 16:  # Up to four bytes of data share the tag's room.
            kind, size, start = kind & 0xFFFF, kind >> 16, at + 4
        if kind not in (*_DATA, _ARRAY, _COMPRESSED) or start + size > stop:
            raise ValueError(f"the element at byte {at} makes no sense")
        yield kind, start, size
        padding = 0 if kind == _COMPRESSED else (at - start - size) % 8
        at = start + size + padding


def _check_array(file: IO[bytes], order: str, start: int, size: int) -> None:
    """An array's parts are its flags, its shape, its name and then its contents."""

    def integers(place: int) -> tuple[int, ...]:
        _, at, length = parts[place]
        file.seek(at)
        return struct.unpack(f"{order}{length // 4}I", file.read(length))

    if not (parts := list(_elements(file, order, start, start + size))):
        return
    flags = integers(0)
    if (cls := flags[0] & 0xFF) in _LEAVES:
        indices = 2 if cls == _SPARSE else 0
        values = 2 if flags[0] & _COMPLEX_FLAG else 1
        sound = len(parts) == 3 + indices + values and all(kind in _DATA for kind, _, _ in parts)
        sound = sound and len(flags) == 2 and len(integers(1)) >= 2
    else:  # A container cannot have more entries than bytes.
        sound = cls not in _CONTAINERS or math.prod(integers(1)) <= size
    if not sound:
        raise ValueError(f"the array at byte {start} lacks some of its parts")
    for kind, at, length in parts:
        if kind == _ARRAY:
            _check_array(file, order, at, length)
