"""Comparing what the header of an audio file promises with what the file holds.

libsndfile reads as much as both agree on, and says nothing of the rest. So a file that was cut
short, or whose header was never completed, would be read in part.
"""

from __future__ import annotations

import mmap
import os
import re
import struct
from typing import BinaryIO, NamedTuple

CUT_SHORT = "it is cut short"
_SEVERAL_STREAMS = "it holds several streams, of which only one would be read"

_SIZE_TOLERANCE = 100
"""The bytes by which some writers misstate the size of the audio, by counting the header in."""

_OPEN_SIZES = (0x7F000000, 1 << 31, 1 << 32, 1 << 63, 1 << 64)
"""Writers that cannot go back to the header put a size near one of these there, or else 0."""

_REACH = 1 << 16
"""The bytes that count as near: to such a size, or to the place where something should start."""

_FRAME_COUNTS = {"AVR": 26, "WVE": 18}
"""Where these formats have their number of frames, as four bytes with the highest first."""

_MPEG_SYNC = rb"\xff[\xe2-\xe7\xf2-\xf7\xfa-\xff][\x00-\xef]"
"""The start of an MPEG audio frame of a valid version, layer and bit rate."""

_FLAC_START = re.compile(rb"fLaC[\0\x80]\0\0\x22")
"""The mark of a FLAC stream, and the header of its 34 bytes of stream information (RFC 9639)."""

_XING = re.compile(rb"(?:Xing|Info)\0\0\0(.).{4}(.{4})", re.DOTALL)
"""The header that gives an MP3 file's length: flags, then the numbers of frames and of bytes."""

_XING_REACH = 56
"""The bytes at the start of the first frame in which that header must lie."""


class IncompleteError(ValueError):
    """The audio of a file cannot be read whole."""


class Stream(NamedTuple):
    """A form in which all of a file is decoded: `head`, and then the file from `rest` on."""

    head: bytes
    rest: int


class _Chunks(NamedTuple):
    """A format that is a series of chunks, each with a name and a size."""

    first: int
    """Where the first chunk starts."""
    header: str
    """A chunk's name and size, as `struct` spells them."""
    alignment: int = 2
    counted: int = 0
    """The bytes of a chunk's header that its size includes."""


_CHUNKED = {
    b"RIFF": _Chunks(12, "<4sI"),
    b"RF64": _Chunks(12, "<4sI"),
    b"RIFX": _Chunks(12, ">4sI"),
    b"FORM": _Chunks(12, ">4sI"),
    b"riff": _Chunks(40, "<4s12xQ", alignment=8, counted=24),
    b"caff": _Chunks(8, ">4sQ", alignment=1),
}
"""WAV in three forms, AIFF and 8SVX, Wave64 and CAF, by their first bytes."""


def check_header(file: BinaryIO, format: str, frames: int) -> Stream | None:
    """Raise if audio is missing. If there is more than the header says, give the way to all of it.

    `format` and `frames` are what libsndfile makes of the file.
    """
    size, magic = os.fstat(file.fileno()).st_size, _at(file, 0, 4)
    if format == "MP3":
        return _mpeg_stream(file)
    if magic in _CHUNKED:
        return _check_chunks(file, _CHUNKED[magic], size, frames)
    if format == "AU":
        start, stated = struct.unpack(">II" if magic == b".snd" else "<II", _at(file, 4, 8))
        _check_size(file, start, stated, size)
    if format == "VOC" and _at(file, size - 1, 1) != b"\0":  # The block that ends such a file.
        raise IncompleteError(CUT_SHORT)
    if frames < _stated_frames(file, format):
        raise IncompleteError(CUT_SHORT)
    return None


def check_ogg_pages(file: BinaryIO) -> None:
    """Raise unless the pages are whole and make one stream (RFC 3533, section 6).

    The last page need not be marked as such, since the recorders of some phones leave that out.
    """
    size, at, pages = os.fstat(file.fileno()).st_size, 0, 0
    fixed = struct.Struct("<4s14xI4xB")  # The mark, the page's number and its number of segments.
    while len(header := _at(file, at, fixed.size)) == fixed.size and header.startswith(b"OggS"):
        _, number, segments = fixed.unpack(header)
        if number == 0 and pages:
            raise IncompleteError(_SEVERAL_STREAMS)
        at, pages = at + fixed.size + segments + sum(file.read(segments)), pages + 1
    if at > size or not _is_trailer(_at(file, at, _REACH)):
        raise IncompleteError(CUT_SHORT)


def check_flac_streams(path: str) -> None:
    """Raise if FLAC files were joined byte by byte. It reads the whole file."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if len(_FLAC_START.findall(content)) > 1:
            raise IncompleteError(_SEVERAL_STREAMS)


def _at(file: BinaryIO, place: int, count: int) -> bytes:
    file.seek(place)
    return file.read(count)


def _is_trailer(content: bytes) -> bool:
    """Whether this is what may follow the audio of any format: nothing, padding or a tag."""
    return not content.strip(b"\0") or content.startswith((b"TAG", b"ID3", b"APETAGEX"))


def _stated_frames(file: BinaryIO, format: str) -> int:
    """The number of frames in the header of a format that has one; otherwise 0."""
    if format in _FRAME_COUNTS:
        return int.from_bytes(_at(file, _FRAME_COUNTS[format], 4), "big")
    if format == "NIST" and (found := re.search(rb"sample_count -i (\d+)", _at(file, 0, 1024))):
        return int(found[1])
    return 0


def _check_chunks(file: BinaryIO, chunks: _Chunks, size: int, frames: int) -> Stream | None:
    """`check_header` for a series of chunks, one of which holds the audio."""
    at, header_size, long_size = chunks.first, struct.calcsize(chunks.header), None
    while at + header_size <= size:
        name, stated = struct.unpack(chunks.header, _at(file, at, header_size))
        start, stated = at + header_size, max(stated - chunks.counted, 0)
        if name == b"ds64":  # RF64 has the sizes of the file and of the audio here.
            long_size = int.from_bytes(_at(file, start + 8, 8), "little")
        elif name in (b"data", b"SSND", b"BODY"):
            stated = stated if long_size is None else long_size
            if not frames and _at(file, 0, 4) == b"RIFF" and not _is_chunk(file, start, size):
                return Stream(_at(file, 0, start - 4) + b"\xff" * 4, start)
            if stated and frames:
                _check_size(file, start, stated, size, chunks.alignment)
            break
        at = start + stated + -stated % chunks.alignment
    return None


def _is_chunk(file: BinaryIO, at: int, size: int) -> bool:
    """Whether a chunk starts here: a name in print, and a size that fits in either byte order."""
    header = _at(file, at, 8)
    length = min(int.from_bytes(header[4:], "little"), int.from_bytes(header[4:], "big"))
    return re.match(b"[ -~]{4}", header) is not None and at + length <= size


def _check_size(file: BinaryIO, start: int, stated: int, size: int, alignment: int = 1) -> None:
    """Raise unless the audio ends where the file does, or where something else starts."""
    end = start + stated
    if end > size + _SIZE_TOLERANCE and all(abs(stated - n) > _REACH for n in _OPEN_SIZES):
        raise IncompleteError(CUT_SHORT)
    if end >= size - _SIZE_TOLERANCE or _is_trailer(_at(file, end, _REACH)):
        return
    # Not all writers pad a chunk. Those of Wave64 have a longer name, which starts in print.
    padded = end + -stated % alignment
    is_wave64_chunk = alignment == 8 and _at(file, padded, 4).isalpha()
    if not (_is_chunk(file, end, size) or _is_chunk(file, padded, size) or is_wave64_chunk):
        raise IncompleteError(f"its header leaves {size - end:,} of its {size:,} bytes unexplained")


def _mpeg_stream(file: BinaryIO) -> Stream | None:
    """The frames alone, unless the first one counts them all.

    Without a count libsndfile guesses one from the first bit rate, and stops there. Files that
    were joined end to end have the count of the first.
    """
    start = 0
    while (tag := _at(file, start, 10)).startswith(b"ID3"):  # It ends in a size, 7 bits a byte.
        start += len(tag) + sum(byte << 7 * i for i, byte in enumerate(reversed(tag[6:])))
    if sync := re.search(_MPEG_SYNC, _at(file, start, _REACH)):
        start += sync.start()
    head = _at(file, start, _XING_REACH)
    if not (xing := _XING.search(head)):
        return Stream(b"", start)
    has_both_counts = xing[1][0] & 3 == 3
    after = _at(file, start + int.from_bytes(xing[2], "big"), 256) if has_both_counts else b""
    if re.match(rb"(TAG.{125})?(ID3|%s)" % _MPEG_SYNC, after, re.DOTALL):
        return Stream(head[: xing.start()] + bytes(4), start + xing.start() + 4)
    return None
