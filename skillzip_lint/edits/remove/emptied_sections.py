"""What removals leave of a document's lists and sections."""

import re
from collections.abc import Callable
from functools import cache, partial

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.anchors import slug
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import Scopes, title_of


class Remains:
    """Counts down what is left, so that no lead-in or named section ends up over nothing."""

    def __init__(self, bundle: Bundle, document: Document) -> None:
        self._bundle, self._document = bundle, document
        self._scopes = document.derive(Scopes)
        self._section: dict[Block, Block] = {}
        self._left: dict[Block, int] = {}
        self.gone: set[Block] = set()
        for block in document.body.children:
            above = document.parent_headings.get(block, document.heading_above(block.start))
            section = self._section[block] = above or document.body
            self._left[section] = self._left.get(section, 0) + (block.kind not in ("rule", "html"))

    def gain(self, heading: Block | None) -> None:
        """A line is added under this heading, or at the top."""
        section = heading or self._document.body
        self._left[section] = self._left.get(section, 0) + 1

    def holds(self, block: Block) -> bool:
        return block not in self.gone and self.gone.isdisjoint(block.ancestors())

    def take(self, block: Block) -> tuple[str, Block | None]:
        """Remove a paragraph or item. Gives why it must stay, or else a heading that goes too."""
        counted: list[Block] = []
        top, heading = block, None
        if block.kind == "item" and block.parent:
            top = block.parent
            counted.append(top)
            if self._left.setdefault(top, len(top.children)) > 1:
                return self._commit(counted, block, None)
        before = top.sibling(-1)
        if top not in self._section or (before and self._scopes.leads_in(before)):
            return "it is all that its lead-in introduces", None
        if self._would_join(top):
            return "it keeps two lists apart", None
        section = self._section[top]
        counted.append(section)
        if self._left[section] == 1:
            if not self._can_go(section):
                return "it is all that is left of its section", None
            heading = section
            counted.append(self._section[section])
        self.gone.add(top)
        return self._commit(counted, block, heading)

    def _commit(
        self, counted: list[Block], block: Block, heading: Block | None
    ) -> tuple[str, Block | None]:
        for each in counted:
            self._left[each] -= 1
        self.gone.add(block)
        return "", heading

    def _would_join(self, top: Block) -> bool:
        before, after = top.sibling(-1), top.sibling(1)
        if not before or not after:
            return False
        indented = after.kind == "code" and after.language is None
        return (after.kind == "list" or indented) and (before.kind == "list" or before in self.gone)

    def _can_go(self, heading: Block) -> bool:
        """An emptied heading that names no subject says nothing, unless something points to it."""
        if heading.kind != "heading" or heading is title_of(self._document):
            return False
        end = self._document.section_end(heading)
        block = heading.sibling(1)
        while block and block.start < end:
            if block.kind in ("rule", "html", "heading"):
                return False
            block = block.sibling(1)
        return (
            self._scopes.section(heading).rules
            and self._left[self._section[heading]] > 1
            and not is_pointed_at(self._bundle, self._document, heading)
        )


def is_pointed_at(bundle: Bundle, document: Document, heading: Block) -> bool:
    """Whether a link or the prose of the bundle may name this heading."""
    graph, title = bundle.derive(Graph), own_text(document, heading)
    incoming = graph.incoming.get(document.path, [])
    if document.path in bundle.inbound or any(
        edge.fragment.lower().startswith(slug(title)) for edge in incoming
    ):
        return True
    sources = filter(None, map(bundle.document, {document.path, *(e.source for e in incoming)}))
    return any(source.derive(_section_search)(title) for source in sources)


def _section_search(document: Document) -> Callable[[str], bool]:
    """A root is asked about the same heading for each of its references."""
    return cache(partial(_names_section, document.text(0, len(document.data))))


def _names_section(text: str, title: str) -> bool:
    name = re.escape(title)
    pattern = rf"(?i){name}\W{{0,3}} section|(?:section|under|see|§) \W{{0,3}}{name}|[「“]{name}"
    return bool(re.search(pattern, text))
