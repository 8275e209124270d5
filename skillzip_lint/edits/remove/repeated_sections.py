"""What is repeated whole: a paste goes, and any other equal section gives way to a link."""

from collections.abc import Iterator
from itertools import groupby

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.bundle.findings import Edit, Finding, Splice, Stage, Witness, place_in
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.edits.link_text import destination, link_by_number
from skillzip_lint.edits.lock.recording import Recorder
from skillzip_lint.edits.lock.stand_in_status import PASTED, SECTION
from skillzip_lint.edits.move.section_body import Body, body_under, in_place_of
from skillzip_lint.edits.move.self_references import (
    leans_on_its_subject,
    names_another_section,
    points_outside,
)
from skillzip_lint.edits.remove.emptied_sections import is_pointed_at
from skillzip_lint.edits.remove.meant_twice import why_a_paste_may_be_meant
from skillzip_lint.edits.remove.pasted_text import Paste, pastes, text_of
from skillzip_lint.edits.remove.talk_of_repeats import why_text_may_be_meant
from skillzip_lint.edits.remove.unit_index import UnitIndex, unit_of
from skillzip_lint.edits.remove.used_alone import has_two_settings, used_alone
from skillzip_lint.edits.remove.witnesses import (
    Kept,
    edges_in,
    frozen_lines,
    needed_whole,
    not_loaded_first,
)
from skillzip_lint.edits.written_lines import stand_in_for, takes_written_lines
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.anchors import anchor_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.dependence import HOST_EXPANSION
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import Scopes, title_of

IN_FILE, UPSTREAM = "repeated-in-file", "covered-upstream"
MIN_LINKED_BYTES = 160
LINE_FACTOR = 2
"""Text must cost this many times its link, which the agent has to follow."""


class RepeatedSections:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._recorder = Recorder(bundle, lambda path, block: True)
        self._starts: dict[str, dict[int, Finding]] = {}
        self.findings: dict[str, list[Finding]] = {IN_FILE: [], UPSTREAM: []}
        in_file, with_root = self._documents_with_repeats()
        for document in in_file:
            for paste in pastes(document) if self._reports(IN_FILE, document) else ():
                self._add(IN_FILE, document, paste.copy, self._removal(document, paste))
        for document in dict.fromkeys([*with_root, *in_file]):
            for body, original in self._equal_sections(document, document in with_root):
                rule = IN_FILE if original.document is document else UPSTREAM
                if self._reports(rule, document) and (finding := self.link(rule, body, original)):
                    if rule == UPSTREAM and finding.edit and (kept := used_alone(bundle, document)):
                        hint = f"link to the other copy (--fix leaves it: {kept.reason})"
                        finding = finding._replace(hint=hint, edit=None)
                    self._add(rule, document, [body.heading, *body.blocks], finding)

    def over(self, path: str, block: Block) -> Finding | None:
        """The finding on the repeated section or run that this block is part of."""
        starts = self._starts.get(path)
        if not starts:
            return None
        return next(
            (starts[b.start] for b in (block, *block.ancestors()) if b.start in starts), None
        )

    def _reports(self, rule: str, document: Document) -> bool:
        is_sample = document.path in self._bundle.derive(ProtectedFiles).handed_on
        return not is_sample and self._bundle.settings.reports(rule, document.path)

    def _add(self, rule: str, document: Document, blocks: list[Block], finding: Finding) -> None:
        self.findings[rule].append(finding)
        self._starts.setdefault(document.path, {}).update((b.start, finding) for b in blocks)

    def _documents_with_repeats(self) -> tuple[dict[Document, None], dict[Document, None]]:
        """Those that repeat a passage of their own, and those that repeat one of the root."""
        in_file: dict[Document, None] = {}
        with_root: dict[Document, None] = {}
        for group in self._bundle.derive(UnitIndex).candidates:
            has_root = any(unit.path == self._bundle.entry for unit in group)
            for document, units in groupby(group, key=lambda unit: unit.document):
                if len(list(units)) > 1:
                    in_file[document] = None
                if has_root and document.path != self._bundle.entry:
                    with_root[document] = None
        return in_file, with_root

    def _removal(self, document: Document, paste: Paste) -> Finding:
        first, original = paste.copy[0], paste.original[0]
        start, end = _lines_of(document, paste)
        place = place_in(document, first.start, first.end)
        related = (place_in(document, original.start, original.end, "this copy stays"),)
        what = "section" if first.kind == "heading" else "text"
        message = f"this {what} was pasted twice: it repeats line {related[0].line}"
        if kept := frozen_lines(self._bundle, document, start, end):
            return kept.finding(place, message, related)
        if reason := why_a_paste_may_be_meant(self._bundle, document, paste):
            message = f"this {what} repeats line {related[0].line}"
            hint = f"delete it unless it is meant (--fix leaves it: {reason})"
            return Finding(place, message, hint, related)
        if kept := needed_whole(self._bundle, document.path) or self._shifts_links(document, paste):
            return Finding(place, message, f"delete it (--fix leaves it: {kept.reason})", related)
        edit = Edit(
            Stage.REMOVE,
            (Splice(document.path, start, end, whole_lines=True),),
            tokens=count_tokens(document.data[start:end], self._bundle.settings.tokenizer),
            witness=Witness("literal", document.path, related[0].line, original.start),
            records=tuple(self._records(document, paste.copy)),
        )
        return Finding(place, message, "remove this copy", related, edit)

    def _records(self, document: Document, copy: list[Block]) -> Iterator[Removal]:
        """One for the text under each heading. Its witness stands under the same headings."""
        for is_heading, group in groupby(copy, key=lambda block: block.kind == "heading"):
            if not is_heading:
                blocks = list(group)
                spot = self._recorder.spot(unit_of(document, blocks[0]))._replace(before="")
                text = document.text(*document.line_span(blocks[0].start, blocks[-1].end))
                text = text.replace("\r\n", "\n").rstrip("\n")
                yield Removal(self._bundle.root, spot, text, IN_FILE, PASTED, spot)

    def _shifts_links(self, document: Document, paste: Paste) -> Kept | None:
        anchor = link_by_number(
            self._bundle, document, (b for b in paste.copy if b.kind == "heading")
        )
        return Kept("routing line", f"a link leads to `#{anchor}`") if anchor else None

    def _equal_sections(self, document: Document, with_root: bool) -> Iterator[tuple[Body, Body]]:
        """The outermost ones, each with its equal in the root or further up in the file."""
        root = self._bundle.document(self._bundle.entry) if with_root else None
        earlier = dict(root.derive(_sections_by_path)) if root else {}
        end = 0
        for heading, path in document.derive(_heading_paths).items():
            if heading.start < end or self.over(document.path, heading):
                continue
            original_document, original = earlier.setdefault(path, (document, heading))
            if original is heading or self.over(original_document.path, original):
                continue
            body, other = body_under(document, heading), body_under(original_document, original)
            if (
                body
                and other
                and len(body.data) >= MIN_LINKED_BYTES
                and not _is_one_block(body)
                and body.data.splitlines() == other.data.splitlines()
                and not any(self.over(document.path, block) for block in body.blocks)
                and not any(self.over(other.document.path, block) for block in other.blocks)
            ):
                end = body.end
                yield body, other

    def link(self, rule: str, body: Body, original: Body) -> Finding | None:
        bundle, document, other = self._bundle, body.document, original.document
        place = place_in(document, body.heading.start, body.heading.end)
        related = (place_in(other, original.heading.start, original.heading.end, "the other copy"),)
        where = (
            f"line {related[0].line}" if other is document else f"one in {bundle.local(other.path)}"
        )
        message = f"this section repeats {where}"
        if kept := _objection(bundle, body, original):
            return kept.finding(place, message, related)
        to = destination(document.path, other.path, anchor_of(other, original.heading))
        line = stand_in_for(document, "heading", own_text(other, original.heading), to)
        had, has = (count_tokens(d, bundle.settings.tokenizer) for d in (body.data, line.encode()))
        if had < LINE_FACTOR * has:
            return None
        witness = self._recorder.spot(unit_of(other, original.heading))
        record = self._recorder.removal(unit_of(document, body.blocks[0]), rule, SECTION, witness)
        edit = Edit(
            Stage.LINK,
            (in_place_of(document, body.start, body.end, line.encode()),),
            tokens=had - has,
            witness=Witness("literal", other.path, related[0].line, original.heading.start),
            records=(
                record._replace(text=body.data.decode().replace("\r\n", "\n"), stand_in=line),
            ),
        )
        done = f"{message}; linked to it"
        return Finding(place, message, "link to the other copy", related, edit, done=done)


def _lines_of(document: Document, paste: Paste) -> tuple[int, int]:
    """With the divider that parts it from the other copy, if there is one."""
    first, last = paste.copy[0], paste.copy[-1]
    is_later = first.start > paste.original[0].start
    beside = first.outermost.sibling(-1) if is_later else last.outermost.sibling(1)
    if first.kind != "item" and beside and beside.kind == "rule":
        first, last = (beside, last) if is_later else (first, beside)
    return document.line_span(first.start, last.end)


def _is_one_block(body: Body) -> bool:
    """Steps, a table or code alone get a link that says which of these it stands for."""
    first, *others = body.blocks
    return not others and (first.ordered or first.kind in ("table", "code"))


def _heading_paths(document: Document) -> dict[Block, tuple[bytes, ...]]:
    """Each heading but the title, as its text after that of the headings above it."""
    title, found = title_of(document), dict[Block, tuple[bytes, ...]]()
    for heading, parent in document.parent_headings.items():
        if heading is not title:
            above = found.get(parent, ()) if parent else ()
            found[heading] = (*above, text_of(document, heading))
    return found


def _sections_by_path(document: Document) -> dict[tuple[bytes, ...], tuple[Document, Block]]:
    paths = document.derive(_heading_paths)
    return {path: (document, heading) for heading, path in reversed(paths.items())}


def _objection(bundle: Bundle, body: Body, original: Body) -> Kept | None:
    document, last = body.document, unit_of(original.document, original.blocks[-1])
    if kept := not_loaded_first(bundle, last, document.path):
        return kept
    if kept := frozen_lines(bundle, document, body.heading.start, body.end):
        return kept
    if any(e.is_link or e.targets for e in edges_in(bundle, document.path, body.start, body.end)):
        return Kept("routing line", "it holds a routing line")
    inner = (block for block in body.blocks if block.kind == "heading")
    if HOST_EXPANSION.search(body.data.decode()):
        reason = "the host may expand it"
    elif not document.derive(takes_written_lines):
        reason = "no link can be worded in its file's language"
    elif not anchor_of(original.document, original.heading):
        reason = "the other copy has no heading to link to"
    elif any(is_pointed_at(bundle, document, heading) for heading in inner):
        reason = "other text points at one of its headings"
    elif meant := why_text_may_be_meant(bundle, document, body.heading):
        reason = meant
    elif twice := has_two_settings(
        document, body.start, body.end, original.document, original.start
    ):
        reason = twice
    elif (
        points_outside(body)
        or leans_on_its_subject(body)
        or names_another_section(document, body.start, body.end)
        or document.derive(Scopes).is_enclosed(body.start)
    ):
        reason = "it points at the text around it"
    else:
        return needed_whole(bundle, document.path)
    return Kept("tied to its place", reason)
