"""What earlier splits have left in a bundle, for the rules that must not take it for a fault."""

from typing import NamedTuple

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.overlaps import Overlap
from skillzip_lint.markdown.blocks import Block


class EarlierSplits(NamedTuple):
    files: set[str]
    headings: set[Block]
    """Those with a pointer right under them."""
    echoes: set[Block]
    """The pointers' titles and quotes, which repeat the moved text."""


def earlier_splits(bundle: Bundle) -> EarlierSplits:
    from skillzip_lint.edits.split.pointers import pointer_at

    found = EarlierSplits(set(), set(), set())
    roots = map(bundle.skill_file, bundle.skills)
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


def is_an_echo(bundle: Bundle, pair: Overlap) -> bool:
    """Whether one side is a pointer, which repeats titles and prohibitions on purpose."""
    splits = bundle.derive(earlier_splits)
    return any(
        side.heading in splits.headings
        and any(
            side.start <= block.start < side.end and block.kind != "paragraph"
            for block in splits.echoes
        )
        for side in (pair.first, pair.second)
    )
