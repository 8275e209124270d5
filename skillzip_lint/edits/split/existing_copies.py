"""Sections that a reference already holds, and that are linked rather than copied."""

from skillzip_lint.basics import paths
from skillzip_lint.basics.grouping import grouped
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.move.section_body import Body, body_under
from skillzip_lint.edits.remove.witnesses import edges_in
from skillzip_lint.markdown.anchors import anchor_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document


def existing_copy(bundle: Bundle, body: Body) -> tuple[str, str] | None:
    """The file and anchor of a reference's section with the same heading and the same lines."""
    document = body.document
    candidates = bundle.derive(_headings).get(_key(bundle, document, body.heading), [])
    edges = edges_in(bundle, document.path, body.start, body.end) if candidates else []
    if any(edge.is_link for edge in edges):
        return None  # the same link leads elsewhere from another file
    for other, heading in candidates:
        copy = body_under(other, heading)
        if (
            copy
            and not other.data[copy.end : other.section_end(heading)].strip()
            and _lines(copy) == _lines(body)
        ):
            return other.path, anchor_of(other, heading)
    return None


def _lines(body: Body) -> list[bytes]:
    return [line.rstrip() for line in body.data.splitlines() if line.strip()]


def _headings(bundle: Bundle) -> dict[tuple[str, bytes], list[tuple[Document, Block]]]:
    """The headings of the references that some route leads to, by their skill and words."""
    graph = bundle.derive(Graph)
    headings = (
        (document, heading)
        for document in graph.documents
        if document.path in graph.routed and paths.name(document.path) != paths.SKILL_FILE
        for heading in document.headings
    )
    return grouped(headings, lambda each: _key(bundle, *each))


def _key(bundle: Bundle, document: Document, heading: Block) -> tuple[str, bytes]:
    words = document.data[heading.start : heading.end].strip(b"# \t\r\n")
    return bundle.owner(document.path), words
