"""The lines that stand in for moved text: writing them, and knowing them again in a later run."""

import re
from dataclasses import dataclass
from functools import cached_property

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.edits.move.section_body import Body
from skillzip_lint.edits.remove.witnesses import edges_in
from skillzip_lint.edits.split.quotes import as_one_line
from skillzip_lint.edits.split.titles import (
    SHORT_WORDS,
    Detail,
    Entry,
    is_forbidding,
    shortened,
)
from skillzip_lint.edits.written_lines import lines_of
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.words import fix_lines

_LINK = regex(r"\[[^\[\]]*\]\([^()\s]+\)")
_NOT_A_LETTER = regex(r"[\W_]+")


def letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)


def written(body: Body, form: str, link: str, entries: list[Entry], following: int) -> str:
    """`form` is a field of `fix_lines.Lines`. What stays goes on at `following`."""
    # With the same bullet, a list that stays below the pointer would run on from its titles.
    is_above_a_list = body.document.data[following : following + 200].lstrip().startswith(b"- ")
    items = _title_items(entries, "*" if is_above_a_list else "-")
    return _joined(_line(body.document, form, link, bool(items)), items, [_loose_quotes(entries)])


def extended(document: Document, pointer: "Pointer", entries: list[Entry], detail: Detail) -> str:
    """An earlier pointer, with more entries at the end of its list."""
    items = trimmed(document, pointer, detail) or _sources(document, pointer.items)
    line = document.source(pointer.line).strip()
    added = _title_items(entries, items[0].lstrip()[0] if items else "-")
    if added and not items:
        line = _line(document, pointer.form, pointer.link, True)
    quotes = "\n>\n".join(
        filter(None, [*_sources(document, pointer.quotes), _loose_quotes(entries)])
    )
    return _joined(line, [*items, *added], [quotes])


def trimmed(document: Document, pointer: "Pointer", detail: Detail) -> list[str]:
    """An earlier pointer's items with less detail, or [] if they stay as they are."""
    if detail >= Detail.TITLES:
        return []
    items, kept = _sources(document, pointer.items), []
    for item in items:
        lines = item.split("\n")
        left = []
        for line, below in zip(lines, [*lines[1:], ""], strict=True):
            title = as_one_line(line)
            is_quoted = any(each.lstrip().startswith(">") for each in (line, below))
            if is_quoted or is_forbidding(title) or not pointer.says(title):
                left.append(line)  # a prohibition, or something that the author has added
            elif not line[0].isspace():
                is_cut = detail is Detail.SHORT
                left.append(f"{line[0]} {shortened(title, SHORT_WORDS)}" if is_cut else line)
        kept.append("\n".join(left))
    return kept if kept != items else []


def _sources(document: Document, blocks: list[Block]) -> list[str]:
    return [document.source(block).replace("\r\n", "\n").strip() for block in blocks]


def _line(document: Document, form: str, link: str, has_titles: bool) -> str:
    wording = lines_of(document)
    if form in ("step", "first"):
        line = wording.step if form == "step" else wording.first
        return line.format(link) + (wording.includes if has_titles else "")
    if not has_titles:
        return (wording.history if form == "history" else wording.plain).format(link)
    return (wording.problems if form == "problems" else wording.titles).format(link)


def _joined(line: str, items: list[str], quotes: list[str]) -> str:
    return "\n\n".join(filter(None, [line, "\n".join(items), *quotes]))


def _title_items(entries: list[Entry], bullet: str) -> list[str]:
    """A quote stands under its title, which says where it holds."""
    items: list[list[str]] = []
    for entry in entries:
        indent = "  " if entry.is_inner and items else ""
        if entry.title and not indent:
            items.append([])
        if entry.title:
            items[-1] += [
                f"{indent}{bullet} {entry.title}",
                *_quote_lines(entry.quotes, indent + "  "),
            ]
    return ["\n".join(lines) for lines in items]


def _loose_quotes(entries: list[Entry]) -> str:
    quotes = [quote for entry in entries if not entry.title for quote in entry.quotes]
    return "\n".join(_quote_lines(quotes, ""))


def _quote_lines(quotes: list[str], indent: str) -> list[str]:
    bullet = "- " if len(quotes) > 1 else ""
    return [f"{indent}> {bullet}{quote}" for quote in quotes]


@dataclass
class Pointer:
    """One that an earlier split wrote."""

    line: Block
    link: str
    form: str
    target: Document
    section: Block
    """The heading in the target that the text stands under."""
    is_current: bool
    """The heading above it is still that of the section in the target, so text can join it."""
    items: list[Block]
    quotes: list[Block]

    @property
    def blocks(self) -> list[Block]:
        return [self.line, *self.items, *self.quotes]

    def says(self, text: str) -> bool:
        """Whether a title or quote comes from the target, and so is not text that was added."""
        pieces = re.split(r"…|[:：;] ", as_one_line(text))
        return all(letters(piece) in self._letters for piece in pieces)

    @cached_property
    def _letters(self) -> str:
        return letters(as_one_line(self.target.text(self.section.start, self.text_end)))

    @cached_property
    def text_end(self) -> int:
        """Just past the last character of the section in the target."""
        return len(self.target.data[: self.target.section_end(self.section)].rstrip())


def pointer_at(
    bundle: Bundle, document: Document, heading: Block, blocks: list[Block], index: int
) -> Pointer | None:
    line = blocks[index]
    if line.kind != "paragraph" or document.data.count(b"](", line.start, line.end) != 1:
        return None
    text = document.source(line).strip()
    link = _LINK.search(text)
    form = link and fix_lines.POINTER_FORMS.get(text.replace(link[0], "{}"))
    edges = [e for e in edges_in(bundle, document.path, line.start, line.end) if e.is_link]
    if not link or not form or len(edges) != 1:
        return None
    path, fragment = edges[0].resolution.path, edges[0].fragment.lower()
    target = bundle.document(path) if path in bundle.files and paths.is_markdown(path) else None
    if not target or not target.headings or target is document:
        return None
    offset = target.derive(anchors).get(fragment) if fragment else target.headings[0].start
    section = None if offset is None else target.heading_above(offset)
    if not section:
        return None
    is_current = own_text(target, section) == own_text(document, heading)
    pointer = Pointer(line, link[0], form, target, section, is_current, [], [])
    _take_titles_and_quotes(document, pointer, blocks[index + 1 :])
    return pointer


def _take_titles_and_quotes(document: Document, pointer: Pointer, following: list[Block]) -> None:
    def is_said(block: Block) -> bool:
        return pointer.says(document.source(block).strip().partition("\n")[0])

    first = following[0] if following else None
    if first and first.kind == "item" and document.source(pointer.line).rstrip()[-1] in ":：":
        items = [block for block in following if block.parent is first.parent]
        while items and not is_said(items[-1]):
            items.pop()
        pointer.items = items
    for block in following[len(pointer.items) : len(pointer.items) + 1]:
        if block.kind == "quote" and is_said(block):
            pointer.quotes.append(block)
