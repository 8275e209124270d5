"""The block tree of a Markdown body, and the inline spans that references are found in."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal, NamedTuple

import pyromark

from skillzip_lint.basics.errors import UnreadableError
from skillzip_lint.basics.memo import shared_by_copies

BlockKind = Literal[
    "body", "heading", "paragraph", "list", "item", "code", "table", "quote", "html", "rule"
]

PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)
MAX_DEPTH = 100
MAX_EVENTS = 1_000_000
"""Runs of text, and starts and ends of elements. Real skills have some 60,000 to the megabyte."""

_PLAIN_TAGS: dict[str, BlockKind] = {"Paragraph": "paragraph", "Item": "item", "HtmlBlock": "html"}
_DETAILED_TAGS: dict[str, BlockKind] = {
    "Heading": "heading",
    "List": "list",
    "CodeBlock": "code",
    "Table": "table",
    "BlockQuote": "quote",
}
_PLAIN_ENDS = frozenset({*_PLAIN_TAGS, "CodeBlock", "Table"})


class Block:
    __slots__ = ("children", "detail", "end", "index", "kind", "parent", "start")

    def __init__(
        self, kind: BlockKind, start: int, end: int, parent: "Block | None", detail: Any = None
    ) -> None:
        self.kind, self.start, self.end = kind, start, end
        self.parent, self.detail = parent, detail
        self.children: list[Block] = []
        siblings = [] if parent is None else parent.children
        self.index = len(siblings)
        siblings.append(self)

    @property
    def level(self) -> int:
        """Of a heading."""
        level: int = self.detail
        return level

    @property
    def ordered(self) -> bool:
        return self.kind == "list" and self.detail is not None

    @property
    def language(self) -> str | None:
        """Of a fenced code block; None for any other block."""
        if self.kind != "code" or self.detail == "Indented":
            return None
        return str(self.detail["Fenced"].partition(" ")[0].lower())

    @property
    def head_end(self) -> int:
        """Where a list item's own first paragraph ends, or where any other block does."""
        if self.kind != "item" or not self.children:
            return self.end
        first = self.children[0]
        return first.end if first.kind == "paragraph" else first.start

    def sibling(self, offset: int) -> "Block | None":
        siblings = self.parent.children if self.parent else []
        index = self.index + offset
        return siblings[index] if 0 <= index < len(siblings) else None

    @property
    def outermost(self) -> "Block":
        """The top-level block that is, or holds, this one."""
        block = self
        while block.parent and block.parent.parent:
            block = block.parent
        return block

    def ancestors(self) -> Iterator["Block"]:
        block = self.parent
        while block:
            yield block
            block = block.parent


class Link(NamedTuple):
    start: int
    end: int
    destination: str
    label: str
    """The definition that a reference-style link uses, else ""."""
    image: bool


class Parsed(NamedTuple):
    body: Block
    blocks: list[Block]
    links: list[Link]
    code_spans: list[tuple[int, int]]
    inline_html: list[tuple[int, int]]


class _Scan(NamedTuple):
    rows: list[tuple[BlockKind, int, int, int, Any]]
    """For each block its kind, span, the number of its parent (0 for the body) and detail."""
    links: list[Link]
    code_spans: list[tuple[int, int]]
    inline_html: list[tuple[int, int]]


def parse_blocks(text: str, offset: int, end: int) -> Parsed:
    """Parse `text`, which stands at bytes `offset` to `end` of its file. The blocks are new."""
    rows, links, code_spans, inline_html = _scan(text, offset)
    blocks = [Block("body", offset, end, None)]
    for kind, start, stop, parent, detail in rows:
        blocks.append(Block(kind, start, stop, blocks[parent], detail))
    return Parsed(blocks[0], blocks[1:], links, code_spans, inline_html)


@shared_by_copies
def _scan(text: str, offset: int) -> _Scan:
    rows, links, code_spans, inline_html = scan = _Scan([], [], [], [])
    opened = [0]
    # This loop sees every event of every file, so the commonest cases come first.
    events: Iterator[tuple[Any, Any]] = PARSER.events_with_range(text, merge_text=True)
    for event, span in islice(events, MAX_EVENTS):
        if "Text" in event or event == "SoftBreak":
            continue
        if "End" in event:
            tag = event["End"]
            if tag.__class__ is dict or tag in _PLAIN_ENDS:
                opened.pop()
        elif "Start" in event:
            tag = event["Start"]
            detail: Any = None
            if tag.__class__ is str:
                kind = _PLAIN_TAGS.get(tag)
            else:
                ((tag, detail),) = tag.items()
                kind = _DETAILED_TAGS.get(tag)
            if kind:
                if len(opened) > MAX_DEPTH + 1:
                    raise UnreadableError(
                        f"its blocks are nested more than {MAX_DEPTH} levels deep"
                    )
                detail = int(detail["level"][1]) if kind == "heading" else detail
                rows.append(
                    (kind, span["start"] + offset, span["end"] + offset, opened[-1], detail)
                )
                opened.append(len(rows))
            elif detail and detail["link_type"] != "Email":
                start, stop = span["start"] + offset, span["end"] + offset
                links.append(Link(start, stop, detail["dest_url"], detail["id"], tag == "Image"))
        elif "Code" in event:
            code_spans.append((span["start"] + offset, span["end"] + offset))
        elif "InlineHtml" in event:
            inline_html.append((span["start"] + offset, span["end"] + offset))
        elif event == "Rule":
            rows.append(("rule", span["start"] + offset, span["end"] + offset, opened[-1], None))
    if next(events, None):
        raise UnreadableError(f"it is over the limit of {MAX_EVENTS:,} pieces of Markdown")
    return scan
