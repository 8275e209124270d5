"""The headings of a document by parent, and the numbers that they start with."""

from functools import lru_cache
from typing import NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.words.route_words import CHINESE_DIGITS, CHINESE_TEN, STEP

TITLE_MARKS = b"#*_: \t\r\n"

_NUMBER = regex(
    r"[^\w#$~<>]*+(?:"
    rf"(?:(?P<word>{STEP}|[^\W\d_]++(?= ))\s*+)?"
    r"(?P<digits>\d{1,2}+(?:\.\d{1,2}+)*+)"
    r"(?P<mark>\.(?![0-9a-z])|[):：、）](?![0-9])|\s*+[—–]|\s++-\s|\s|$)|"
    rf"第?(?P<chinese>[{CHINESE_DIGITS}{CHINESE_TEN}]{{1,3}})(?P<unit>[、步]))"
)
_STEP = regex(STEP)
_MAY_BE_NUMBERED = regex(rb"[0-9\xe3\xe6]")
"""A digit, or the first byte of `、` or `步`."""


class Number(NamedTuple):
    series: str
    """The word before it, if any: "step" in "Step 2.1"."""
    parts: tuple[int, ...]
    written: str
    title: str
    """What follows it, in lower case."""
    has_mark: bool = True
    """Whether a colon, a dash or the like sets it off from the title."""

    @property
    def is_step(self) -> bool:
        return bool(_STEP.fullmatch(self.series))


def siblings(document: Document) -> list[list[Block]]:
    """Each group of several headings that have one level and one parent."""
    groups: dict[tuple[Block | None, int], list[Block]] = {}
    for heading, parent in document.parent_headings.items():
        groups.setdefault((parent, heading.level), []).append(heading)
    return [group for group in groups.values() if len(group) > 1]


def title_of(document: Document, heading: Block) -> str:
    """Without its marks, in lower case. Much cheaper than its plain text."""
    return document.data[heading.start : heading.end].strip(TITLE_MARKS).decode().lower()


@lru_cache(maxsize=4096)
def number_in(title: str) -> Number | None:
    found = _NUMBER.match(title)
    if not found:
        return None
    rest = title[found.end() :].strip("*_:：.—–- ")
    if found["chinese"]:
        return Number(found["unit"], (_chinese(found["chinese"]),), found["chinese"], rest)
    word, digits = found["word"] or "", found["digits"]
    is_bare = not found["mark"].strip()
    if is_bare and not (_STEP.fullmatch(word) or (not word and "." in digits)):
        return None  # "3 ways to sign", "Python 3"
    if word and "." in digits and not _STEP.fullmatch(word):
        return None  # a version or a citation: "Gemini 2.5", "Guideline 5.1"
    return Number(word, tuple(map(int, digits.split("."))), digits, rest, not is_bare)


def _chinese(number: str) -> int:
    tens, ten, ones = number.rpartition(CHINESE_TEN)
    value = CHINESE_DIGITS.find(ones) + 1 if ones else 0
    return value + 10 * (CHINESE_DIGITS.find(tens) + 1) if ten else value


def numbers(document: Document) -> dict[Block, Number]:
    """The headings that start with a number."""
    data = document.data
    likely = (h for h in document.headings if _MAY_BE_NUMBERED.search(data, h.start, h.end))
    found = ((heading, number_in(title_of(document, heading))) for heading in likely)
    return {heading: number for heading, number in found if number}
