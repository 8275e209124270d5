"""Sections and runs of blocks that a file holds twice because they were pasted twice."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.dependence import points_back
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.scopes import Scopes, label_of

MIN_SECTION_BYTES, MIN_RUN_BYTES = 60, 160
MIN_RUN_OF_TEXT = 3
MAX_ADDED_SHARE = 1 / 3


class Paste(NamedTuple):
    """Both are headings, list items and other top-level blocks, in order."""

    copy: list[Block]
    original: list[Block]


def passages(blocks: list[Block]) -> list[Block]:
    """Lists are taken apart, since two that follow each other are parsed as one."""
    return [
        each
        for block in blocks
        for each in (block.children if block.kind == "list" else [block])
        if each.kind != "rule"
    ]


def text_of(document: Document, block: Block) -> bytes:
    """Without the differences of line ends. Indents count, as they do in code."""
    return b"\n".join(
        map(bytes.rstrip, document.data[block.start : block.end].strip().splitlines())
    )


def pastes(document: Document) -> list[Paste]:
    """None of them overlaps another, so all can go at once."""
    found: list[Paste] = []
    taken: set[Block] = set()
    for paste in (*_pasted_sections(document), *_pasted_runs(document)):
        if taken.isdisjoint(paste.copy) and not document.derive(Scopes).is_enclosed(
            paste.copy[0].start
        ):
            found.append(paste)
            taken.update(paste.copy, paste.original)
    return found


def _pasted_sections(document: Document) -> Iterator[Paste]:
    siblings: dict[Block | None, list[Block]] = {}
    for heading, parent in document.parent_headings.items():
        siblings.setdefault(parent, []).append(heading)
    for headings in siblings.values():
        titles = [text_of(document, heading) for heading in headings]
        if len(set(titles)) < len(titles):
            yield from _among_siblings(document, headings, titles)


def _among_siblings(
    document: Document, headings: list[Block], titles: list[bytes]
) -> Iterator[Paste]:
    sections = [_section(document, heading) for heading in headings]
    texts = [tuple(text_of(document, block) for block in section) for section in sections]
    around = document.derive(Scopes).around(headings[0])
    for first, second in _doubled(texts):
        # A step may be taken twice, but then it doesn't have the same number twice.
        is_numbered = any(map(str.isdigit, label_of(document, headings[first])))
        copy, original = (
            [block for section in sections[start : start + second - first] for block in section]
            for start in (second, first)
        )
        if (is_numbered or not around.procedure) and size_of(copy) >= MIN_SECTION_BYTES:
            yield Paste(copy, original)
    if around.procedure or around.quoted:
        return
    for first, second in pairwise(range(len(titles))):
        if titles[first] == titles[second] and texts[first] != texts[second]:
            copy, original = sorted((sections[first], sections[second]), key=size_of)
            if size_of(copy) >= MIN_SECTION_BYTES and _has_a_little_more(document, original, copy):
                yield Paste(copy, original)


def _section(document: Document, heading: Block) -> list[Block]:
    end, blocks = document.section_end(heading), [heading]
    while (block := blocks[-1].sibling(1)) and block.start < end:
        blocks.append(block)
    return passages(blocks)


def size_of(blocks: list[Block]) -> int:
    return sum(block.end - block.start for block in blocks)


def _doubled(texts: list[bytes] | list[tuple[bytes, ...]]) -> Iterator[tuple[int, int]]:
    """Where a stretch starts that follows itself at once, and where it starts again."""
    last: dict[object, int] = {}
    period = streak = 0
    for number, text in enumerate(texts):
        if streak and texts[number - period] == text:
            streak += 1
        else:
            period = number - last.get(text, number)
            streak = min(period, 1)
        last[text] = number
        if streak and streak == period:
            yield number + 1 - 2 * period, number + 1 - period
            streak = 0


def _has_a_little_more(document: Document, longer: list[Block], shorter: list[Block]) -> bool:
    """More bullets, or more at the end. Other additions may narrow what follows them."""
    wanted, matched = [text_of(document, block) for block in shorter], 0
    for block in longer:
        if matched < len(wanted) and text_of(document, block) == wanted[matched]:
            matched += 1
        elif (matched < len(wanted) and block.kind != "item") or points_back(document, block):
            return False
    return matched == len(wanted) and size_of(shorter) >= (1 - MAX_ADDED_SHARE) * size_of(longer)


def _pasted_runs(document: Document) -> Iterator[Paste]:
    scopes = document.derive(Scopes)
    for heading in (None, *document.headings):
        blocks = passages(scopes.own_blocks(heading))
        for first, second in _doubled([text_of(document, block) for block in blocks]):
            copy, scope = blocks[second : 2 * second - first], scopes.of(blocks[first])
            kinds = {block.kind for block in copy}
            # Among other sentences or bullets, a few that come again may be steps taken twice.
            is_all = 2 * len(copy) == len(blocks) and len(copy) >= MIN_RUN_OF_TEXT
            is_mixed = "paragraph" in kinds and len(kinds) > 1
            is_free = not scope.procedure and not scope.quoted
            if (is_all or is_mixed) and is_free and size_of(copy) >= MIN_RUN_BYTES:
                yield Paste(copy, blocks[first:second])
