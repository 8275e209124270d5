"""Guarded sections that are cheaper in a file of their own, read only when their case arises."""

from typing import NamedTuple

from skillzip_lint import paths, vocabulary
from skillzip_lint.bundles.bundle import Bundle
from skillzip_lint.bundles.graph import Graph
from skillzip_lint.bundles.locks import Locks
from skillzip_lint.cost.layers import READ_CHARGE, Meter
from skillzip_lint.cost.pricing import lowers_objective
from skillzip_lint.cost.tokens import count_tokens
from skillzip_lint.documents.document import Document
from skillzip_lint.documents.scopes import Scopes, title_of
from skillzip_lint.documents.wording import own_text
from skillzip_lint.findings import Edit, Splice, Stage
from skillzip_lint.patterns import regex
from skillzip_lint.repeats.witnesses import Kept, is_suppressed
from skillzip_lint.transforms.guards import Guard, guards
from skillzip_lint.transforms.moving import (
    Body,
    Move,
    StuckError,
    body_of,
    body_under,
    bond_of,
    in_place_of,
)
from skillzip_lint.transforms.new_files import NewFiles
from skillzip_lint.transforms.phrases import phrases_of
from skillzip_lint.transforms.relinking import destination
from skillzip_lint.transforms.ties import points_outside, speaks_of_other_cases
from skillzip_lint.transforms.weighing import token_changes

RULE = "inline-branch"
LINE_MARGIN = 1.05
"""The paper's allowance for the routing line."""
MARKER = "<!-- skillzip: when ... -->"
MOST_OF_A_FILE = 0.8

_PROHIBITION = regex(rf"(?i){vocabulary.PROHIBITION}|{vocabulary.BARE_PROHIBITION}")
_NO_PROHIBITION = regex(rf"(?i){vocabulary.NO_PROHIBITION}")
_AFTER_THE_CASE = regex(r"[:,：，→—–]| - ")
_ABOUT_TROUBLE = regex(r"(?i)troubleshoot|faq|debug|故障|常见问题|トラブル")


class Branch(NamedTuple):
    body: Body
    tokens: int
    kept: Kept | None = None
    edit: Edit | None = None
    capsule: str = ""


def branches(bundle: Bundle) -> list[Branch]:
    """The guarded sections that are long enough to pay. One inside a moving one goes with it."""
    graph, files, found = bundle.derive(Graph), NewFiles(bundle), list[Branch]()
    for document in graph.documents:
        path, moved_up_to = document.path, 0
        if path not in graph.routed or bundle.derive(Locks).signed(path):
            continue
        for guard in guards(document):
            body = _moving_part(document, guard)
            if (
                body
                and body.start >= moved_up_to
                and _pays(bundle, len(body.data) // 2, 0)  # a bound that needs no tokenizer
                and _is_a_branch(document, guard, body)
                and bundle.settings.reports(RULE, path)
                and not bundle.derive(Locks).reason(path)
                and not is_suppressed(document, guard.heading.start, body.end)
                and (branch := weigh(bundle, files, guard, body))
            ):
                found.append(branch)
                moved_up_to = body.end if branch.edit else moved_up_to
    return found


def _moving_part(document: Document, guard: Guard) -> Body | None:
    body = body_under(document, guard.heading, guard.marker)
    if not body or guard.kind == "case":
        return body
    # Prose after a table of symptoms is often about the whole skill, and lacks only a heading.
    blocks = list(body.blocks)
    while blocks and blocks[-1].kind == "paragraph":
        blocks.pop()
    ends_in_table = blocks and blocks[-1].kind == "table"
    return body_of(document, guard.heading, blocks) if ends_in_table else body


def _pays(bundle: Bundle, body: int, line: int) -> bool:
    return (1 - bundle.settings.branch_probability) * body > LINE_MARGIN * line + READ_CHARGE


def _is_a_branch(document: Document, guard: Guard, body: Body) -> bool:
    title = title_of(document)
    if guard.heading is title:
        return False
    if guard.marker:
        return True
    around = document.derive(Scopes).around(guard.heading)
    if around.quoted or around.counter_example:
        return False
    if paths.name(document.path) == paths.SKILL_FILE:
        return True
    # Whoever opens such a reference has come for this very section.
    subject = f"{paths.stem(document.path)} {own_text(document, title) if title else ''}"
    return len(body.data) < MOST_OF_A_FILE * len(document.data) and not (
        guard.kind != "case" and _ABOUT_TROUBLE.search(subject)
    )


def weigh(bundle: Bundle, files: NewFiles, guard: Guard, body: Body) -> Branch | None:
    document, tokenizer = body.document, bundle.settings.tokenizer
    tokens = count_tokens(body.data, tokenizer)
    shortest = _routing_line(document, guard, "references/a.md")
    if not _pays(bundle, tokens, count_tokens(shortest, tokenizer)):
        return None
    if bond := bond_of(body):
        return Branch(body, tokens, Kept("tied to its place", bond))
    if not guard.marker and (found := _PROHIBITION.search(_orders(guard, body))):
        remedy = f"put `{MARKER}` under the heading if it holds only in that case"
        reason = f'it may hold a prohibition ("{found[0].strip()}")'
        return Branch(body, tokens, Kept("prohibition", reason, remedy))
    if not guard.marker and (tie := _tie(body, guard)):
        remedy = f"put `{MARKER}` under the heading if it can move as it is"
        return Branch(body, tokens, Kept("tied to its place", tie, remedy))
    if kept := files.objection(document.path):
        return Branch(body, tokens, kept)
    try:
        move = Move(bundle, body, _claim(files, document, guard))
    except StuckError as error:
        return Branch(body, tokens, Kept("tied to its place", str(error)))
    return _priced(bundle, guard, body, move, tokens)


def _orders(guard: Guard, body: Body) -> str:
    """The body, and whatever its heading says after naming the case."""
    rest = _AFTER_THE_CASE.split(guard.text, maxsplit=1)[1:]
    text = " ".join(" ".join([*rest, body.data.decode()]).replace("*", "").split())
    return _NO_PROHIBITION.sub("", text)


def _tie(body: Body, guard: Guard) -> str:
    if speaks_of_other_cases(body, guard.text):
        return "some of it may be for other cases"
    return points_outside(body)


def _claim(files: NewFiles, document: Document, guard: Guard) -> str:
    title = own_text(document, guard.heading)
    own = f"{paths.stem(document.path)} {title}"
    if paths.name(document.path) == paths.SKILL_FILE:
        return files.claim(document.path, title, f"{title} details")
    return files.claim(document.path, own)


def _routing_line(document: Document, guard: Guard, to: str) -> bytes:
    phrases = document.derive(phrases_of)
    lines = {
        "case": phrases.guarded,
        "faq": phrases.faq,
        "troubleshooting": phrases.troubleshooting,
    }
    return lines[guard.kind].format(guard=guard.text, to=to).encode()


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
    records = move.carried_records(len(document.derive(Scopes).section(guard.heading).labels))
    edit = Edit(
        Stage.DEFER,
        tuple(splices),
        {move.path: content},
        deferred=deferred,
        records=tuple(records.values()),
        settles=tuple(records),
    )
    return Branch(body, tokens, None, edit, move.path)
