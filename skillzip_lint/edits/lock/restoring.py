"""Putting removed text back where it stood."""

import re
import textwrap
from itertools import groupby
from typing import NamedTuple

from skillzip_lint.bundle.findings import Edit, Splice, Stage
from skillzip_lint.edits.lock.restore_position import BULLET, Placer
from skillzip_lint.edits.lock.stand_in_status import MERGED_GUARD, MODEL, PASTED, RemovalStatus
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document


class _Insertion(NamedTuple):
    offset: int
    line: int
    headings: tuple[str, ...]
    text: str


def restoring_edit(statuses: list[RemovalStatus]) -> Edit:
    """One edit that puts all these removals back, and takes them out of the lock."""
    by_document: dict[Document, list[RemovalStatus]] = {}
    for status in sorted(statuses, key=lambda each: each.removal.place.line):
        if status.document:
            by_document.setdefault(status.document, []).append(status)
    splices: list[Splice] = []
    for document, own in by_document.items():
        splices += _for_stand_ins(document, [each for each in own if _has_stand_in(each)])
        insertions = _insertions(document, [each for each in own if not _has_stand_in(each)])
        for offset, group in groupby(insertions, key=lambda each: each.offset):
            splices.append(_splice(document, offset, list(group)))
    texts = tuple(map(_current_text, statuses))
    settled = tuple(status.removal for status in statuses)
    # The audit takes a list whole, so all of one that holds a call stands in.
    swaps = {swap: each for each in statuses for swap in each.swaps}
    texts += tuple(swap.text.decode() for swap in swaps)
    settled += tuple(
        each.removal._replace(stand_in=each.document.text(swap.start, swap.end))
        for swap, each in swaps.items()
        if each.document
    )
    return Edit(Stage.REPAIR, tuple(sorted(splices)), settles=settled, restores=texts)


def _has_stand_in(status: RemovalStatus) -> bool:
    return bool(status.removal.stand_in) and not status.is_unlinked


def _for_stand_ins(document: Document, statuses: list[RemovalStatus]) -> set[Splice]:
    """Each line that stands in for the text gives way to it, however many of them there are."""
    lines = (each for each in statuses if not each.swaps)
    texts = {each.removal.stand_in.encode(): _current_text(each) for each in lines}
    return {swap for each in statuses for swap in each.swaps} | {
        Splice(document.path, *found.span(), _encoded(document, text))
        for stand_in, text in texts.items()
        for found in re.finditer(re.escape(stand_in), document.data)
    }


def _insertions(document: Document, statuses: list[RemovalStatus]) -> list[_Insertion]:
    placer, found = Placer(document), dict[object, _Insertion]()
    for status in statuses:
        spot = status.removal.place
        offset, headings, text = placer.place(spot, _current_text(status))
        # Of several copies that one scope lost, one is enough.
        key = (spot.scope, BULLET.sub("", text, count=1))
        found.setdefault(key, _Insertion(offset, spot.line, headings, text))
    return sorted(found.values())


def _current_text(status: RemovalStatus) -> str:
    """The removed text, in the new words that the author has accepted for its witness."""
    removal = status.removal
    text, words = removal.text, removal.witness_text
    if not words or removal.verdict or removal.kind in (MODEL, MERGED_GUARD):
        return text
    if removal.stand_in or removal.kind == PASTED:
        return words
    old, new = BULLET.match(text), BULLET.match(words)
    if old and new:
        return textwrap.indent(old[2] + words[1:], old[1])
    if old:
        return textwrap.indent(f"{old[2]} " + textwrap.indent(words, "  ")[2:], old[1])
    return textwrap.dedent(" " + words[1:]) if new else words


def _splice(document: Document, offset: int, insertions: list[_Insertion]) -> Splice:
    """The texts, set off from their neighbours as those are from each other."""
    pieces: list[str] = []
    opened: tuple[str, ...] = ()
    for insertion in insertions:
        pieces += [*(line for line in insertion.headings if line not in opened), insertion.text]
        opened = insertion.headings
    above = document.text(document.line_start(max(offset - 1, 0)), offset)
    below = document.text(offset, document.line_end(offset))
    item_above, item_below = _item_at(document, offset - 1), _item_at(document, offset)
    is_loose = _is_in_loose_list(document, item_above or item_below)
    joins = bool(above.strip() and item_above) or (above.startswith("#") and bool(below.strip()))
    text = ""
    for piece in pieces:
        is_tight = bool(BULLET.match(piece)) and not is_loose
        if (text or above.strip()) and not (joins and is_tight):
            text += "\n"
        text += piece + "\n"
        joins = is_tight
    if below.strip() and not (joins and (BULLET.match(below) or (item_above and above.strip()))):
        text += "\n"
    if not below and not above.endswith("\n"):  # the file has no final newline, and gets none
        text = ("\n" if above else "") + text[:-1]
    return Splice(document.path, offset, offset, _encoded(document, text))


def _item_at(document: Document, offset: int) -> Block | None:
    block = document.block_at(max(offset, 0))
    return next((each for each in (block, *block.ancestors()) if each.kind == "item"), None)


def _is_in_loose_list(document: Document, item: Block | None) -> bool:
    items = item.parent.children if item and item.parent else []
    if len(items) < 2:
        return False
    return document.line_span(items[0].start, items[0].end)[1] < document.line_start(items[1].start)


def _encoded(document: Document, text: str) -> bytes:
    return text.encode(errors="replace").replace(b"\n", document.newline)
