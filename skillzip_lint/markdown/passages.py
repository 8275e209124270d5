"""The passages of a document: its headings, paragraphs, items, table rows and code blocks."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import OPENS_AN_ITEM, without_marker
from skillzip_lint.markdown.plain_text import wording
from skillzip_lint.markdown.sentences import SENTENCE_END

PassageKind = Literal["heading", "paragraph", "item", "row", "code"]

_HEADING_MARKS = regex(r"\A\s*#+\s*|\s+#+\s*\Z|\n\s*[=-]+\s*\Z")
_QUOTE_MARKS = regex(r"(?m)^[ \t]*(?:>[ \t]?)+")
_FENCE_LINES = regex(r"\A\s*(?:```|~~~).*|\n[ \t]*(?:```+|~~~+)\s*\Z")
_CELL_BORDER = regex(r"\s*(?<!\\)\|\s*")
_WORD = regex(r"[0-9a-z]+|[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_ASCII_WORD = regex(r"[0-9a-z]+")
_ANY_WORD = regex(r"[^\W_]")
_LINE_END = regex(r"\n")


def words_of(text: str) -> list[str]:
    """In lower case, without markup. Each Chinese or Japanese character counts as one."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text.casefold())


class Passage:
    """Passages never overlap: an item is its own text, without what is nested in it."""

    def __init__(
        self, document: Document, block: Block, kind: PassageKind, start: int, end: int
    ) -> None:
        self.document, self.path, self.block = document, document.path, block
        self.kind, self.start = kind, start
        self.end = start + len(document.data[start:end].rstrip())

    @property
    def line(self) -> int:
        return self.document.line_of(self.start)

    @property
    def end_line(self) -> int:
        return self.document.line_of(max(self.end - 1, self.start))

    @property
    def source(self) -> str:
        """As the author wrote it."""
        return self.document.text(self.start, self.end)

    @cached_property
    def text(self) -> str:
        """Without its marker, fence or indentation. Only code keeps its line breaks."""
        text = self.source
        if (
            ">" in text
            and "\n" in text
            and any(block.kind == "quote" for block in self.block.ancestors())
        ):
            text = _QUOTE_MARKS.sub("", text)
        if self.kind == "code":
            if "```" in text or "~~~" in text:
                text = _FENCE_LINES.sub("", text)
            return "\n".join([" ".join(words) for e in text.splitlines() if (words := e.split())])
        if self.kind == "row":
            text = _CELL_BORDER.sub(" | ", text).strip(" |")
        elif self.kind == "item":
            text = without_marker(text)
        elif self.kind == "heading":
            text = _HEADING_MARKS.sub("", text)
        return " ".join(text.split())

    @cached_property
    def key(self) -> str:
        """The same for passages that differ only in layout, emphasis and list marker."""
        return self.text if self.kind == "code" else wording(self.text) or self.text

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    def statements(self) -> list["Passage"]:
        """The sentences of prose, or the lines of code. A row or heading is one statement."""
        if self.kind in ("row", "heading"):
            return [self]
        source = self.source
        marker = OPENS_AN_ITEM.match(source) if self.kind == "item" else None
        first = marker.end() if marker else 0
        ends = (_LINE_END if self.kind == "code" else SENTENCE_END).finditer(source, first)
        kind: PassageKind = "code" if self.kind == "code" else "paragraph"
        parts, end = [], self.start + first
        for low, high in pairwise([first, *(each.end() for each in ends), len(source)]):
            data = source[low:high].encode()
            end += len(data)
            parts.append(Passage(self.document, self.block, kind, end - len(data.lstrip()), end))
        return [part for part in parts if _ANY_WORD.search(part.text)]


class Section(NamedTuple):
    """A heading and its own passages, up to the next heading of any level."""

    document: Document
    heading: Passage | None
    """None for the text before the first heading."""
    body: list[Passage]
    start: int
    end: int


def passages(document: Document) -> list[Passage]:
    """All of them, in order. The front matter has none. Use through `document.derive`."""
    return passages_in(document, 0, len(document.data))


def passages_in(document: Document, start: int, end: int) -> list[Passage]:
    found = (
        Passage(document, block, *span)
        for block in document.blocks_in(start, end)
        for span in _spans(document, block)
    )
    return sorted((each for each in found if each.text), key=lambda each: each.start)


def sections(document: Document) -> list[Section]:
    found = [section_under(document, heading) for heading in (None, *document.headings)]
    return [section for section in found if section.heading or section.body]


def section_under(document: Document, heading: Block | None) -> Section:
    blocks = document.body.children
    following = (blocks[n] for n in range(heading.index + 1 if heading else 0, len(blocks)))
    end = next((b.start for b in following if b.kind == "heading"), len(document.data))
    start = heading.start if heading else document.body_start
    own = passages_in(document, start, end)
    title = own.pop(0) if own and own[0].block is heading else None
    return Section(document, title, own, start, end)


def _spans(document: Document, block: Block) -> Iterator[tuple[PassageKind, int, int]]:
    if block.kind in ("heading", "code"):
        yield block.kind, block.start, block.end
    elif block.kind in ("paragraph", "html"):
        parent = block.parent
        if not (parent and parent.kind == "item" and block.end <= parent.head_end):
            yield "paragraph", block.start, block.end
    elif block.kind == "item":
        yield "item", block.start, block.head_end
        # In a tight list, text after a nested block has no block of its own.
        for child in block.children:
            after = child.sibling(1)
            end = after.start if after else block.end
            rest = document.data[child.end : end].lstrip(b"> \t\r\n")
            if rest:
                yield "paragraph", end - len(rest), end
    elif block.kind == "table":
        start = block.start
        for number, line in enumerate(document.data[start : block.end].splitlines(keepends=True)):
            if number != 1:
                yield "row", start + len(line) - len(line.lstrip(b"> \t")), start + len(line)
            start += len(line)
