"""One Markdown file. Everything past the block tree is worked out on first use."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from io import BytesIO
from itertools import accumulate
from operator import attrgetter

from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.memo import Derives
from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import Block, parse_blocks
from skillzip_lint.markdown.front_matter_parser import BOM, FrontMatter, locate, parse_front_matter

_START = attrgetter("start")
_FENCE = regex(rb"`{3,}|~{3,}")
_LONE_CR = regex(rb"\r(?!\n)")


class Document(Derives):
    def __init__(self, path: str, data: bytes) -> None:
        super().__init__()
        self.path, self.data = path, data
        self._matter_span = locate(data)
        if self._matter_span:
            self.body_start = self._matter_span[2]
        else:
            self.body_start = len(BOM) if data.startswith(BOM) else 0
        parsed = parse_blocks(_body_text(data, self.body_start), self.body_start, len(data))
        self.body, self.blocks, self.links = parsed.body, parsed.blocks, parsed.links
        self.code_spans, self.inline_html = parsed.code_spans, parsed.inline_html

    def release(self) -> None:
        super().release()
        for block in self.blocks:
            block.parent = None

    @cached_property
    def front_matter(self) -> FrontMatter | None:
        return parse_front_matter(self.data, *self._matter_span[:2]) if self._matter_span else None

    def field(self, key: str) -> str:
        """The text of a key of the front matter, or ""."""
        return self.front_matter.text(key) if self.front_matter else ""

    @cached_property
    def newline(self) -> bytes:
        return b"\r\n" if 2 * self.data.count(b"\r\n") > self.data.count(b"\n") else b"\n"

    @cached_property
    def headings(self) -> list[Block]:
        """The headings that open sections: not those inside a list or quote."""
        return [block for block in self.body.children if block.kind == "heading"]

    @cached_property
    def unclosed_fence(self) -> Block | None:
        last = self.body.children[-1] if self.body.children else None
        opening = last and last.language is not None and _FENCE.search(self.data, last.start)
        if not last or not opening:
            return None
        _, newline, closing = self.data[last.start : last.end].rstrip().rpartition(b"\n")
        marks = closing.strip()
        closed = newline and marks.startswith(opening[0]) and not marks.strip(opening[0][:1])
        return None if closed else last

    @cached_property
    def parent_headings(self) -> dict[Block, Block | None]:
        """Each of `headings`, with the one that it stands under."""
        found: dict[Block, Block | None] = {}
        above: Block | None = None
        for heading in self.headings:
            while above and above.level >= heading.level:
                above = found[above]
            found[heading], above = above, heading
        return found

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode("utf-8", "ignore")

    def source(self, block: Block) -> str:
        return self.data[block.start : block.end].decode("utf-8", "ignore")

    def head(self, block: Block) -> str:
        """Its source, but for what is nested in a list item."""
        return self.text(block.start, block.head_end)

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [0, *accumulate(map(len, BytesIO(self.data)))]
        if self.data and not self.data.endswith(b"\n"):
            starts.pop()
        starts[0] = len(BOM) if self.data.startswith(BOM) else 0
        return starts

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) or 1

    def column_of(self, offset: int) -> int:
        start = self.line_start(offset)
        return 1 + (offset - start if self._is_ascii else len(self.text(start, offset)))

    @cached_property
    def _is_ascii(self) -> bool:
        return self.data.isascii()

    def line_start(self, offset: int) -> int:
        return self._line_starts[(bisect_right(self._line_starts, offset) or 1) - 1]

    def line_end(self, offset: int) -> int:
        """Just past the line break of the line that holds `offset`."""
        line = self.line_of(offset)
        return self._line_starts[line] if line < len(self._line_starts) else len(self.data)

    def line_span(self, start: int, end: int) -> tuple[int, int]:
        """The whole lines that hold the text between two offsets, less trailing blank ones."""
        text, starts = self.data[start:end], self._line_starts
        length = len(text.rstrip())
        first, last = (end - len(text.lstrip()), start + length - 1) if length else (start, start)
        after = bisect_right(starts, last) or 1
        return (
            starts[(bisect_right(starts, first) or 1) - 1],
            starts[after] if after < len(starts) else len(self.data),
        )

    def block_at(self, offset: int) -> Block:
        """The innermost block that holds `offset`."""
        index = bisect_right(self.blocks, offset, key=_START)
        block = self.blocks[index - 1] if index else self.body
        while block.parent and offset >= block.end:
            block = block.parent
        return block

    def blocks_in(self, start: int, end: int) -> list[Block]:
        """The blocks of any depth that start in this stretch."""
        first, last = (bisect_left(self.blocks, offset, key=_START) for offset in (start, end))
        return self.blocks[first:last]

    def code_span_at(self, offset: int) -> tuple[int, int] | None:
        index = bisect_right(self.code_spans, (offset, len(self.data)))
        span = self.code_spans[index - 1] if index else None
        return span if span and offset < span[1] else None

    def heading_above(self, offset: int) -> Block | None:
        index = bisect_right(self._heading_starts, offset)
        return self.headings[index - 1] if index else None

    @cached_property
    def _heading_starts(self) -> list[int]:
        return list(map(_START, self.headings))

    def section_end(self, heading: Block) -> int:
        """Where the section under `heading` ends, subsections included."""
        for index in range(
            bisect_right(self.headings, heading.start, key=_START), len(self.headings)
        ):
            if self.headings[index].level <= heading.level:
                return self.line_start(self.headings[index].start)
        return len(self.data)


def _body_text(data: bytes, body_start: int) -> str:
    try:
        data[:body_start].decode()
        text = data[body_start:].decode()
    except UnicodeDecodeError as error:
        at = error.start + (body_start if len(error.object) != body_start else 0)
        line = data.count(b"\n", 0, at) + 1
        raise UnreadableError(f"it is not UTF-8 (byte 0x{data[at]:02x} on line {line})") from error
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise UnreadableError(f"it holds NUL bytes, as UTF-16 does (the first is on line {line})")
    if b"\n" not in data and _LONE_CR.search(data):
        raise UnreadableError("its lines end in a lone carriage return; save it with LF or CRLF")
    return text
