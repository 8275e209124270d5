"""Sections for one case, which move to a file of their own on the author's marker."""

from collections.abc import Iterator
from typing import NamedTuple

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import READ_CHARGE, Meter
from skillzip_lint.bundle.costs.pricing import lowers_objective
from skillzip_lint.bundle.costs.tokens import count_tokens
from skillzip_lint.bundle.findings import Edit, Splice, Stage
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.edits.link_text import destination
from skillzip_lint.edits.move.marker_doubts import overlooked
from skillzip_lint.edits.move.new_files import NewFiles
from skillzip_lint.edits.move.section_body import (
    Body,
    Move,
    StuckError,
    body_under,
    carried_records,
    in_place_of,
)
from skillzip_lint.edits.remove.witnesses import Kept, is_suppressed
from skillzip_lint.edits.token_changes import token_changes
from skillzip_lint.edits.written_lines import lines_of
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.directives import directives, is_comment
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import title_of
from skillzip_lint.words import conditions

RULE = "inline-branch"
LINE_MARGIN = 1.05
"""The paper's allowance for the routing line."""
MARKER = "<!-- skillzip: when ... -->"
MAX_GUARD_LENGTH = 200

_CASE = regex(conditions.GUARD)
_UNFIT_FOR_A_LINE = regex(r"[\[\]]|<[A-Za-z/!]")


class Guard(NamedTuple):
    heading: Block
    text: str
    """The case, as Markdown."""
    marker: Block | None = None
    """None if a judge of `--reword` has named the case."""


class Branch(NamedTuple):
    body: Body
    tokens: int
    kept: Kept | None = None
    edit: Edit | None = None
    moved_file: str = ""


def markers(document: Document) -> Iterator[Guard]:
    """Each `<!-- skillzip: when ... -->` that stands alone, directly under a section's heading."""
    for directive in document.derive(directives):
        block, case = document.block_at(directive.start), directive.text.rstrip(":：.。,，、… ")
        heading = block.sibling(-1)
        if (
            _CASE.fullmatch(directive.text)
            and len(case) <= MAX_GUARD_LENGTH
            and not _UNFIT_FOR_A_LINE.search(case)
            and is_comment(document, block)
            and document.data.count(b"<!--", block.start, block.end) == 1
            and heading
            and heading in document.headings
            and heading is not title_of(document)
        ):
            yield Guard(heading, case[:1].upper() + case[1:], block)


def branches(bundle: Bundle) -> list[Branch]:
    """The marked sections that are long enough to pay. One inside a moving one goes with it."""
    graph, files, found = bundle.derive(Graph), NewFiles(bundle), list[Branch]()
    for document in graph.documents:
        path, moved_up_to = document.path, 0
        for guard in markers(document):
            body = body_under(document, guard.heading, guard.marker)
            if (
                body
                and body.start >= moved_up_to
                and path in graph.routed
                and bundle.settings.reports(RULE, path)
                and not bundle.derive(ProtectedFiles).reason(path)
                and not is_suppressed(document, guard.heading.start, body.end)
                and (branch := weigh(bundle, files, guard, body))
            ):
                found.append(branch)
                moved_up_to = body.end if branch.edit else moved_up_to
    return found


def _pays(bundle: Bundle, body: int, line: int) -> bool:
    return (1 - bundle.settings.branch_probability) * body > LINE_MARGIN * line + READ_CHARGE


def weigh(bundle: Bundle, files: NewFiles, guard: Guard, body: Body) -> Branch | None:
    document, tokenizer = body.document, bundle.settings.tokenizer
    tokens = count_tokens(body.data, tokenizer)
    shortest = _routing_line(document, guard, "references/a.md")
    if not _pays(bundle, tokens, count_tokens(shortest, tokenizer)):
        return None
    if kept := files.objection(document.path):
        return Branch(body, tokens, kept)
    try:
        move = Move(bundle, body, _claim(files, document, guard))
    except StuckError as error:
        return Branch(body, tokens, Kept("tied to its place", str(error)))
    if guard.marker and (kept := overlooked(bundle, body)):
        return Branch(body, tokens, kept)
    return _priced(bundle, guard, body, move, tokens)


def _claim(files: NewFiles, document: Document, guard: Guard) -> str:
    title = own_text(document, guard.heading)
    own = f"{paths.stem(document.path)} {title}"
    if paths.name(document.path) == paths.SKILL_FILE:
        return files.claim(document.path, title, f"{title} details")
    return files.claim(document.path, own)


def _routing_line(document: Document, guard: Guard, to: str) -> bytes:
    return lines_of(document).guarded.format(guard=guard.text, to=to).encode()


def _priced(bundle: Bundle, guard: Guard, body: Body, move: Move, tokens: int) -> Branch | None:
    document, source, content = body.document, body.document.path, move.content
    count = bundle.derive(Meter).count
    line = _routing_line(document, guard, destination(source, move.path))
    if not _pays(bundle, tokens, count(line)):
        return None
    if move.kept_definitions:
        line += document.newline + move.kept_definitions
    start = document.line_start(guard.marker.start) if guard.marker else body.start
    splices: list[Splice] = [in_place_of(document, start, body.end, line), *move.elsewhere]
    changes = dict[str, float](token_changes(bundle, splices))
    deferred, shipped = -round(changes[source]), sum(changes.values()) + count(content)
    changes[source] += bundle.settings.branch_probability * (count(content) + READ_CHARGE)
    if not lowers_objective(bundle, changes, shipped):
        return None
    records = carried_records(bundle, body, move.path)
    edit = Edit(
        Stage.DEFER,
        tuple(splices),
        {move.path: content},
        deferred=deferred,
        records=tuple(records.values()),
        settles=tuple(records),
    )
    return Branch(body, tokens, None, edit, move.path)
