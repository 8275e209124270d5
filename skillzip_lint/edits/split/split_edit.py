"""The one edit that moves the chosen parts and leaves their pointers."""

from typing import NamedTuple

from skillzip_lint.bundle.costs.meter import READ_CHARGE, Meter
from skillzip_lint.bundle.findings import Edit, Splice, Stage, spliced
from skillzip_lint.edits.link_text import destination
from skillzip_lint.edits.move.moved_links import MovedLinks, headings_in
from skillzip_lint.edits.move.section_body import (
    Body,
    carried_records,
    heading_markdown,
    in_place_of,
)
from skillzip_lint.edits.split.existing_copies import existing_copy
from skillzip_lint.edits.split.file_grouping import NewFile, new_files
from skillzip_lint.edits.split.outline import Outline
from skillzip_lint.edits.split.parts import Part
from skillzip_lint.edits.split.pointers import Pointer, extended, trimmed, written
from skillzip_lint.edits.split.quotes import as_one_line
from skillzip_lint.edits.split.section_kinds import Kind, is_numbered, short_name
from skillzip_lint.edits.split.titles import (
    SHORT_WORDS,
    Detail,
    Entry,
    entries_of,
    names_every_entry,
    shortened,
)
from skillzip_lint.files.formats.lock_file import Removal
from skillzip_lint.markdown.anchors import numbered, slug
from skillzip_lint.markdown.plain_text import own_text


class Rewrite(NamedTuple):
    edit: Edit
    tokens: int
    """Of the root's body afterwards."""
    sections: int
    files: int
    with_every_part: int


class Rewriter:
    def __init__(self, outline: Outline, pointers: list[Pointer]) -> None:
        self._outline, self._pointers = outline, pointers
        self._bundle, self._document = outline.bundle, outline.document
        self._count = outline.bundle.derive(Meter).count
        self._entries: dict[tuple[int, Detail], list[Entry]] = {}

    def pointer_tokens(self, part: Part, detail: Detail) -> int:
        """An estimate, since the file's name is not yet known."""
        to = f"references/{slug(self._label(part.bodies[0]))}.md"
        texts = [self._pointer(part, body, to, detail) for body in part.bodies]
        tokens = self._count("\n\n".join(texts).encode())
        if part.joins:
            tokens -= self._count(extended(self._document, part.joins, [], detail).encode())
        return tokens

    def trimmed_tokens(self, detail: Detail) -> int:
        """What shorter titles would take off the pointers of earlier runs."""
        return sum(
            self._outline.size(pointer.blocks)
            - self._count(extended(self._document, pointer, [], detail).encode())
            for pointer in self._pointers
            if trimmed(self._document, pointer, detail)
        )

    def rewrite(self, chosen: list[Part], detail: Detail) -> Rewrite:
        bundle, document = self._bundle, self._document
        parts = sorted(chosen, key=lambda part: part.bodies[0].start)
        # For each body, by its start: the file that holds it afterwards, and the anchor there.
        places = {
            part.bodies[0].start: place
            for part in parts
            if not part.joins and (place := self._existing_copy(part))
        }
        filed = [part for part in parts if not part.joins and part.bodies[0].start not in places]
        files = list(new_files(self._outline, filed))
        headings = {file.path: self._headings(file) for file in files}
        for file in files:
            names = numbered(slug(text) for _, text in headings[file.path])
            anchors = dict(zip((at for at, _ in headings[file.path]), names, strict=True))
            for body in file.bodies:
                places[body.start] = (
                    file.path,
                    anchors[body.heading.start] if file.is_shared else "",
                )
        additions = [(part.joins, part.bodies[0]) for part in parts if part.joins]
        for pointer, body in reversed(additions):
            places[body.start] = pointer.target.path, ""
        headings |= self._headings_with(additions)
        bodies = [body for part in parts for body in part.bodies]
        moved = [(body.start, body.end, places[body.start][0]) for body in bodies]
        links = MovedLinks(bundle, document, moved, headings)
        splices = [*self._pointer_splices(parts, places, detail), *links.elsewhere]
        in_root = sorted(splice for splice in splices if splice.path == document.path)
        tokens = self._count(
            spliced(document.data, document.body_start, len(document.data), in_root)
        )
        splices += (self._addition(pointer, body, links) for pointer, body in additions)
        records: dict[Removal, Removal] = {}
        for body in bodies:
            records |= carried_records(bundle, body, places[body.start][0])
        before = self._outline.tokens(document.body_start, len(document.data))
        contents = {file.path: self._content(file, links) for file in files}
        edit = Edit(
            Stage.SPLIT,
            tuple(splices),
            contents,
            deferred=before - tokens,
            records=tuple(records.values()),
            settles=tuple(records),
        )
        reads = len({path for path, _ in places.values()})
        titles = sum(self._count(content.partition(b"\n")[0]) + 1 for content in contents.values())
        in_all = tokens + sum(part.tokens for part in parts) + titles + reads * READ_CHARGE
        return Rewrite(edit, tokens, len({part.section for part in parts}), reads, in_all)

    def _existing_copy(self, part: Part) -> tuple[str, str] | None:
        return existing_copy(self._bundle, part.bodies[0]) if len(part.bodies) == 1 else None

    def _label(self, body: Body) -> str:
        text = short_name(as_one_line(heading_markdown(self._document, body.heading)))
        text = text.replace("[", "").replace("]", "").replace("\\", "")
        return shortened(
            text if text.count("`") % 2 == 0 else text.replace("`", ""), 2 * SHORT_WORDS
        )

    def _pointer(self, part: Part, body: Body, to: str, detail: Detail) -> str:
        if (body.start, detail) not in self._entries:
            self._entries[body.start, detail] = entries_of(
                body,
                detail,
                are_problems=part.section.kind is Kind.PROBLEMS,
                is_added=bool(part.joins and part.joins.items),
            )
        entries = self._entries[body.start, detail]
        if part.joins:
            return extended(self._document, part.joins, entries, detail)
        number = part.bodies.index(body) + 1
        link = f"[{self._label(body)}{f' ({number})' if number > 1 else ''}]({to})"
        return written(body, _form(part, body, entries), link, entries, part.bodies[-1].end)

    def _pointer_splices(
        self, parts: list[Part], places: dict[int, tuple[str, str]], detail: Detail
    ) -> list[Splice]:
        document, splices = self._document, []
        for part in parts:
            pointers = [
                self._pointer(part, body, destination(document.path, *places[body.start]), detail)
                for body in part.bodies
            ]
            start = part.joins.line.start if part.joins else part.bodies[0].start
            splices.append(self._splice(start, part.bodies[-1].end, "\n\n".join(pointers)))
        joined = {part.joins.line for part in parts if part.joins}
        for pointer in self._pointers:
            if pointer.line not in joined and trimmed(document, pointer, detail):
                end = len(document.data[: pointer.blocks[-1].end].rstrip())
                text = extended(document, pointer, [], detail)
                splices.append(self._splice(pointer.line.start, end, text))
        return splices

    def _splice(self, start: int, end: int, text: str) -> Splice:
        document = self._document
        return in_place_of(document, start, end, text.encode().replace(b"\n", document.newline))

    def _headings(self, file: NewFile) -> list[tuple[int, str]]:
        document, found = self._document, []
        if file.is_shared:
            found.append((-1, own_text(document, file.title)))
        for body in file.bodies:
            found.append((body.heading.start, own_text(document, body.heading)))
            found += headings_in(document, body.start, body.end)
        return found

    def _headings_with(
        self, additions: list[tuple[Pointer, Body]]
    ) -> dict[str, list[tuple[int, str]]]:
        """The headings of each file that gains text, old and new in their order."""
        placed: dict[str, list[tuple[int, int, str]]] = {}
        for pointer, body in additions:
            target = pointer.target
            if target.path not in placed:
                old = headings_in(target, 0, len(target.data))
                placed[target.path] = [(at, -1, text) for at, text in old]
            new = headings_in(self._document, body.start, body.end)
            placed[target.path] += ((pointer.text_end, at, text) for at, text in new)
        return {path: [each[1:] for each in sorted(found)] for path, found in placed.items()}

    def _content(self, file: NewFile, links: MovedLinks) -> bytes:
        document = self._document
        texts = [f"# {as_title(heading_markdown(document, file.title))}".encode()]
        for body in file.bodies:
            if file.is_shared:
                title = as_title(heading_markdown(document, body.heading))
                texts.append(f"{'#' * body.heading.level} {title}".encode())
            texts.append(links.rewritten(body.start, body.end))
        return (document.newline * 2).join(texts) + document.newline

    def _addition(self, pointer: Pointer, body: Body, links: MovedLinks) -> Splice:
        target, end = pointer.target, pointer.text_end
        last = target.block_at(end - 1).outermost
        goes_on = last.kind == "list" and body.blocks[0].kind == "item"
        lines = links.rewritten(body.start, body.end).splitlines()
        gap = [b""] if goes_on else [b"", b""]
        return Splice(target.path, end, end, target.newline.join([*gap, *lines]))


def _form(part: Part, body: Body, entries: list[Entry]) -> str:
    if part.kind is Kind.PROBLEMS:
        # A pitfall that no title names can't be known to apply until it has been read.
        if not any(entry.title for entry in entries):
            return "first"
        return "problems" if names_every_entry(body) else "plain"
    if part.kind is Kind.STEP and is_numbered(own_text(body.document, body.heading)):
        return "step"
    return {Kind.ADVICE: "first", Kind.HISTORY: "history"}.get(part.kind, "plain")


def as_title(heading: str) -> str:
    """A link in a heading stays in the root, where its path is right."""
    return as_one_line(f"# {heading}")[2:] if "](" in heading else heading
