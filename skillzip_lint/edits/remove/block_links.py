"""Ordered lists, tables and code blocks that give way to a link to a copy that is loaded."""

from collections.abc import Iterator

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.bundle.findings import Edit, Finding, Stage, Witness, place_in
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.edits.link_text import destination
from skillzip_lint.edits.lock.recording import Recorder
from skillzip_lint.edits.lock.stand_in_status import blocks_under
from skillzip_lint.edits.move.section_body import in_place_of
from skillzip_lint.edits.move.self_references import (
    reads_differently_elsewhere,
)
from skillzip_lint.edits.remove.copies import Copy, Siblings, goes_with_its_section
from skillzip_lint.edits.remove.removal_rules import narrowed_by_its_file
from skillzip_lint.edits.remove.repeated_sections import LINE_FACTOR
from skillzip_lint.edits.remove.talk_of_repeats import why_text_may_be_meant
from skillzip_lint.edits.remove.unit_index import UnitIndex
from skillzip_lint.edits.remove.used_alone import has_two_settings, used_alone
from skillzip_lint.edits.remove.witnesses import Kept, frozen, is_routing, needed_whole, objection
from skillzip_lint.edits.written_lines import stand_in_for, takes_written_lines
from skillzip_lint.markdown.anchors import anchor_of
from skillzip_lint.markdown.dependence import HOST_EXPANSION
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.units import Unit

MIN_BYTES = 160
MIN_NOTED_BYTES = 400
NAMES = {"list": "list of steps", "table": "table", "code": "code block"}


def block_findings(bundle: Bundle) -> list[tuple[str, Finding]]:
    """Each with the name of its rule."""
    found = []
    recorder = Recorder(bundle, lambda path, block: True)
    for group in _same_blocks(bundle):
        siblings, gone, pinned = Siblings(group), set[Unit](), set[Unit]()
        for unit in group:
            copies = [Copy(unit, other, None) for other in siblings.offers(bundle, unit)]
            copies = [
                Copy(unit, copy.other, _objection(bundle, unit, copy.other))
                for copy in copies
                if copy.other not in gone and bundle.settings.reports(copy.rule, unit.path)
            ]
            if not copies or unit in pinned:
                continue
            copy = min(copies, key=lambda each: each.kept is not None)
            if finding := _finding(bundle, recorder, copy):
                found.append((copy.rule, finding))
                if finding.edit:
                    gone.add(unit)
                    pinned.add(copy.other)
    return found


def _same_blocks(bundle: Bundle) -> Iterator[list[Unit]]:
    for candidates in bundle.derive(UnitIndex).candidates:
        by_text: dict[str, list[Unit]] = {}
        for unit in candidates:
            is_large = unit.is_whole and unit.block.end - unit.block.start >= MIN_BYTES
            if is_large and not goes_with_its_section(bundle, unit):
                by_text.setdefault(unit.source, []).append(unit)
        yield from (group for group in by_text.values() if len(group) > 1)


def _objection(bundle: Bundle, unit: Unit, witness: Unit) -> Kept | None:
    if kept := objection(bundle, witness, unit.path, unit.scope) or frozen(bundle, unit):
        return kept
    if kept := narrowed_by_its_file(bundle, witness, unit.path):
        return kept
    if witness.scope.labels != unit.scope.labels or _opening(witness) != _opening(unit):
        return Kept("narrower scope", "the two stand under different headings or lead-ins")
    if is_routing(bundle, unit):
        return Kept("routing line", "it holds a routing line")
    heading = witness.document.heading_above(witness.block.start)
    if HOST_EXPANSION.search(unit.source):
        reason = "the host may expand it"
    elif not unit.document.derive(takes_written_lines):
        reason = "no link can be worded in its file's language"
    elif not heading or not anchor_of(witness.document, heading):
        reason = "the other copy has no heading to link to"
    elif blocks_under(witness.document, heading, witness.block.kind) != [witness.block]:
        reason = f"the other copy is not the only {NAMES[unit.block.kind]} of its section"
    elif _is_followed(witness):
        reason = "the link would also lead to the text after the other copy"
    elif unit.block.ordered and _is_part_of_more(unit):
        reason = "it is part of a longer procedure"
    elif meant := why_text_may_be_meant(bundle, unit.document, unit.block):
        reason = meant
    elif twice := has_two_settings(unit.document, *unit.span, witness.document, witness.span[0]):
        reason = twice
    elif reads_differently_elsewhere(unit):
        reason = "it points at the text around it"
    elif unit.path == witness.path:
        return needed_whole(bundle, unit.path)
    else:
        return needed_whole(bundle, unit.path) or used_alone(bundle, unit.document)
    return Kept("tied to its place", reason)


def _opening(unit: Unit) -> list[bytes]:
    """The words between it and its heading."""
    heading = unit.document.heading_above(unit.block.start)
    start = heading.end if heading else unit.document.body_start
    return unit.document.data[start : unit.block.start].split()


def _is_followed(unit: Unit) -> bool:
    """By more of its section, subsections included, which may make an exception to it."""
    document = unit.document
    heading = document.heading_above(unit.block.start)
    end = document.section_end(heading) if heading else len(document.data)
    return bool(document.data[unit.block.end : end].strip(b" \t\r\n-"))


def _is_part_of_more(unit: Unit) -> bool:
    heading = unit.document.heading_above(unit.block.start)
    lists = blocks_under(unit.document, heading, "list") if heading else [unit.block]
    return any(block.detail != 1 for block in lists)


def _finding(bundle: Bundle, recorder: Recorder, copy: Copy) -> Finding | None:
    unit, other, document = copy.unit, copy.other, copy.unit.document
    place = place_in(document, unit.block.start, unit.block.end)
    note = "the other copy" if copy.kept else "this copy stays"
    related = (place_in(other.document, other.block.start, other.block.end, note),)
    where = f"line {related[0].line}" if unit.path == other.path else bundle.local(other.path)
    message = f"this {NAMES[unit.block.kind]} repeats {where}"
    if copy.kept:
        is_news = len(unit.source) >= MIN_NOTED_BYTES and (
            unit.path not in bundle.derive(ProtectedFiles).handed_on
        )
        return copy.kept.finding(place, message, related) if is_news else None
    heading = other.document.heading_above(other.block.start)
    assert heading
    to = destination(unit.path, other.path, anchor_of(other.document, heading))
    line = stand_in_for(document, unit.block.kind, own_text(other.document, heading), to)
    start, end = unit.span
    old = document.data[start:end].rstrip(b"\r\n")
    had, has = (count_tokens(data, bundle.settings.tokenizer) for data in (old, line.encode()))
    if had < LINE_FACTOR * has:
        return None
    record = recorder.removal(unit, copy.rule, "literal", recorder.spot(other))
    edit = Edit(
        Stage.LINK,
        (in_place_of(document, start, start + len(old), line.encode()),),
        tokens=had - has,
        witness=Witness("literal", other.path, related[0].line, other.block.start),
        records=(record._replace(stand_in=line),),
    )
    return Finding(
        place, message, "link to the other copy", related, edit, done=f"{message}; linked to it"
    )
