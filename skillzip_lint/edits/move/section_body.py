"""The text under a heading, and what keeps it from moving to a file in `references/`."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Splice
from skillzip_lint.edits.lock.recorded_places import Leaves
from skillzip_lint.edits.move.moved_links import MovedLinks, fixed_links, headings_in
from skillzip_lint.edits.move.new_files import NewFiles
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.files.tree import Kind
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.directives import is_comment
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.host_expansions import expansions
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.references import definitions, label_key
from skillzip_lint.markdown.scopes import Scopes

_OTHER_HTML_PATH = regex(rb"""(?i)(?:srcset|poster)=["'](?!https?:)""")
_FOOTNOTE = regex(rb"\[\^")
_BARE_ANCHOR = regex(rb"(?i)\s*<a (?:id|name)=[^<>]*>\s*(?:</a>)?\s*")
_HEADING_MARKS = regex(r"\A\s*#+\s+|\s+#+\s*\Z|\n[=-]+\s*\Z|\*\*")


class Body(NamedTuple):
    """Blocks that stand one after another under a heading."""

    document: Document
    heading: Block
    blocks: tuple[Block, ...]
    start: int
    end: int
    """Before the last line break."""

    @property
    def data(self) -> bytes:
        return self.document.data[self.start : self.end]

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


def body_under(document: Document, heading: Block, after: Block | None = None) -> Body | None:
    blocks: list[Block] = []
    limit, block = document.section_end(heading), (after or heading).sibling(1)
    while block and block.start < limit:
        following = block.sibling(1)
        if block.kind == "rule" and following and following.kind != "heading":
            break  # a footer, which is about the whole file
        blocks.append(block)
        block = following
    while blocks and is_for_what_follows(document, blocks[-1]):
        blocks.pop()
    return body_of(document, heading, blocks) if blocks else None


def is_for_what_follows(document: Document, block: Block) -> bool:
    """A rule, a comment or an anchor at the end of a section belongs to the next one."""
    return (
        block.kind == "rule"
        or is_comment(document, block)
        or bool(_BARE_ANCHOR.fullmatch(document.data, block.start, block.end))
    )


def body_of(document: Document, heading: Block, blocks: list[Block]) -> Body:
    start, end = document.line_span(blocks[0].start, blocks[-1].end)
    end = start + len(document.data[start:end].rstrip(b"\r\n"))
    return Body(document, heading, tuple(blocks), start, end)


def heading_markdown(document: Document, heading: Block) -> str:
    return " ".join(_HEADING_MARKS.sub("", document.source(heading)).split())


def _fixed_text(bundle: Bundle, document: Document) -> Iterator[tuple[int, str]]:
    """The offsets of text that would not work in another file, each with the reason."""

    def is_file(path: str) -> bool:
        tried = (paths.join(folder, path) for folder in (paths.parent(document.path), ""))
        return any(not paths.escapes(p) and bundle.tree.kind(p) is Kind.FILE for p in tried)

    for offset, text in expansions(document, is_file).items():
        yield offset, f"a host expands `{text}` only in SKILL.md"
    if b"\n[^" in document.data:
        yield from (
            (each.start(), "it has footnotes") for each in _FOOTNOTE.finditer(document.data)
        )
    if b"srcset=" in document.data or b"poster=" in document.data:
        for each in _OTHER_HTML_PATH.finditer(document.data):
            yield each.start(), "it has an HTML attribute whose path could not follow"


class FixedPlaces:
    """What can't move to `references/`: its offsets in order, each with the reason."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._places: dict[str, list[tuple[int, str]]] = {}

    def of(self, document: Document) -> list[tuple[int, str]]:
        if document.path not in self._places:
            bundle = self._bundle
            folder = NewFiles(bundle).folder_for(document.path)
            found = [*_fixed_text(bundle, document), *fixed_links(bundle, document, folder)]
            self._places[document.path] = sorted(found)
        return self._places[document.path]

    def reason(self, body: Body) -> str:
        places = self.of(body.document)
        index = bisect_left(places, (body.start, ""))
        return places[index][1] if index < len(places) and body.holds(places[index][0]) else ""


def dependence_of(body: Body) -> str:
    scopes = body.document.derive(Scopes)
    if scopes.is_enclosed(body.heading.start) or scopes.is_enclosed(body.end):
        return "it lies inside an HTML element"
    return ""


class StuckError(Exception):
    """The text can't move. The message says why."""


class Move:
    """One section's body on its way to a new file. Raises StuckError if it can't go."""

    def __init__(self, bundle: Bundle, body: Body, path: str) -> None:
        if reason := dependence_of(body) or bundle.derive(FixedPlaces).reason(body):
            raise StuckError(reason)
        self._body, self.path = body, path
        document = body.document
        headings = headings_in(document, body.heading.start, body.end)
        self._links = MovedLinks(bundle, document, [(body.start, body.end, path)], {path: headings})
        self.elsewhere = list(self._links.elsewhere)
        """The changes to links that stay where they are."""
        self.kept_definitions = b""
        """Link definitions that move with the body, and that text which stays needs too."""
        self._copied: list[tuple[int, int]] = []
        self._place_definitions()
        if any(body.holds(each.start) for each in self.elsewhere if each.path == document.path):
            raise StuckError("a link elsewhere uses one of its link definitions to point into it")

    @property
    def stands_free(self) -> bool:
        """Whether its bytes can go as they are, with nothing else to change."""
        has_definitions = self.elsewhere or self.kept_definitions or self._copied
        return self._links.changes_nothing and not has_definitions

    @property
    def content(self) -> bytes:
        body, rewritten, newline = self._body, self._links.rewritten, self._body.document.newline
        title = b"# " + heading_markdown(body.document, body.heading).encode()
        copied = newline.join(rewritten(*span) for span in self._copied)
        parts = filter(None, (title, rewritten(body.start, body.end), copied))
        return (newline * 2).join(parts) + newline

    def _place_definitions(self) -> None:
        body, document = self._body, self._body.document
        labels = [(label_key(link.label), link.start) for link in document.links if link.label]
        used_inside = {label for label, start in labels if body.holds(start)}
        used_outside = {label for label, start in labels if not body.holds(start)}
        spans = document.derive(definitions)
        for label, (start, end) in sorted(spans.items(), key=lambda item: item[1]):
            definition = document.data[start:end].rstrip()
            if body.holds(start) and label in used_outside:
                self.kept_definitions += document.newline + definition
            elif not body.holds(start) and label in used_inside:
                self._copied.append((start, start + len(definition)))
                lines = document.line_span(start, end)
                if label not in used_outside and lines[0] == start:
                    self.elsewhere.append(Splice(document.path, *lines, whole_lines=True))


def in_place_of(document: Document, start: int, end: int, line: bytes) -> Splice:
    """A paragraph for the lines from `start` to the break at `end`, apart from its neighbours."""
    above = document.data[document.line_start(max(start - 1, 0)) : start]
    below = document.data[document.line_end(end) : document.line_end(document.line_end(end))]
    if above.strip() and start > document.body_start:
        line = document.newline + line
    if below.strip():
        line += document.newline
    return Splice(document.path, start, end, line)


def carried_records(bundle: Bundle, body: Body, path: str) -> dict[Removal, Removal]:
    """The lock's records of text that stood in this body, and each as it will be in `path`."""
    document, local = body.document, bundle.local(body.document.path)
    records = [removal for removal in bundle.removals if removal.place.path == local]
    if not records:
        return {}
    outlines = document.derive(Leaves).paths
    outer, title = outlines[body.heading], "# " + own_text(document, body.heading)
    moved = {outlines[block] for block in (body.heading, *body.blocks) if block in outlines}
    staying = set(outlines.values()) - moved
    depth = len(document.derive(Scopes).section(body.heading).labels)
    return {
        removal: removal._replace(
            place=place._replace(
                path=bundle.local(path),
                line=max(place.line - document.line_of(body.start), 0) + 3,
                headings=(title, *place.headings[len(outer) :]),
                scope=place.scope[depth:],
            ),
        )
        for removal in records
        if (place := removal.place).headings[: len(outer)] == outer
        and place.headings not in staying
    }
