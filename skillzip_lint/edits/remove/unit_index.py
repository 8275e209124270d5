"""Units by a cheap key, so that copies are found without comparing pairs."""

from functools import cached_property

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import rough_key, rough_keys
from skillzip_lint.markdown.units import Unit, unit_blocks

MIN_BYTES = 16


def _keyed(document: Document) -> list[tuple[bytes, Block]]:
    blocks = [each for each in document.derive(unit_blocks) if each.end - each.start >= MIN_BYTES]
    keys = rough_keys([document.data[block.start : block.end] for block in blocks])
    return list(zip(keys, blocks, strict=True))


def _made_units(document: Document) -> dict[Block, Unit]:
    return {}


def unit_of(document: Document, block: Block) -> Unit:
    made = document.derive(_made_units)
    if block not in made:
        made[block] = Unit(document, block)
    return made[block]


def has_repeats(bundle: Bundle) -> bool:
    """If not, a rule need not even import the code that judges them."""
    return bool(bundle.derive(UnitIndex).candidates)


class UnitIndex:
    def __init__(self, bundle: Bundle) -> None:
        self._by_key: dict[bytes, list[tuple[Document, Block]]] = {}
        for document in bundle.derive(Graph).documents:
            for key, block in document.derive(_keyed):
                self._by_key.setdefault(key, []).append((document, block))

    def like(self, text: str) -> list[Unit]:
        """The units that may say the same as `text`."""
        return [unit_of(*found) for found in self._by_key.get(rough_key(text.encode()), ())]

    @cached_property
    def candidates(self) -> list[list[Unit]]:
        """Groups of two or more units that may say the same, in path and source order."""
        return [
            [unit_of(*found) for found in group]
            for group in self._by_key.values()
            if len(group) > 1
        ]
