"""Where a text refers to numbered steps and sections, and which of them a skill has."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import is_mixed_up
from skillzip_lint.markdown.heading_numbers import numbers
from skillzip_lint.words.route_words import ELSEWHERE, EVERYDAY, FORMER, OF, SECTION, SEE, STEP

NEAR_BYTES = 120

_NUMBER = r"(?!0\d)(\d{1,2}+(?:\.\d{1,2}+)*+)(?![0-9A-Za-z%+])"
_WORD = f"({STEP}|{SECTION})"
_AFTER_A_FILE = regex(rf"[`*)]{{0,3}}+(?:'s|,)? ?(?i:{_WORD}) ?{_NUMBER}".encode())
_LABEL = regex(
    rf"(?im)^(?:#++ [^\n]{{0,80}}?|[^\w\n]*+(?:\d++\. [^\w\n]*+)?){_WORD}s? ?+"
    r"(\d{1,2}+(?:\.\d++)*+)(?: ?(?:[-–~&+/,]|and|to) ?(\d{1,2}+))?"
)
"""A step that a line or a heading introduces, or a range of them."""
_ITEM = regex(rb"[ \t]*+(\d++)")
_TITLE = regex(r"(?: ?[(（:：]| [—–-]) ?[*\"“]*+([^\n()（）*\"”|.,;\]。，]{3,80}+)")
_SENTENCE_END = regex(r"[.!?] |。|\n\s*\n|\n\s*(?:[-*|]|\d+\.) ")
_ELSEWHERE = regex(rf"{ELSEWHERE}|[`*\[/][a-z]++(?:-[a-z0-9]++)++[`*\] ]|\]\(")
_FORMER = regex(FORMER)
_OWNER_BEFORE = regex(rf"(?:{_WORD} ?[\w.]{{1,5}}+,? |'s |\w-\w{{1,20}}+ |[\w-])\Z", re.ASCII)
_OWNER_AFTER = regex(rf" (?:{OF}) (?!this\b)")
_SEE = regex(rf"(?:{SEE}) ?\**\Z")

Steps = dict[str, Block]
"""Headings by their number as it is written."""


class Mention(NamedTuple):
    source: Document
    start: int
    end: int
    word: str
    number: str
    target: Document


class Defined(NamedTuple):
    labels: set[tuple[str, str]]
    """The word and number of each step."""
    items: dict[str, set[tuple[str, Block | None]]]
    """For each number, the files and headings under which a list has such an item."""


def steps_of(document: Document) -> dict[str, Steps]:
    """By their word. Headings that have only a number are sections."""
    found: dict[str, Steps] = {}
    for heading, number in document.derive(numbers).items():
        if number.is_step or number.series in ("", "section"):
            found.setdefault(number.series or "section", {}).setdefault(number.written, heading)
    return {word: steps for word, steps in found.items() if len(steps) > 1}


def _word(written: str) -> str:
    return written.lower().replace("§", "section")


@cache
def _mention_patterns(word: str) -> list[re.Pattern[bytes]]:
    """Each starts with plain bytes, which makes a search many times faster."""
    forms = {word, word.capitalize(), word.upper()} if not word.isascii() else {word}
    forms |= {"§"} if word == "section" else set()
    return [re.compile(f"{form} ?{_NUMBER}".encode()) for form in sorted(forms)]


def mentions_within(document: Document) -> Iterator[Mention]:
    for word in document.derive(steps_of):
        lower = document.data.lower()
        for pattern in _mention_patterns(word):
            for found in pattern.finditer(lower, document.body_start):
                if not lower.endswith(b"# ", 0, found.start()):
                    yield Mention(
                        document, found.start(), found.end(), word, found[1].decode(), document
                    )


def mentions_from_outside(bundle: Bundle, target: Document) -> Iterator[Mention]:
    """Those that follow the name of `target` in another file of the skill."""
    for edge in bundle.derive(Graph).incoming.get(target.path, ()):
        source = bundle.document(edge.source)
        found = source and _AFTER_A_FILE.match(source.data, edge.reference.end)
        if source and found and source is not target:
            word = _word(found[1].decode())
            yield Mention(source, found.start(1), found.end(), word, found[2].decode(), target)


def numbers_defined(bundle: Bundle) -> Defined:
    defined = Defined(set(), {})
    for document in bundle.derive(Graph).documents:
        for word, first, last in _LABEL.findall(document.data.decode()):
            whole = first.partition(".")[0]
            covered = (first, whole, *map(str, range(int(whole), int(last or 0) + 1)))
            defined.labels.update((_word(word), number) for number in covered)
        for block in document.blocks:
            if block.kind == "item" and (item := _ITEM.match(document.data, block.start)):
                place = document.path, document.heading_above(block.start)
                defined.items.setdefault(item[1].decode(), set()).add(place)
    return defined


def title_after(mention: Mention) -> str:
    """The title in "Step 3 (Sign)" or "Step 3: Sign", in lower case."""
    found = _TITLE.match(mention.source.text(mention.end, mention.end + NEAR_BYTES))
    return found[1].strip().lower() if found else ""


def is_text(mention: Mention) -> bool:
    document, at = mention.source, mention.start
    is_prose = document.block_at(at).kind in ("paragraph", "item", "table")
    return is_prose and not document.code_span_at(at) and not is_mixed_up(document, at)


def is_about_own_text(mention: Mention) -> bool:
    """Whether nothing in its sentence suggests another text's steps, or a step that has gone."""
    document = mention.source
    before = document.text(max(mention.start - NEAR_BYTES, 0), mention.start).lower()
    after = document.text(mention.end, mention.end + NEAR_BYTES).lower()
    before, after = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]
    if _FORMER.search(before + after):
        return False
    if mention.target is not document:
        return True
    if _ELSEWHERE.search(before + after) or _OWNER_BEFORE.search(before):
        return False
    return not _OWNER_AFTER.match(after) and (
        mention.word not in EVERYDAY or bool(_SEE.search(before))
    )
