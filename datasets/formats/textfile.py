"""Reading the lines of a text file, which may be compressed."""

from __future__ import annotations

import importlib
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from prtoolbox.base import check_count
from prtoolbox.datasets.formats.limits import check_text_size
from prtoolbox.datasets.formats.options import LoadOptions
from prtoolbox.storage.faults import UnknownContentError, as_damage

_COMPRESSED = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d1AY)|(?P<lzma>\xfd7zXZ)|(?P<zip>PK\x03\x04)"
)
"""How each kind of compressed file starts."""
_PIECE = 1 << 18


def inner_name(path: Path) -> Path:
    """The name of a file without the suffix of its compression."""
    return Path(path.stem if path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip") else path.name)


def zipped_files(archive: zipfile.ZipFile) -> list[str]:
    """The names in a ZIP archive, without folders and the notes that macOS adds."""
    return [x for x in archive.namelist() if not (x.endswith("/") or x.startswith("__MACOSX"))]


@contextmanager
def unpacking(kind: str) -> Iterator[None]:
    """Turn a library's errors into one clear error, which speaks of damage only if there is any."""
    with as_damage(kind):
        try:
            yield
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            MemoryError,
            UnknownContentError,
        ):
            raise
        except Exception as error:
            raise UnknownContentError(
                f"The file cannot be read as {kind} ({type(error).__name__}: {str(error)[:200]}). "
                "Save it again in a plain form, without a password."
            ) from error


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file, unpacked as it is read."""
    with path.open("rb") as file:
        if not (match := _COMPRESSED.match(file.peek())):
            yield file
        elif match.lastgroup == "zip":
            with unpacking("a ZIP archive"), zipfile.ZipFile(file) as archive:
                yield archive.open(zipped_files(archive)[0])
        else:
            with as_damage(f"compressed by {match.lastgroup}"):
                yield importlib.import_module(str(match.lastgroup)).open(file)


def read_lines(path: Path, options: LoadOptions) -> list[str]:
    """The lines of a text file without their ends; the skipped ones are empty."""
    packed, data = path.stat().st_size, bytearray()
    check_text_size(packed, packed)
    with opened(path) as file:
        while piece := file.read(_PIECE):
            data += piece
            check_text_size(len(data), packed)
    try:
        text = data.decode(options.encoding or "utf-8").removeprefix("\ufeff")
        if "\0" in text[:4]:  # UTF-16 without its mark, or no text at all.
            raise UnicodeError
    except UnicodeError:
        raise ValueError(
            f"This is not {options.encoding or 'UTF-8'} text. If it is a text table, name its "
            "encoding, as in encoding='cp1252' or encoding='utf-16'. Otherwise it is of a format "
            "that prload does not read; save it as CSV, .xlsx or .npy."
        ) from None
    del data
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    if not lines[-1].strip("\x1a"):  # The end-of-file mark of DOS.
        lines.pop()
    for row in skipped(options.skip, len(lines)):
        lines[row - 1] = ""
    return lines


def skipped(skip: int | Sequence[int] | None, rows: int) -> Sequence[int]:
    """The rows that `skip` names, counted from 1."""
    if isinstance(skip, Iterable):
        return [check_count(row, "A row in skip", most=rows) for row in skip]
    return range(1, check_count(skip or 0, "skip", least=0, most=rows) + 1)
