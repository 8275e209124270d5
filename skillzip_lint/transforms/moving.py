"""Taking a section's body to a new file, with every link to it and from it."""

from typing import NamedTuple

from skillzip_lint import paths
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Edge, Graph
from skillzip_lint.bundles.locks import Locks
from skillzip_lint.bundles.resolver import split_link, split_variable
from skillzip_lint.documents.anchors import anchors, numbered, slug
from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.bonds import HOST_EXPANSION
from skillzip_lint.documents.directives import is_comment
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.references import definitions, label_key
from skillzip_lint.documents.scopes import Scopes
from skillzip_lint.documents.wording import own_text
from skillzip_lint.findings import Splice, spliced
from skillzip_lint.lock.records import Removal
from skillzip_lint.patterns import regex
from skillzip_lint.repeats.spots import Leaves
from skillzip_lint.repeats.witnesses import edges_in, is_suppressed
from skillzip_lint.transforms.guards import heading_markdown
from skillzip_lint.transforms.mentions import anchor_uses
from skillzip_lint.transforms.relinking import destination, retarget

_OTHER_HTML_PATH = regex(r"""(?i)\s(?:srcset|poster)=["'](?!https?:)""")
_BARE_ANCHOR = regex(rb"(?i)\s*<a (?:id|name)=[^<>]*>\s*(?:</a>)?\s*")


class StuckError(Exception):
    """The text can't move. The message says why."""


class Body(NamedTuple):
    """What stands under a heading, less what is there for the next one."""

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
    while blocks and (
        blocks[-1].kind == "rule"
        or is_comment(document, blocks[-1])
        or _BARE_ANCHOR.fullmatch(document.data, blocks[-1].start, blocks[-1].end)
    ):
        blocks.pop()
    return body_of(document, heading, blocks) if blocks else None


def body_of(document: Document, heading: Block, blocks: list[Block]) -> Body:
    start, end = document.line_span(blocks[0].start, blocks[-1].end)
    end = start + len(document.data[start:end].rstrip(b"\r\n"))
    return Body(document, heading, tuple(blocks), start, end)


def bond_of(body: Body) -> str:
    """What keeps a section in its file even if the author marks it, or ""."""
    document, text = body.document, body.data.decode()
    if paths.name(document.path) == paths.SKILL_FILE and (found := HOST_EXPANSION.search(text)):
        return f"a host expands `{found[0].strip('`')}` only in SKILL.md"
    if "[^" in text and b"\n[^" in document.data:
        return "it has footnotes"
    if _OTHER_HTML_PATH.search(text):
        return "it has an HTML attribute whose path could not follow"
    scopes = document.derive(Scopes)
    if scopes.is_enclosed(body.heading.start) or scopes.is_enclosed(body.end):
        return "it lies inside an HTML element"
    return ""


def in_place_of(document: Document, start: int, end: int, line: bytes) -> Splice:
    """A paragraph for the lines from `start` to the break at `end`, apart from its neighbours."""
    above = document.data[document.line_start(max(start - 1, 0)) : start]
    below = document.data[document.line_end(end) : document.line_end(document.line_end(end))]
    gap_above = document.newline * bool(above.strip() and start > document.body_start)
    return Splice(
        document.path, start, end, gap_above + line + document.newline * bool(below.strip())
    )


class Move:
    """Raises StuckError if some link or path could not follow."""

    def __init__(self, bundle: Bundle, body: Body, path: str) -> None:
        self._bundle, self._body, self._document = bundle, body, body.document
        self._graph, self.path = bundle.derive(Graph), path
        self._anchors = self._anchors_after()
        self.elsewhere: list[Splice] = []
        """The changes to links that stay where they are."""
        self.kept_definitions = b""
        """Link definitions that move with the body, and that text which stays needs too."""
        self._inside: dict[int, Splice] = {}
        self._copied: list[tuple[int, int]] = []
        self._place_definitions()
        self._follow_outgoing()
        self._follow_incoming()

    @property
    def stands_free(self) -> bool:
        """Whether its bytes can go as they are, with nothing else to change."""
        return not (self.elsewhere or self.kept_definitions or self._inside or self._copied)

    @property
    def content(self) -> bytes:
        document, body = self._document, self._body
        title = b"# " + heading_markdown(document, body.heading).encode()
        copied = document.newline.join(self._rewritten(*span) for span in self._copied)
        parts = filter(None, (title, self._rewritten(body.start, body.end), copied))
        return (document.newline * 2).join(parts) + document.newline

    def _rewritten(self, start: int, end: int) -> bytes:
        inside = sorted(splice for at, splice in self._inside.items() if start <= at < end)
        return spliced(self._document.data, start, end, inside)

    def _anchors_after(self) -> dict[str, tuple[str, str]]:
        """Where each anchor that changes will be. Repeated headings are numbered afresh."""
        document, body = self._document, self._body
        headings = [block for block in document.blocks if block.kind == "heading"]
        moved = [body.heading, *(each for each in headings if body.holds(each.start))]
        stayed = [each for each in headings if not body.holds(each.start)]
        after: dict[int, tuple[str, str]] = {}
        for path, blocks in ((self.path, moved), (document.path, stayed)):
            names = numbered(slug(own_text(document, block)) for block in blocks)
            after |= {block.start: (path, name) for block, name in zip(blocks, names, strict=True)}
        found = {
            name: after.get(at) or (self.path if body.holds(at) else document.path, name)
            for name, at in document.derive(anchors).items()
        }
        return {name: place for name, place in found.items() if place != (document.path, name)}

    def _place_definitions(self) -> None:
        document, body = self._document, self._body
        used_by = {True: set[str](), False: set[str]()}
        for link in document.links:
            if link.label:
                used_by[body.holds(link.start)].add(label_key(link.label))
        for label, (start, end) in sorted(
            document.derive(definitions).items(), key=lambda item: item[1]
        ):
            if body.holds(start) and label in used_by[False]:
                self.kept_definitions += document.newline + document.data[start:end].rstrip()
            elif not body.holds(start) and label in used_by[True]:
                self._copied.append((start, start + len(document.data[start:end].rstrip())))
                span = document.line_span(start, end)
                if label not in used_by[False] and span[0] == start:
                    self.elsewhere.append(Splice(document.path, *span, whole_lines=True))

    def _follow_outgoing(self) -> None:
        source, body = self._document.path, self._body
        for edge in edges_in(self._bundle, source, body.start, body.end):
            written = edge.reference.text
            if not edge.is_link:
                self._require_same_meaning(edge)
            elif not written.startswith("/") and not split_variable(written)[0]:
                if not edge.resolution.is_direct:
                    raise StuckError(f"its link to `{written}` is broken")
                target, anchor = edge.resolution.path, written.partition("#")[2]
                if target == source:
                    target, anchor = self._anchors.get(edge.fragment.lower(), (target, anchor))
                slash = "/" * split_link(written)[0].endswith("/")
                splice = self._splice(edge, destination(self.path, target, anchor) + slash)
                self._inside[splice.start] = splice

    def _require_same_meaning(self, edge: Edge) -> None:
        """A path in code or prose is the author's wording, so it must hold as it is written."""
        written, old = edge.reference.text, edge.resolution
        folder = paths.parent(edge.source)
        if not old.targets or folder == paths.parent(self.path):
            return
        new = self._graph.resolver.mention(self.path, written) or old
        leans_on_place = old.how == "file" and (
            written.startswith("../")
            or (written.startswith("./") and paths.is_markdown(written))
            or folder != self._bundle.owner(self.path)
        )
        if leans_on_place or new.targets != old.targets:
            raise StuckError(f"`{written}` would mean another file from there")

    def _follow_incoming(self) -> None:
        if not self._anchors:
            return
        bundle, document = self._bundle, self._document
        followed = set()
        for edge in self._graph.incoming.get(document.path, ()):
            place, reference = self._anchors.get(edge.fragment.lower()), edge.reference
            if not place:
                continue
            followed.add((edge.source, reference.end))
            is_own = edge.source == document.path
            if is_own and self._body.holds(reference.used_at):
                continue
            source = bundle.document(edge.source)
            if (
                not source
                or bundle.derive(Locks).reason(edge.source)
                or is_suppressed(source, reference.start, reference.end)
                or (is_own and self._body.holds(reference.start))
            ):
                raise StuckError(f"{bundle.local(edge.source)} links into it, and can't be changed")
            splice = self._splice(edge, destination(edge.source, *place))
            if splice not in self.elsewhere:
                self.elsewhere.append(splice)
        for anchor in self._anchors:
            others = [
                s
                for s, end in anchor_uses(bundle, document.path, anchor)
                if (s, end) not in followed
            ]
            if others:
                raise StuckError(f"{paths.relative(others[0], bundle.root)} points into it")

    def _splice(self, edge: Edge, text: str) -> Splice:
        source = self._bundle.document(edge.source)
        splice = source and retarget(source, edge, text)
        if not source or not splice:
            raise StuckError(
                f"the link to `{edge.reference.text}` can't be rewritten as it is spelled"
            )
        line = source.text(source.line_start(splice.start), source.line_end(splice.start)).strip()
        if any(removal.stand_in == line for removal in self._bundle.removals):
            raise StuckError("a link that stands in for a removed copy would have to change")
        return splice

    def carried_records(self, depth: int) -> dict[Removal, Removal]:
        """The lock's records of this section, and each as it will be. `depth` labels fall away."""
        bundle, document = self._bundle, self._document
        local, outer = (
            bundle.local(document.path),
            document.derive(Leaves).paths[self._body.heading],
        )
        title = "# " + own_text(document, self._body.heading)
        return {
            removal: removal._replace(
                place=place._replace(
                    path=bundle.local(self.path),
                    line=max(place.line - document.line_of(self._body.start), 0) + 3,
                    headings=(title, *place.headings[len(outer) :]),
                    scope=place.scope[depth:],
                ),
            )
            for removal in bundle.removals
            if (place := removal.place).path == local and place.headings[: len(outer)] == outer
        }
