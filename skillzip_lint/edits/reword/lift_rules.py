"""A rule that every subsection of a section states is stated once, above them."""

from collections.abc import Iterator

from skillzip_lint.basics.grouping import grouped
from skillzip_lint.bundle.findings import Finding, Splice, Witness
from skillzip_lint.edits.lock.recorded_places import Leaves
from skillzip_lint.edits.remove.witnesses import is_past_kept_part
from skillzip_lint.edits.reword.claimed_text import (
    Claims,
    Gone,
    Proposal,
    above,
    place_of,
    saving,
    simple_units,
)
from skillzip_lint.files.formats.lock_file import Spot
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import without_marker
from skillzip_lint.markdown.plain_text import word_count
from skillzip_lint.markdown.scopes import Scopes
from skillzip_lint.markdown.units import Unit

MIN_WORDS = 6
"""A shorter paragraph above a heading may read as its label."""


def lifts(claims: Claims, document: Document) -> Iterator[Proposal]:
    scopes, said = document.derive(Scopes), dict[Block | None, dict[str, Unit]]()
    for unit in document.derive(simple_units):
        heading = document.heading_above(unit.block.start)
        if unit.modality != "info" and unit.scope.labels == scopes.section(heading).labels:
            said.setdefault(heading, {}).setdefault(unit.wording, unit)
    for parent, children in grouped(document.headings, document.parent_headings.get).items():
        labels = scopes.section(parent).labels
        cases = [each for each in children if scopes.section(each).labels != labels]
        if not parent or len(cases) < 2 or not _has_room(document, parent, children[0]):
            continue
        general = [parent, *(each for each in children if each not in cases)]
        for wording in said.get(cases[0], ()):
            copies = [said[each][wording] for each in cases if wording in said.get(each, ())]
            is_stated = any(wording in said.get(each, ()) for each in general)
            if len(copies) == len(cases) and not is_stated and all(map(claims.is_free, copies)):
                yield from filter(None, [_lift(claims, parent, children[0], copies)])


def _has_room(document: Document, parent: Block, first_child: Block) -> bool:
    """Whether a paragraph above the first subsection would stand under no lead-in or comment."""
    scopes, own = document.derive(Scopes), document.body.children[parent.index : first_child.index]
    return not scopes.is_enclosed(first_child.start) and not any(
        scopes.leads_in(block) or block.kind == "html" for block in own
    )


def _lift(claims: Claims, parent: Block, first_child: Block, copies: list[Unit]) -> Proposal | None:
    bundle, first = claims.bundle, copies[0]
    document, newline = first.document, first.document.newline
    lines = without_marker(first.source)
    text = newline.join(line.lstrip().encode() for line in lines.split("\n"))
    if word_count(lines) < MIN_WORDS or is_past_kept_part(bundle, first):
        return None
    at = document.line_start(first_child.start)
    gap = newline if document.data[document.line_start(at - 1) : at].strip() else b""
    added = above(document, first_child, gap + text + newline * 2)
    removals = [Splice(document.path, *unit.span) for unit in copies]
    tokens = saving(bundle, document, [added, *removals])
    if not tokens or not (taken := claims.take(copies)):
        return None
    line = document.line_of(at)
    spot = Spot(bundle.local(document.path), line, document.derive(Leaves).paths[parent])
    message = f"all {len(copies)} sibling sections state this rule"
    finding = Finding(
        place_of(first),
        message,
        "state it once, above them",
        tuple(place_of(unit, "stated again") for unit in copies[1:]),
        done=f"{message}; lifted it above them",
    )
    records = [Gone(unit, spot) for unit in copies]
    witness = Witness("coverage", document.path, line, at)
    return Proposal(finding, [added, *taken], tokens, witness, records)
