"""Describing a place for the lock, and finding it again after the file has changed."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from skillzip_lint.basics.digests import sha256
from skillzip_lint.files.formats.lock_file import Spot
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text, rough_key
from skillzip_lint.markdown.units import Unit


@lru_cache(maxsize=4096)
def _fingerprint(source: bytes) -> str:
    return sha256(rough_key(source))[:8]


class Leaves:
    """A document as a flat run of headings, paragraphs, items and whole blocks."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.blocks: list[Block] = []
        self._add(document.body.children)
        self._starts = [block.start for block in self.blocks]
        self.prints = [_fingerprint(document.data[b.start : b.head_end]) for b in self.blocks]
        self.by_print: dict[str, list[int]] = {}
        for index, fingerprint in enumerate(self.prints):
            self.by_print.setdefault(fingerprint, []).append(index)
        self.paths: dict[Block | None, tuple[str, ...]] = {None: ()}
        """Each heading's own line, after those of the headings that it stands under."""
        for heading, parent in document.parent_headings.items():
            line = "#" * heading.level + " " + own_text(document, heading)
            self.paths[heading] = (*self.paths[parent], line)

    def _add(self, blocks: list[Block]) -> None:
        for block in blocks:
            if block.kind == "list" and not block.ordered:
                for item in block.children:
                    self.blocks.append(item)
                    if item.children:
                        self._add([child for child in item.children if child.kind == "list"])
            else:
                self.blocks.append(block)

    def headings_at(self, offset: int) -> tuple[str, ...]:
        return self.paths[self._document.heading_above(offset)]

    def index_from(self, offset: int) -> int:
        return bisect_left(self._starts, offset)


class Describer:
    """Describes units by the neighbours that will still stand once removals are made."""

    def __init__(self, document: Document, stays: Callable[[Block], bool]) -> None:
        self._leaves = document.derive(Leaves)
        self._staying = [i for i, block in enumerate(self._leaves.blocks) if stays(block)]

    def spot(self, unit: Unit, path: str) -> Spot:
        leaves, block = self._leaves, unit.block
        previous = bisect_left(self._staying, leaves.index_from(block.start)) - 1
        following = bisect_left(self._staying, leaves.index_from(block.end))
        heading = unit.document.heading_above(block.start)

        def neighbour(position: int) -> str:
            if not 0 <= position < len(self._staying):
                return ""
            index = self._staying[position]
            same_section = unit.document.heading_above(leaves.blocks[index].start) is heading
            return leaves.prints[index] if same_section else ""

        return Spot(
            path,
            unit.document.line_of(block.start),
            leaves.paths[heading],
            unit.scope.labels,
            neighbour(previous),
            neighbour(following),
        )


class Found(NamedTuple):
    """What is left of a spot in today's document."""

    after: Block | None
    before: Block | None
    heading: Block | None
    missing: tuple[str, ...]
    """The headings that no longer stand below `heading`."""


def find_spot(document: Document, spot: Spot) -> Found:
    leaves = document.derive(Leaves)
    heading, missing = find_section(document, spot)

    def neighbour(fingerprint: str) -> Block | None:
        blocks = [leaves.blocks[index] for index in leaves.by_print.get(fingerprint, ())[:50]]
        if not missing:
            blocks = [b for b in blocks if leaves.headings_at(b.start) == spot.headings]
        if len(blocks) < 2:
            return blocks[0] if blocks else None
        return min(blocks, key=lambda b: abs(document.line_of(b.start) - spot.line))

    after, before = neighbour(spot.after), neighbour(spot.before)
    if anchor := after or before:
        return Found(after, before, document.heading_above(anchor.start), ())
    return Found(None, None, heading, missing)


def find_section(document: Document, spot: Spot) -> tuple[Block | None, tuple[str, ...]]:
    """The innermost of a spot's headings that still stands, and those below it that don't."""
    by_path = document.derive(_headings_by_path)
    if spot.headings in by_path:
        return by_path[spot.headings], ()
    depth = max(n for n in range(len(spot.headings) + 1) if spot.headings[:n] in by_path)
    return by_path[spot.headings[:depth]], spot.headings[depth:]


def _headings_by_path(document: Document) -> dict[tuple[str, ...], Block | None]:
    return {path: heading for heading, path in reversed(document.derive(Leaves).paths.items())}
