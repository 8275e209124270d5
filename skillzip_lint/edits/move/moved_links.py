"""Keeping every link working when parts of a document move to other files."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Splice, spliced
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.bundle.resolver import split_link, split_variable
from skillzip_lint.edits.link_text import destination, retarget
from skillzip_lint.edits.name_mentions import anchor_uses, linked_anchors
from skillzip_lint.edits.remove.witnesses import is_suppressed
from skillzip_lint.markdown.anchors import anchors, numbered, slug
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text


def fixed_links(bundle: Bundle, document: Document, folder: str) -> Iterator[tuple[int, str]]:
    """The offsets of links and link targets that can't move to `folder`, each with the reason."""
    graph = bundle.derive(Graph)
    for edge in graph.edges(document.path):
        if edge.is_link:
            reason = _why_link_stays(bundle, edge) if _is_relative(edge) else ""
        else:
            reason = _why_path_stays(bundle, edge, paths.child(folder, "moved.md"))
        if reason:
            yield edge.reference.used_at, reason
    incoming = [edge for edge in graph.incoming.get(document.path, ()) if edge.fragment]
    reasons = {}
    for edge in incoming:
        if not _can_rewrite(bundle, edge) or (
            edge.source != document.path and bundle.derive(ProtectedFiles).reason(edge.source)
        ):
            reason = f"{bundle.local(edge.source)} links into it, and can't be changed"
            reasons[edge.fragment.lower()] = reason
    followed = {(edge.source, edge.reference.end) for edge in incoming}
    for anchor in linked_anchors(bundle, document.path):
        for source, end in anchor_uses(bundle, document.path, anchor):
            if (source, end) not in followed:
                reasons[anchor] = f"{paths.relative(source, bundle.root)} points into it"
    for anchor, reason in reasons.items():
        # `example-1` keeps its number only while `example` stays too.
        base = anchor.rstrip("0123456789").removesuffix("-")
        for name, offset in document.derive(anchors).items():
            if name == anchor or (base != anchor and name.rstrip("0123456789-") == base):
                yield offset, reason


def _is_relative(edge: Edge) -> bool:
    written = edge.reference.text
    return written != "#" and not written.startswith("/") and not split_variable(written)[0]


def _why_link_stays(bundle: Bundle, edge: Edge) -> str:
    if not edge.resolution.is_direct:
        return f"its link to `{edge.reference.text}` is broken"
    if not _can_rewrite(bundle, edge):
        return f"its link to `{edge.reference.text}` can't be rewritten"
    return ""


def _why_path_stays(bundle: Bundle, edge: Edge, path: str) -> str:
    """A path in code or prose is the author's wording, so it must hold as it is written."""
    written, old, folder = edge.reference.text, edge.resolution, paths.parent(edge.source)
    if not old.targets or folder == paths.parent(path):
        return ""
    new = bundle.derive(Graph).resolver.mention(path, written) or old
    leans_on_place = old.how == "file" and (
        written.startswith("../")
        or (written.startswith("./") and paths.is_markdown(written))
        or folder != bundle.owner(path)
    )
    if leans_on_place or new.targets != old.targets:
        return f"`{written}` would mean another file from there"
    return ""


def _can_rewrite(bundle: Bundle, edge: Edge) -> bool:
    source, (start, end) = bundle.document(edge.source), edge.reference[:2]
    if not source or not retarget(source, edge, "") or is_suppressed(source, start, end):
        return False
    line = source.text(source.line_start(start), source.line_end(start)).strip()
    return all(removal.stand_in != line for removal in bundle.removals)


class MovedLinks:
    """The new destinations, if none of the moved parts holds one of `fixed_links`."""

    def __init__(
        self,
        bundle: Bundle,
        document: Document,
        moved: Sequence[tuple[int, int, str]],
        headings: Mapping[str, Sequence[tuple[int, str]]],
    ) -> None:
        """`moved` has the start, end and new file of each part, in order. `headings` has all those
        of each such file, with their offsets in `document` (-1 for others) and their text.
        """
        self._bundle, self._document, self._moved = bundle, document, moved
        self._headings = headings
        self.elsewhere: list[Splice] = []
        """The changes to links that stay where they are."""
        self._inside: dict[int, Splice] = {}
        graph = bundle.derive(Graph)
        incoming = [edge for edge in graph.incoming.get(document.path, ()) if edge.fragment]
        self._anchors = self._changed_anchors() if incoming else {}
        for edge in graph.edges(document.path):
            home = self._home(edge.reference.used_at)
            if edge.is_link and home != document.path and _is_relative(edge):
                splice = self._splice(edge, home)
                self._inside[splice.start] = splice
        staying = {
            self._splice(edge, edge.source)
            for edge in incoming
            if edge.fragment.lower() in self._anchors
            and (edge.source != document.path or self._home(edge.reference.used_at) == edge.source)
        }
        self.elsewhere = sorted(staying)
        self._inside_starts = sorted(self._inside)

    @property
    def changes_nothing(self) -> bool:
        return not self.elsewhere and not self._inside

    def rewritten(self, start: int, end: int) -> bytes:
        """A stretch of the document, as it reads in its new file."""
        starts = self._inside_starts
        within = starts[bisect_right(starts, start - 1) : bisect_right(starts, end - 1)]
        return spliced(self._document.data, start, end, [self._inside[at] for at in within])

    def _home(self, offset: int) -> str:
        index = bisect_right(self._moved, offset, key=lambda each: each[0]) - 1
        if index >= 0 and offset < self._moved[index][1]:
            return self._moved[index][2]
        return self._document.path

    def _changed_anchors(self) -> dict[str, tuple[str, str]]:
        """Where each anchor that changes will be. Repeated headings are numbered afresh."""
        document = self._document
        stayed = [
            (block.start, own_text(document, block))
            for block in document.blocks
            if block.kind == "heading" and self._home(block.start) == document.path
        ]
        after: dict[int, tuple[str, str]] = {}
        for path, headings in (*self._headings.items(), (document.path, stayed)):
            names = numbered(slug(text) for _, text in headings)
            after |= {at: (path, name) for (at, _), name in zip(headings, names, strict=True)}
        found = {
            name: after.get(at) or (self._home(at), name)
            for name, at in document.derive(anchors).items()
        }
        return {name: place for name, place in found.items() if place != (document.path, name)}

    def _splice(self, edge: Edge, home: str) -> Splice:
        written = edge.reference.text
        target, anchor = edge.resolution.path, written.partition("#")[2]
        if self._document.path in (target, *edge.targets[:1]):
            target, anchor = self._anchors.get(edge.fragment.lower(), (target, anchor))
        text = destination(home, target, anchor)
        if split_link(written)[0].endswith("/"):
            text += "/"
        return Splice(edge.source, edge.reference.start, edge.reference.end, text.encode())


def headings_in(document: Document, start: int, end: int) -> list[tuple[int, str]]:
    """For `MovedLinks`: the headings in a stretch, those within lists and quotes included."""
    found = (block for block in document.blocks_in(start, end) if block.kind == "heading")
    return [(block.start, own_text(document, block)) for block in found]
