"""The part of a bundle that a patch can bear on, and a fix that keeps to it."""

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.bundle.read_order import ReadOrder, modules
from skillzip_lint.edits.remove.unit_index import UnitIndex, unit_of
from skillzip_lint.engine.fix.planner import Outcome, fix_bundle, from_rules
from skillzip_lint.markdown.units import Unit, unit_blocks
from skillzip_lint.modes.update.apply_patch import Landing

STAGES = (Stage.REPAIR, Stage.REMOVE, Stage.LINK, Stage.SHARE)
"""Merging files, moving sections and layout wait for a repack."""


def new_units(bundle: Bundle, landing: Landing) -> list[Unit]:
    """The units of the patched bundle that have a line of the patch among their own."""
    found = []
    for path, added in landing.added.items():
        document = bundle.document(path) if paths.is_markdown(path) else None
        if not document:
            continue
        for block in document.derive(unit_blocks):
            start, end = document.line_span(block.start, block.head_end)
            if not added.isdisjoint(range(document.line_of(start), document.line_of(end - 1) + 1)):
                found.append(unit_of(document, block))
    return found


def fix_affected(bundle: Bundle, landing: Landing, units: list[Unit]) -> Outcome:
    """Like `fix_bundle`, for the patched files and those that say what the patch says."""
    if bundle.settings.split and from_rules(bundle, Stage.SPLIT):
        return fix_bundle(bundle)  # a split may bear on any file and any record
    writable = _files(bundle, landing, units) | bundle.derive(modules).keys()

    def propose(current: Bundle, stage: Stage) -> list[Finding]:
        return [
            finding
            for finding in (from_rules(current, stage) if stage in STAGES else ())
            if finding.rule == "witness-lost"
            or (finding.edit and writable.issuperset(s.path for s in finding.edit.splices))
        ]

    return fix_bundle(bundle, propose)


def _files(bundle: Bundle, landing: Landing, units: list[Unit]) -> set[str]:
    files = set(landing.changes)
    for path, source in {(unit.path, unit.source) for unit in units}:
        holders = {each.path for each in bundle.derive(UnitIndex).like(source)}
        if holders - files:
            files |= holders.difference(bundle.derive(ReadOrder).loaded_before(path))
    return files
