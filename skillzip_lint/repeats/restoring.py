"""Putting removed text back where it stood."""

import textwrap
from itertools import groupby
from typing import NamedTuple

from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.findings import Edit, Splice, Stage
from skillzip_lint.patterns import regex
from skillzip_lint.repeats.reliance import Reliance
from skillzip_lint.repeats.spots import Found

_BULLET = regex(r"([ \t]*)([-*+])[ \t]")


class _Insertion(NamedTuple):
    offset: int
    headings: tuple[str, ...]
    line: int
    text: str


def restoring_edit(reliances: list[Reliance]) -> Edit:
    """One edit that puts all these removals back, and takes them out of the lock."""
    by_document: dict[Document, dict[tuple[object, ...], _Insertion]] = {}
    splices: set[Splice] = set()
    for reliance in reliances:
        document, found, removal = reliance.document, reliance.found, reliance.removal
        if not document or not found:
            continue
        text = _current_text(reliance)
        if removal.stand_in:
            start = document.data.find(removal.stand_in.encode())
            end = start + len(removal.stand_in.encode())
            splices.add(Splice(document.path, start, end, _encoded(document, text)))
            continue
        offset, text = _position(document, found, text)
        insertion = _Insertion(offset, found.missing, removal.place.line, text)
        # Of several copies that one scope lost, one is enough.
        key = (removal.place.scope, _BULLET.sub("", text, count=1))
        by_document.setdefault(document, {}).setdefault(key, insertion)
    for document, insertions in by_document.items():
        for offset, group in groupby(sorted(insertions.values()), key=lambda each: each.offset):
            splices.add(_splice(document, offset, list(group)))
    texts = tuple(map(_current_text, reliances))
    settled = tuple(reliance.removal for reliance in reliances)
    return Edit(Stage.REPAIR, tuple(sorted(splices)), settles=settled, restores=texts)


def _current_text(reliance: Reliance) -> str:
    """The removed text, or the witness's if that was reworded since."""
    text, witness = reliance.removal.text, reliance.witness
    if not (reliance.edited and witness):
        return text
    old, new = _BULLET.match(text), _BULLET.match(witness.source)
    if old and new:
        return textwrap.indent(old[2] + witness.source[1:], old[1])
    if old:
        return textwrap.indent(f"{old[2]} " + textwrap.indent(witness.source, "  ")[2:], old[1])
    return textwrap.dedent(" " + witness.source[1:]) if new else witness.source


def _position(document: Document, found: Found, text: str) -> tuple[int, str]:
    bullet = _BULLET.match(text)
    indent = len(bullet[1]) if bullet else 0
    after, before = found.after, found.before
    if bullet and before and before.kind == "item" and not (after and after.kind == "item"):
        return document.line_start(before.start), _as_sibling(document, before, text)
    if after and after.kind == "item" and bullet:
        if _indent(document, after) < indent:  # it was the first child of `after`
            return document.line_span(after.start, after.head_end)[1], text
        for outer in after.ancestors():
            if outer.kind == "item" and _indent(document, outer) >= indent:
                after = outer
        return document.line_span(after.start, after.end)[1], _as_sibling(document, after, text)
    text = textwrap.dedent(text)
    if before and not after:
        return document.line_start(_outermost(before).start), text
    if found.missing:
        end = document.section_end(found.heading) if found.heading else len(document.data)
        return document.line_span(document.body_start, end)[1], text
    anchor = _outermost(after) if after else found.heading
    following = anchor.sibling(1) if anchor else None
    if bullet and following and following.kind == "list" and not following.ordered:
        return document.line_start(following.start), _as_sibling(document, following, text)
    return document.line_span(anchor.start, anchor.end)[1] if anchor else document.body_start, text


def _outermost(block: Block) -> Block:
    return [block, *block.ancestors()][-2]


def _first_line(document: Document, block: Block) -> str:
    start = document.line_span(block.start, block.end)[0]
    return document.text(start, document.line_end(start))


def _indent(document: Document, item: Block) -> int:
    bullet = _BULLET.match(_first_line(document, item))
    return len(bullet[1]) if bullet else 0


def _as_sibling(document: Document, item: Block, text: str) -> str:
    """With another marker or indent, the text would start a list of its own."""
    bullet = _BULLET.match(_first_line(document, item))
    return textwrap.indent(bullet[2] + textwrap.dedent(text)[1:], bullet[1]) if bullet else text


def _splice(document: Document, offset: int, insertions: list[_Insertion]) -> Splice:
    pieces: list[str] = []
    for headings, group in groupby(insertions, key=lambda each: each.headings):
        pieces += [*headings, *(insertion.text for insertion in group)]
    above = document.text(document.line_start(max(offset - 1, 0)), offset)
    below = document.text(offset, document.line_end(offset))
    in_list = offset > 0 and any(
        block.kind == "item" for block in _with_ancestors(document.block_at(offset - 1))
    )
    unended = bool(above) and not above.endswith("\n")
    text, tight = "\n" if unended else "", in_list
    for piece in pieces:
        is_item = bool(_BULLET.match(piece))
        if (text.strip() or above.strip()) and not (tight and is_item):
            text += "\n"
        text, tight = f"{text}{piece}\n", is_item
    if below.strip() and not (tight and _BULLET.match(below)):
        text += "\n"
    return Splice(document.path, offset, offset, _encoded(document, text[:-1] if unended else text))


def _with_ancestors(block: Block) -> list[Block]:
    return [block, *block.ancestors()]


def _encoded(document: Document, text: str) -> bytes:
    return text.encode(errors="replace").replace(b"\n", document.newline)
