"""A SKILL.md as a tree of sections, with their sizes and with the blocks that must stay."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import Meter
from skillzip_lint.edits.lock.witness_status import removal_statuses
from skillzip_lint.edits.move.section_body import FixedPlaces
from skillzip_lint.edits.split.section_kinds import Kind, kind_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.directives import directives, suppressions
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.fences import mispairing
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.references import definitions
from skillzip_lint.markdown.scopes import Scopes

LARGEST_FILE = 2500
"""Tokens. A longer section is cut, if it has titled parts."""

_OPENING_TAG = regex(rb"(?m)^[ \t]*<([A-Za-z][\w-]*)")
_PLAIN_TAGS = frozenset(b"details div table p center pre example examples good bad".split())
_ESCAPED_HEADING = regex(rb"\\n\\n#{1,6} ")
_ITEM_NUMBER = regex(rb"\s*(\d+)")


@dataclass(eq=False)
class Section:
    heading: Block
    kind: Kind
    parent: "Section | None"
    blocks: list[Block] = field(default_factory=list)
    """Its own, up to the first subsection. A list that may be cut stands here as its items."""
    children: list["Section"] = field(default_factory=list)

    def content(self) -> Iterator[Block]:
        """All under the heading, in order."""
        yield from self.blocks
        for child in self.children:
            yield child.heading
            yield from child.content()

    def tree(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.tree()


class Outline:
    def __init__(self, bundle: Bundle, document: Document) -> None:
        self.bundle, self.document = bundle, document
        starts = [document.line_start(heading.start) for heading in document.headings]
        self._marks = sorted({document.body_start, *starts, len(document.data)})
        count = bundle.derive(Meter).count
        sizes = (count(document.data[start:end]) for start, end in pairwise(self._marks))
        self._tokens_before = [0, *accumulate(sizes)]
        self.title = next((each for each in document.headings[:2] if each.level == 1), None)
        self.sections = self._read_sections()
        """The outermost ones. Text above the first heading is in none."""
        self.pinned = self._pinned_blocks()
        """The blocks that can't move, each with the reason."""

    def tokens(self, start: int, end: int) -> int:
        """Exact from heading to heading, and in proportion to the bytes between them."""
        return round(self._position(end) - self._position(start))

    def size(self, blocks: list[Block]) -> int:
        return self.tokens(blocks[0].start, blocks[-1].end) if blocks else 0

    def _position(self, offset: int) -> float:
        index = min(bisect_right(self._marks, offset), len(self._marks) - 1)
        (start, end), before = self._marks[index - 1 : index + 1], self._tokens_before
        share = (offset - start) / (end - start)
        return before[index - 1] + share * (before[index] - before[index - 1])

    def is_inside_a_tag(self, block: Block) -> bool:
        """Whether a cut just above this block would part an HTML element."""
        return self.document.derive(Scopes).is_enclosed(self.document.line_start(block.start) - 1)

    def _read_sections(self) -> list[Section]:
        outermost: list[Section] = []
        open_sections: list[Section] = []
        for block in self.document.body.children:
            if block.kind != "heading" or self.is_inside_a_tag(block):
                if open_sections:
                    open_sections[-1].blocks += self._cuttable(block, open_sections[-1].kind)
                continue
            while open_sections and open_sections[-1].heading.level >= block.level:
                open_sections.pop()
            parent = open_sections[-1] if open_sections else None
            section = Section(block, self._kind(block, parent), parent)
            (parent.children if parent else outermost).append(section)
            open_sections.append(section)
        return outermost

    def _kind(self, heading: Block, parent: Section | None) -> Kind:
        if heading is self.title:
            return Kind.ADVICE
        is_top = parent is None or parent.heading is self.title
        return kind_of(
            own_text(self.document, heading), None if is_top or not parent else parent.kind
        )

    def _cuttable(self, block: Block, kind: Kind) -> list[Block]:
        if block.kind != "list":
            return [block]
        if block.ordered:
            # Items that are all written "1." would be numbered afresh after a cut.
            found = (_ITEM_NUMBER.match(self.document.data, item.start) for item in block.children)
            numbers = {match[1] for match in found if match}
            is_huge = self.tokens(block.start, block.end) > LARGEST_FILE
            if len(numbers) == 1 or not is_huge or kind is Kind.STEP:
                return [block]
        return block.children

    def _pinned_blocks(self) -> dict[Block, str]:
        blocks = [b for each in self.sections for b in (each.heading, *each.content())]
        starts = [self.document.line_start(block.start) for block in blocks]
        pinned: dict[Block, str] = {}
        for start, end, reason in self._pinned_spans():
            for block in blocks[max(bisect_right(starts, start) - 1, 0) : bisect_left(starts, end)]:
                pinned.setdefault(block, reason)
        return pinned

    def _pinned_spans(self) -> Iterator[tuple[int, int, str]]:
        bundle, document = self.bundle, self.document
        if fence := document.derive(mispairing):
            line = document.line_of(fence.block.start)
            yield fence.block.start, fence.end, f"the fence on line {line} is mispaired"
        for offset, reason in bundle.derive(FixedPlaces).of(document):
            yield offset, offset + 1, reason
        ignored = "a `skillzip: ignore` comment covers it"
        for each in document.derive(suppressions):
            last = document.block_at(each.end - 1)
            end = document.section_end(last) if last in document.headings else each.end
            yield each.start, end, ignored
        for directive in document.derive(directives):
            yield directive.start, directive.end, "it is a `skillzip` comment"
        if b"]:" in document.data:
            uses = [(link.start, link.end) for link in document.links if link.label]
            for start, end in (*uses, *document.derive(definitions).values()):
                yield start, end, "it has reference-style links"
        for witness in (status.witness for status in bundle.derive(removal_statuses)):
            if witness and witness.path == document.path:
                yield *witness.span, "a copy elsewhere was removed because it stands here"
        for each_match in _ESCAPED_HEADING.finditer(document.data):
            if document.block_at(each_match.start()).kind != "code":
                yield *each_match.span(), "it has headings behind a literal `\\n`"
        yield from self._instruction_tags()

    def _instruction_tags(self) -> Iterator[tuple[int, int, str]]:
        """Authors wrap what matters most in tags of their own, such as `<HARD-GATE>`."""
        document, scopes = self.document, self.document.derive(Scopes)
        for block in document.body.children:
            tag = _OPENING_TAG.match(document.data, block.start)
            is_own_tag = tag and tag[1].lower() not in _PLAIN_TAGS
            if tag and is_own_tag and scopes.is_enclosed(tag.end()):
                yield block.start, block.end, f"it stands in the tag `<{tag[1].decode()}>`"
