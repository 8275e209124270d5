"""Where damage to a document is worth a warning."""

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.split.earlier_splits import earlier_splits
from skillzip_lint.markdown.document import Document
from skillzip_lint.rules.copied_pages import CopiedPages


def graded(bundle: Bundle, document: Document, finding: Finding) -> Finding:
    """Only information in a page that nothing leads to, a copied one, or a split's pointer."""
    block = document.block_at(finding.place.offset)
    if (
        document.path in bundle.derive(Graph).routed
        and not bundle.derive(CopiedPages).is_copied(document)
        and bundle.derive(earlier_splits).echoes.isdisjoint((block, *block.ancestors()))
    ):
        return finding
    return finding._replace(severity="info", edit=None)


def graded_among_siblings(bundle: Bundle, document: Document, finding: Finding) -> Finding:
    """A split regroups headings, so that some siblings may stand in another file."""
    splits, heading = bundle.derive(earlier_splits), document.block_at(finding.place.offset)
    is_regrouped = (
        document.path in splits.files or document.parent_headings[heading] in splits.headings
    )
    if is_regrouped and not finding.edit:
        return finding._replace(severity="info")
    return graded(bundle, document, finding)
