"""The part of a bundle that a patch can bear on, and a fix that keeps to it."""

from dataclasses import replace

from skillzip_lint.basics import paths
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.read_order import ReadOrder, modules
from skillzip_lint.edits.remove.unit_index import UnitIndex, unit_of
from skillzip_lint.engine.fix.planner import Outcome, fix_bundle, from_rules
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import rough_key
from skillzip_lint.markdown.scopes import Scopes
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
            start, end = document.line_span(
                block.start, block.head_end if block.kind == "item" else block.end
            )
            if not added.isdisjoint(range(document.line_of(start), document.line_of(end - 1) + 1)):
                found.append(unit_of(document, block))
    return found


def fix_affected(bundle: Bundle, landing: Landing, units: list[Unit]) -> Outcome:
    """Like `fix_bundle`, for the patched files and those that say what the patch says."""
    if bundle.settings.split and from_rules(bundle, Stage.SPLIT):
        return fix_bundle(bundle)  # a split may bear on any file and any record
    files = _files(bundle, landing, units)
    watched = _records(bundle, landing, files, units)
    writable = files | bundle.derive(modules).keys()

    def propose(current: Bundle, stage: Stage) -> list[Finding]:
        return [
            finding
            for finding in (from_rules(current, stage) if stage in STAGES else ())
            if finding.rule == "witness-lost"
            or (finding.edit and writable.issuperset(s.path for s in finding.edit.splices))
        ]

    outcome = fix_bundle(bundle.changed({}, tuple(sorted(watched))), propose)
    others = (each for each in bundle.removals if each not in watched)
    return replace(outcome, bundle=outcome.bundle.changed({}, (*others, *outcome.bundle.removals)))


def _files(bundle: Bundle, landing: Landing, units: list[Unit]) -> set[str]:
    files = set(landing.changes)
    for path, source in {(unit.path, unit.source) for unit in units}:
        holders = {each.path for each in bundle.derive(UnitIndex).like(source)}
        if holders - files:
            files |= holders.difference(bundle.derive(ReadOrder).loaded_before(path))
    return files


def _records(bundle: Bundle, landing: Landing, files: set[str], units: list[Unit]) -> set[Removal]:
    """Those whose witness the patch, or a removal after it, may narrow, bypass or take away."""
    if not bundle.removals or _routes_changed(bundle, landing):
        return set(bundle.removals)
    at_stake = [*units]
    at_stake += (
        u for group in bundle.derive(UnitIndex).candidates() for u in group if u.path in files
    )
    rewritten = set()
    for path in landing.changes:
        old, new = landing.before.document(path), bundle.document(path)
        if old and new and new.data.startswith(old.data):
            at_stake += _last_units(old)
        else:
            rewritten.add(bundle.local(path))
    texts = {(bundle.local(unit.path), rough_key(unit.source.encode())) for unit in at_stake}
    return {
        each
        for each in bundle.removals
        for text in {each.text, each.witness_text or each.text}
        for key in [rough_key(text.encode(errors="replace"))]
        for path in (each.place.path, each.witness.path)
        if path in rewritten or (path, key) in texts or each.stand_in
    }


def _last_units(document: Document) -> list[Unit]:
    """Text that is added below them may continue or qualify them."""
    blocks = document.derive(unit_blocks)
    last = [block for block in blocks[-1:] for block in (block, *block.ancestors())]
    return [unit_of(document, block) for block in blocks if block in last]


def _routes_changed(after: Bundle, landing: Landing) -> bool:
    before = landing.before
    return (
        before.files.keys() != after.files.keys()
        or not all(map(paths.is_markdown, landing.changes))
        or any(_routes(before, path) != _routes(after, path) for path in landing.changes)
        or _read_before(before) != _read_before(after)
    )


def _routes(bundle: Bundle, path: str) -> list[object]:
    document = bundle.document(path)
    return [
        document and (edge.targets, document.derive(Scopes).at(edge.reference.used_at).labels)
        for edge in bundle.derive(Graph).edges(path)
    ]


def _read_before(bundle: Bundle) -> dict[str, list[str]]:
    read_order = bundle.derive(ReadOrder)
    return {
        each.path: read_order.loaded_before(each.path) for each in bundle.derive(Graph).documents
    }
