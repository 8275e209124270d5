"""What stands in the place of a witness whose words are gone, to offer the author."""

from rapidfuzz import fuzz, process

from skillzip_lint.edits.lock.recorded_places import Leaves, find_spot
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.files.formats.lock_file import Spot
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.units import Unit, unit_blocks

SIMILAR = 70
"""Out of 100. It only picks the text to show: the change is reported either way."""


def in_its_place(document: Document, spot: Spot) -> Unit | None:
    """The one paragraph or item that stands between the spot's old neighbours."""
    leaves, found = document.derive(Leaves), find_spot(document, spot)
    if spot.after and not found.after:
        return None
    index = leaves.index_from(found.after.start) + 1 if found.after else 0
    if index == len(leaves.blocks) or leaves.blocks[index] is found.before:
        return None
    block = leaves.blocks[index]
    end = leaves.index_from(block.end)
    following = leaves.blocks[end] if end < len(leaves.blocks) else None
    if spot.before:
        is_alone = following is not None and following is found.before
    else:
        is_alone = following is None or following.kind == "heading"
    return unit_of(document, block) if is_alone and block.kind in ("paragraph", "item") else None


def is_similar(unit: Unit, words: str) -> bool:
    return fuzz.ratio(unit.wording, words) >= SIMILAR or words[1:] in unit.wording


def most_similar(document: Document, spot: Spot, words: str) -> Unit | None:
    """The old neighbours are other rules, however much they resemble it."""
    neighbours = find_spot(document, spot)[:2]
    matches = process.extract(
        words, document.derive(_wordings), scorer=fuzz.ratio, score_cutoff=SIMILAR, limit=3
    )
    return next((unit_of(document, b) for _, _, b in matches if b not in neighbours), None)


def _wordings(document: Document) -> dict[Block, str]:
    units = (unit_of(document, block) for block in document.derive(unit_blocks))
    return {unit.block: unit.wording for unit in units if not unit.is_whole}
