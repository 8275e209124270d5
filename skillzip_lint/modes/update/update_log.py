"""What became of each unit that a patch added."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import MadeEdit, Stage
from skillzip_lint.bundle.look_alikes import look_alikes
from skillzip_lint.edits.remove.unit_index import UnitIndex, unit_of
from skillzip_lint.engine.fix.planner import Outcome
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.passages import Passage
from skillzip_lint.markdown.units import Unit
from skillzip_lint.modes.update.apply_patch import Landing

Fate = Literal["absorbed", "refined", "extended", "refactored"]

REPLACES = 70
"""How alike, out of 100, a new unit is to a line that the patch deletes, if it replaces it."""


@dataclass(frozen=True)
class LoggedUnit:
    fate: Fate
    path: str
    line: int
    """In the file as the patch left it, before it was compressed."""
    text: str
    detail: str = ""
    other_path: str = ""
    other_line: int = 0
    """Its witness, its new place, or the rule that it differs from, after the update."""


def unit_log(
    patched: Bundle, landing: Landing, units: list[Unit], outcome: Outcome
) -> Iterator[LoggedUnit]:
    fates = _Fates(patched, landing, outcome)
    for unit in units:
        fate, detail, other_path, other_line = fates.fate_of(unit)
        line = unit.document.line_of(unit.block.start)
        yield LoggedUnit(fate, unit.path, line, unit.source, detail, other_path, other_line)


_Entry = tuple[Fate, str, str, int]
_NEW: _Entry = ("extended", "", "", 0)


class _Fates:
    def __init__(self, patched: Bundle, landing: Landing, outcome: Outcome) -> None:
        self._patched, self._landing, self._result = patched, landing, outcome.bundle
        self._removed: dict[tuple[str, int], MadeEdit] = {
            (edit.path, edit.line): edit
            for edit in outcome.edits
            if edit.stage in (Stage.REMOVE, Stage.LINK)
        }
        self._sayings: dict[str, list[Unit]] = {}
        self._rewritten = outcome.changes.keys()

    def fate_of(self, unit: Unit) -> _Entry:
        holders = (unit.block, *(block for block in unit.block.ancestors() if block.kind == "item"))
        for block in holders:
            edit = self._removed.get((unit.path, unit.document.line_of(block.start)))
            if edit and edit.witness:
                place = self._place_of(unit, edit.witness.path)
                return "absorbed", "covered by", *(place or (edit.witness.path, edit.witness.line))
        same = self._same(unit)
        if unit.path in self._rewritten and all(each.path != unit.path for each in same):
            for each in same:
                if each.path in self._rewritten:
                    return "refactored", "moved to", *_place(each)
        if self._replaces_a_line(unit):
            return "refined", "replaces the old text", "", 0
        if other := self._variants.get((unit.path, unit.source)):
            return "refined", "differs from", other.path, other.line
        others = [each for each in same if each.path != unit.path] or same[:-1]
        return ("extended", "also said at", *_place(others[0])) if others else _NEW

    @cached_property
    def _variants(self) -> dict[tuple[str, str], Passage]:
        """For a unit's path and text, a sentence that it differs from in a detail."""
        return {
            (own.path, unit_of(own.document, _unit_block(own.block)).source): other
            for pair in reversed(self._result.derive(look_alikes))
            for own, other in (pair, pair[::-1])
        }

    def _same(self, unit: Unit) -> list[Unit]:
        if unit.source not in self._sayings:
            like = self._result.derive(UnitIndex).like(unit.source)
            self._sayings[unit.source] = [each for each in like if each.wording == unit.wording]
        return self._sayings[unit.source]

    def _place_of(self, unit: Unit, path: str) -> tuple[str, int] | None:
        """A witness may have been moved in its turn."""
        same = sorted(self._same(unit), key=lambda each: each.path != path)
        return _place(same[0]) if same and path in self._patched.files else None

    def _replaces_a_line(self, unit: Unit) -> bool:
        deleted = self._landing.deleted.get(unit.path)
        if not deleted:
            return False
        from rapidfuzz import fuzz, process

        return any(
            process.extractOne(line, deleted, scorer=fuzz.ratio, score_cutoff=REPLACES)
            for line in unit.source.split("\n")
            if line.strip()
        )


def _unit_block(block: Block) -> Block:
    """A sentence of a step or of an item's paragraph belongs to that list or item."""
    holders = (block, *block.ancestors())
    steps = [each for each in holders if each.kind == "list" and each.ordered]
    return steps[-1] if steps else next((each for each in holders if each.kind == "item"), block)


def _place(unit: Unit) -> tuple[str, int]:
    return unit.path, unit.document.line_of(unit.block.start)
