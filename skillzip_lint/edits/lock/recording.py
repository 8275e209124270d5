"""Turning removals into lock records."""

from collections.abc import Callable

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.edits.lock.recorded_places import Describer
from skillzip_lint.files.formats.lock_file import Removal, Spot
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.units import Unit


class Recorder:
    def __init__(self, bundle: Bundle, stays: Callable[[str, Block], bool]) -> None:
        self._bundle, self._stays = bundle, stays
        self._describers: dict[str, Describer] = {}
        self._spots: dict[Unit, Spot] = {}

    def spot(self, unit: Unit) -> Spot:
        if unit not in self._spots:  # one witness stands for many copies
            self._spots[unit] = self._describe(unit)
        return self._spots[unit]

    def _describe(self, unit: Unit) -> Spot:
        path = unit.path
        if path not in self._describers:
            self._describers[path] = Describer(unit.document, lambda b: self._stays(path, b))
        return self._describers[path].spot(unit, self._bundle.local(path))

    def removal(self, unit: Unit, rule: str, kind: str, witness: Spot) -> Removal:
        text = unit.document.text(*unit.span).replace("\r\n", "\n").rstrip("\n")
        return Removal(self._bundle.root, self.spot(unit), text, rule, kind, witness)
