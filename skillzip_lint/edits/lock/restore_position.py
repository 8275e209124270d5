"""Where removed text goes back: by its old neighbours, but never into a narrower scope."""

import textwrap
from typing import NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.edits.lock.recorded_places import find_section, find_spot
from skillzip_lint.files.formats.lock_file import Spot
from skillzip_lint.markdown import list_markers
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.scopes import Scopes, title_of

BULLET = regex(rf"([ \t]*)({list_markers.BULLET})[ \t]")


class Placement(NamedTuple):
    offset: int
    headings: tuple[str, ...]
    """Those that must be put back above it."""
    text: str


class Placer:
    """Ask it for the removals of one document from the top down."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._sections: dict[tuple[str, ...], int] = {}
        self._lines_placed = 0

    def place(self, spot: Spot, text: str) -> Placement:
        found = find_spot(self._document, spot)
        after, before = (b if b and self._suits(b, spot) else None for b in found[:2])
        heading, missing = find_section(self._document, spot)
        if missing and not heading:  # the title has changed, and a second one would be a subject
            heading = title_of(self._document)
            missing = tuple(line for line in missing if not line.startswith("# "))
        if after or before:
            placement = self._beside(after, before, text)
        elif missing:
            placement = self._in_new_section(spot, heading, missing, text)
        else:
            placement = self._beside(heading, None, text)
        self._lines_placed += text.count("\n") + 1
        return placement

    def _suits(self, neighbour: Block, spot: Spot) -> bool:
        """A neighbour may since have been put under a subject, or among things not to do."""
        scope = self._document.derive(Scopes).of(neighbour.outermost)
        return not scope.counter_example and len(scope.labels) <= len(spot.scope)

    def _beside(self, after: Block | None, before: Block | None, text: str) -> Placement:
        document, bullet = self._document, BULLET.match(text)
        if bullet and after and after.kind == "item":
            if self._indent(after) < len(bullet[1]):  # it was the first child of `after`
                return Placement(document.line_span(after.start, after.head_end)[1], (), text)
            item = self._at_indent(after, len(bullet[1]))
            return Placement(self._end(item), (), self._as_sibling(item, text))
        if bullet and before and before.kind == "item":
            item = self._at_indent(before, len(bullet[1]))
            return Placement(document.line_start(item.start), (), self._as_sibling(item, text))
        text = textwrap.dedent(text)
        if not after:
            start = document.line_start(before.outermost.start) if before else document.body_start
            return Placement(start, (), text)
        following = after.outermost.sibling(1)
        if bullet and following and following.kind == "list" and not following.ordered:
            start = document.line_start(following.start)
            return Placement(start, (), self._as_sibling(following, text))
        return Placement(self._end(after.outermost), (), text)

    def _in_new_section(
        self, spot: Spot, parent: Block | None, headings: tuple[str, ...], text: str
    ) -> Placement:
        """Between two sections of `parent`, as near as can be to its old line."""
        document = self._document
        if spot.headings not in self._sections:
            start = parent.start if parent else -1
            end = document.section_end(parent) if parent else len(document.data)
            level = len(headings[0].partition(" ")[0])
            inner = (h for h in document.headings if start < h.start < end and h.level <= level)
            bounds = [*(document.line_start(heading.start) for heading in inner), end]
            line = spot.line - self._lines_placed - 2 * len(headings)
            bound = min(bounds, key=lambda at: abs(document.line_of(at) - line))
            has_text_above = document.data[document.body_start : bound].strip()
            self._sections[spot.headings] = (
                document.line_span(document.body_start, bound)[1] if has_text_above else bound
            )
            self._lines_placed += 2 * len(headings) + 1
        return Placement(self._sections[spot.headings], headings, textwrap.dedent(text))

    def _end(self, block: Block) -> int:
        return self._document.line_span(block.start, block.end)[1]

    def _first_line(self, block: Block) -> str:
        start = self._document.line_span(block.start, block.end)[0]
        return self._document.text(start, self._document.line_end(start))

    def _indent(self, item: Block) -> int:
        bullet = BULLET.match(self._first_line(item))
        return len(bullet[1]) if bullet else 0

    def _at_indent(self, item: Block, indent: int) -> Block:
        outer = (each for each in item.ancestors() if each.kind == "item")
        return [item, *(each for each in outer if self._indent(each) >= indent)][-1]

    def _as_sibling(self, item: Block, text: str) -> str:
        """With another marker or indent, the text would start a list of its own."""
        bullet = BULLET.match(self._first_line(item))
        return textwrap.indent(bullet[2] + textwrap.dedent(text)[1:], bullet[1]) if bullet else text
