"""Sections that a reference already holds, and that are linked rather than copied."""

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.move.section_body import Body, body_under
from skillzip_lint.edits.remove.witnesses import edges_in
from skillzip_lint.markdown.anchors import anchors
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document


def existing_copy(bundle: Bundle, body: Body) -> tuple[str, str] | None:
    """The file and anchor of a reference's section with the same heading and the same lines."""
    document = body.document
    candidates = bundle.derive(_Headings).like(document, body.heading)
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
            names = other.derive(anchors)
            return other.path, next(name for name, at in names.items() if at == heading.start)
    return None


def _lines(body: Body) -> list[bytes]:
    return [line.rstrip() for line in body.data.splitlines() if line.strip()]


class _Headings:
    """The headings of the references that some route leads to, by their words."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle, graph = bundle, bundle.derive(Graph)
        self._by_words: dict[bytes, list[tuple[Document, Block]]] = {}
        for document in graph.documents:
            if document.path in graph.routed and paths.name(document.path) != paths.SKILL_FILE:
                for heading in document.headings:
                    key = _words(document, heading)
                    self._by_words.setdefault(key, []).append((document, heading))

    def like(self, document: Document, heading: Block) -> list[tuple[Document, Block]]:
        owner = self._bundle.owner
        found = self._by_words.get(_words(document, heading), ())
        return [each for each in found if owner(each[0].path) == owner(document.path)]


def _words(document: Document, heading: Block) -> bytes:
    return document.data[heading.start : heading.end].strip(b"# \t\r\n")
