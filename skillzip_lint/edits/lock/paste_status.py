"""How the removal of text that was pasted twice stands."""

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.lock.recorded_places import find_section
from skillzip_lint.edits.lock.stand_in_status import RemovalStatus
from skillzip_lint.edits.remove.pasted_text import passages
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import dedented, wording
from skillzip_lint.markdown.scopes import Scopes


def of_paste(bundle: Bundle, status: RemovalStatus, document: Document) -> RemovalStatus:
    """The copy that stayed may grow, and may move to a file that its own links."""
    removal = status.removal
    missing = _said(Document("", f"\n{removal.witness_words}\n".encode())) - document.derive(_said)
    linked = (path for edge in bundle.derive(Graph).edges(document.path) for path in edge.targets)
    for path in filter(paths.is_markdown, linked):
        if missing and (other := bundle.document(path)):
            missing -= other.derive(_said)
    if not missing:
        return status
    heading, gone = find_section(document, removal.witness)
    blocks = [] if gone else passages(document.derive(Scopes).own_blocks(heading))
    if not blocks:
        return status._replace(state="deleted")
    words = document.text(blocks[0].start, blocks[-1].end).replace("\r\n", "\n").rstrip()
    return status.changed_to(words, unit_of(document, blocks[0]))


def _said(document: Document) -> set[str]:
    return {wording(dedented(document, block)) for block in passages(document.body.children)}
