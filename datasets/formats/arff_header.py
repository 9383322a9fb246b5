"""The tokens of an ARFF file, and its declarations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from prtoolbox.datasets.formats.tables.table import LONGEST_WORD

_TOKEN = re.compile(r"""[^\s,%'"{}]+|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}]|%.*|['"].*""")
"""A word, a quotation, a brace, a comment or an open quotation. Commas and blanks part them."""
_CLOSED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|u[0-9a-fA-F]{4}|.)")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_NUMERIC = ("numeric", "real", "integer")


class Attribute(NamedTuple):
    """A declared column."""

    name: str
    kind: str
    """'numeric', 'nominal', 'string', 'date' or 'relational'."""
    levels: list[str]
    parts: list[Attribute]
    """The attributes inside a relational one."""


def tokens(line: str) -> list[str]:
    """The tokens of a line, with their quotes and without a comment."""
    found = _TOKEN.findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    elif found and found[-1][0] in "'\"" and not _CLOSED.fullmatch(found[-1]):
        raise ValueError("A quotation is not closed.")
    return found


def unquoted(token: str) -> str:
    """The text that a token stands for."""
    return _ESCAPE.sub(_unescaped, token[1:-1]) if token[0] in "'\"" else token


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) > 1 else _CONTROLS.get(code, code)


def read_header(lines: Iterator[tuple[int, str]]) -> list[Attribute]:
    """The attributes that the numbered lines declare. The lines are read up to `@data`."""
    attributes: list[Attribute] = []
    current = attributes
    for row, line in lines:
        try:
            words = [] if line.lstrip().lower().startswith("@relation") else tokens(line)
            keyword = words[0].lower() if words else ""
            if keyword == "@attribute":
                current.append(attribute := _attribute(words[1:]))
                if attribute.kind == "relational":
                    current = attribute.parts
            elif keyword == "@end":
                current = attributes
            elif keyword == "@data" and attributes:
                return attributes
            elif words:
                raise ValueError(f"{words[0][:40]!r} stands where an @attribute belongs.")
        except ValueError as error:
            raise ValueError(f"Row {row}: {error} Mend that line of the ARFF header.") from None
    raise ValueError("There is no line @data, so this is no ARFF file, or it is cut short.")


def _attribute(words: list[str]) -> Attribute:
    if len(words) < 2:
        raise ValueError("An attribute needs a name and a type.")
    name, kind = unquoted(words[0]), words[1].lower()
    if kind == "{":
        if words[-1] != "}":
            raise ValueError("The values do not end with }.")
        levels = [*dict.fromkeys(map(unquoted, words[2:-1]))]
        if max(map(len, levels), default=0) > LONGEST_WORD:
            raise ValueError(f"A value has over {LONGEST_WORD} characters.")
        return Attribute(name, "nominal", levels, [])
    if kind not in (*_NUMERIC, "string", "date", "relational"):
        raise ValueError(f"{words[1][:40]!r} is no type; a name with blanks needs quotes.")
    return Attribute(name, "numeric" if kind in _NUMERIC else kind, [], [])
