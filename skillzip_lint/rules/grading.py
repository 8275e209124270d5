"""Where damage to a document is worth a warning."""

from dataclasses import replace
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.rules.copied_pages import CopiedPages


class _Splits(NamedTuple):
    """What earlier splits have left in a bundle."""

    files: set[str]
    headings: set[Block]
    """Those with a pointer right under them."""
    echoes: set[Block]
    """The pointers' titles and quotes, which repeat the moved text."""


def graded(bundle: Bundle, document: Document, finding: Finding) -> Finding:
    """Only information in a page that nothing leads to, a copied one, or a split's pointer."""
    block = document.block_at(finding.place.offset)
    if (
        document.path in bundle.derive(Graph).routed
        and not bundle.derive(CopiedPages).is_copied(document)
        and bundle.derive(_splits).echoes.isdisjoint((block, *block.ancestors()))
    ):
        return finding
    return replace(finding, severity="info", edit=None)


def graded_among_siblings(bundle: Bundle, document: Document, finding: Finding) -> Finding:
    """A split regroups headings, so that some siblings may stand in another file."""
    splits, heading = bundle.derive(_splits), document.block_at(finding.place.offset)
    is_regrouped = (
        document.path in splits.files or document.parent_headings[heading] in splits.headings
    )
    if is_regrouped and not finding.edit:
        return replace(finding, severity="info")
    return graded(bundle, document, finding)


def _splits(bundle: Bundle) -> _Splits:
    from skillzip_lint.edits.split.pointers import pointer_at

    found = _Splits(set(), set(), set())
    roots = (paths.child(skill, paths.SKILL_FILE) for skill in bundle.skills)
    for root in filter(None, map(bundle.document, roots)):
        for line in {root.block_at(link.start) for link in root.links}:
            heading = root.heading_above(line.start)
            if not heading or line.parent is not root.body:
                continue
            blocks = [line]
            for block in filter(None, (line.sibling(1), line.sibling(2))):
                blocks += block.children if block.kind == "list" else [block]
            if pointer := pointer_at(bundle, root, heading, blocks, 0):
                found.files.add(pointer.target.path)
                found.headings.add(heading)
                found.echoes.update(pointer.blocks)
    return found
