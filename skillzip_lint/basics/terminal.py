"""Putting skill text on a terminal or into a log, where it must stay text."""

import unicodedata
from typing import NamedTuple

from skillzip_lint.basics.patterns import regex

_CONTROL = regex("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CODES = {
    "error": "1;31",
    "warning": "1;33",
    "info": "1;36",
    "bold": "1",
    "frame": "1;34",
    "good": "32",
}


def printable(text: str) -> str:
    """One line with no escape sequence in it, and nothing that a CI runner takes for a command."""
    if not text.isprintable():
        text = _CONTROL.sub("\ufffd", text.replace("\t", "    "))
    text = text.replace("##[", "## [")
    return "./" + text if text.lstrip().startswith("::") else text


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def shortened(text: str, length: int) -> str:
    """On one line, and cut to this many characters."""
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def table(rows: list[list[str]], left: int = 1) -> list[str]:
    """Aligned columns: the first `left` of them to the left, the rest to the right."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(width(row[column]) for row in rows) for column in range(len(rows[0]))]

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - width(cell))
        return cell + gap if column < left else gap + cell

    return ["  ".join(padded(cell, n) for n, cell in enumerate(row)).rstrip() for row in rows]


class Style(NamedTuple):
    colour: bool = False

    def __call__(self, text: str, role: str) -> str:
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour else text
