"""Writing links, and pointing existing ones at another place."""

from collections.abc import Iterable

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.basics.percent_escapes import quote, unquote
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Splice
from skillzip_lint.bundle.graph import Edge, Graph
from skillzip_lint.markdown.anchors import slug
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text

_NUMBERED_ANCHOR = regex(r"#([\w-]+)-\d+(?![\w-])")
_UNSAFE_IN_LINK = regex(r"[\s()<>#?%]")


def as_destination(path: str) -> str:
    return _UNSAFE_IN_LINK.sub(lambda found: quote(found[0]), path)


def path_splice(document: Document, edge: Edge, path: str) -> Splice | None:
    """Write `path` in place of an edge's own, keeping its query and fragment."""
    reference = edge.reference
    if document.text(reference.start, reference.end) != reference.text:
        return None  # it is spelled with escapes
    written = reference.text.partition("#")[0].partition("?")[0] if edge.is_link else reference.text
    text = as_destination(path) if edge.is_link and " " not in written else path
    return Splice(
        edge.source, reference.start, reference.start + len(written.encode()), text.encode()
    )


def destination(source: str, target: str, anchor: str = "") -> str:
    """What a link in `source` says to reach `target`."""
    path = "" if anchor and source == target else paths.relative(target, paths.parent(source))
    return as_destination(path) + (f"#{anchor}" if anchor else "")


def retarget(document: Document, edge: Edge, text: str) -> Splice | None:
    """Write `text` in place of a link's whole destination, unless that has escapes or a query."""
    start, end, written = edge.reference[:3]
    if document.text(start, end) != written or "?" in written:
        return None
    return Splice(edge.source, start, end, text.encode())


def link_by_number(bundle: Bundle, document: Document, headings: Iterable[Block]) -> str:
    """An anchor such as `notes-1`, which would lead elsewhere if one of these headings went.

    It counts in a link, in a code span and in prose.
    """
    names, graph = {slug(own_text(document, each)) for each in headings}, bundle.derive(Graph)
    sources = {document.path, *(edge.source for edge in graph.incoming.get(document.path, ()))}
    used = (each.derive(_numbered_anchors) for each in map(bundle.document, sources) if each)
    return min((each[name] for each in used for name in names if name in each), default="")


def _numbered_anchors(document: Document) -> dict[str, str]:
    """Those that it names, by their heading's slug."""
    text = unquote(document.text(0, len(document.data))).lower()
    return {each[1]: each[0][1:] for each in _NUMBERED_ANCHOR.finditer(text)}
