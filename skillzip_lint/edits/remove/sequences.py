"""Whether the bullets or paragraphs under a general heading may be steps all the same."""

from functools import cache

from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.scopes import Scopes
from skillzip_lint.markdown.units import Unit

MAX_STEPS = 15
"""A longer procedure would be numbered or divided, so a longer section is a collection."""


def may_be_a_step(unit: Unit) -> bool:
    """Neither it nor half of its section is worded as a rule."""
    section = _short_section(unit)
    plain = sum(each.modality == "info" for each in section)
    return unit.modality == "info" and 2 * plain > len(section) and _differ(section)


def may_be_taken_twice(first: Unit, second: Unit) -> bool:
    """Something is done between the two, after which it may be needed again."""
    section = _short_section(second)
    if second.modality == "must_not" or not section:
        return False
    between = [u for u in section if first.block.start < u.block.start < second.block.start]
    return bool(between) and any(each.modality == "info" for each in (*between, second))


def _differ(section: list[Unit]) -> bool:
    return len({each.wording for each in section}) > 1


def _short_section(unit: Unit) -> list[Unit]:
    """The items and paragraphs under its heading, or none if they are too many to be steps."""
    return unit.document.derive(_Sections).under(unit.document.heading_above(unit.block.start))


class _Sections:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.under = cache(self._under)

    def _under(self, heading: Block | None) -> list[Unit]:
        blocks = [
            each
            for block in self._document.derive(Scopes).own_blocks(heading)
            for each in (block.children if block.kind == "list" else [block])
            if each.kind in ("paragraph", "item")
        ]
        return [unit_of(self._document, b) for b in blocks] if len(blocks) <= MAX_STEPS else []
