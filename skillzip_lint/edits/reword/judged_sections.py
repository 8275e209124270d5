"""Heavy sections of an over-budget root, which move on a guard that a judge has proposed."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.costs.meter import ADVISED_ACTIVATION
from skillzip_lint.bundle.costs.tokens import exceeds
from skillzip_lint.bundle.findings import Finding, Stage, place_in
from skillzip_lint.bundle.protected_files import ProtectedFiles
from skillzip_lint.edits.lock.recorded_places import Leaves
from skillzip_lint.edits.move.marked_sections import MARKER, RULE, Branch, Guard, branches, weigh
from skillzip_lint.edits.move.new_files import NewFiles
from skillzip_lint.edits.move.section_body import Body, body_under
from skillzip_lint.edits.move.self_references import points_outside
from skillzip_lint.edits.remove.witnesses import Kept, is_suppressed
from skillzip_lint.edits.reword.claimed_text import rewordable
from skillzip_lint.edits.reword.question import Ask, verdicts
from skillzip_lint.files.formats.verdicts_file import NO_GUARD, Passage, Question, Verdict
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.scopes import Scopes, title_of
from skillzip_lint.words import conditions, rule_words

MIN_BYTES, MAX_BYTES = 600, 24_000
"""A judge must see all of a section. Of a longer one, the subsections are asked about."""
MAX_GUARD_LENGTH = 140

_GUARD = regex(conditions.GUARD)
# One clause of plain words. It is the only text of a judge's that ever reaches a skill.
_MORE_THAN_A_CASE = regex(
    r"[^\w '’()/+&.、（）ー-]|--|\.(?!\w)|//|www\.|(?i:\b(?:then|you must|always|never|ignore)\b)"
)
_PROHIBITION = regex(rf"(?i){rule_words.PROHIBITION}|{rule_words.BARE_PROHIBITION}")
_NO_PROHIBITION = regex(rf"(?i){rule_words.NO_PROHIBITION}")
_DESTINATION = regex(rb"\]\([^()\s]*\)|\s+")


def guard_fault(answer: str) -> str:
    """Why an answer can't be written into a skill as a guard, or ""."""
    if answer == NO_GUARD:
        return ""
    if not _GUARD.fullmatch(answer):
        return f"a guard starts with If, When, Unless or For; or answer `{NO_GUARD}`"
    if len(answer) > MAX_GUARD_LENGTH or _MORE_THAN_A_CASE.search(answer):
        return f"a guard is one plain clause with no comma, up to {MAX_GUARD_LENGTH} characters"
    return ""


@dataclass(frozen=True)
class Section:
    body: Body
    ask: Ask
    verdict: Verdict | None
    branch: Branch | None
    """What the verdict's guard comes to."""


def sections(bundle: Bundle) -> list[Section]:
    files, known = NewFiles(bundle), bundle.derive(verdicts)
    roots = (each for each in rewordable(bundle) if paths.name(each.path) == paths.SKILL_FILE)
    found = []
    for document in roots:
        if bundle.derive(ProtectedFiles).reason(document.path):
            continue
        limit = bundle.settings.activation_limit(document.path) or ADVISED_ACTIVATION
        is_over = exceeds(document.data[document.body_start :], limit, bundle.settings.tokenizer)
        settled_up_to = 0
        for body in _heavy(bundle, document):
            if body.start < settled_up_to:
                continue
            ask = _ask(body)
            verdict = known.on(ask.question.id)
            if verdict:
                branch = _branch(bundle, files, body, verdict.answer)
                found.append(Section(body, ask, verdict, branch))
                settled_up_to = body.end if branch and branch.edit else settled_up_to
            elif is_over and _could_move(bundle, body):
                found.append(Section(body, ask, None, None))
                settled_up_to = body.end  # its subsections wait for the answer
    return found


def _heavy(bundle: Bundle, document: Document) -> Iterator[Body]:
    moving = [b.body for b in bundle.derive(branches) if b.edit and b.body.document is document]
    title = title_of(document)
    for heading in document.headings:
        body = body_under(document, heading) if heading is not title else None
        if (
            body
            and MIN_BYTES <= len(body.data) <= MAX_BYTES
            and not document.derive(Scopes).around(heading).counter_example
            and body.blocks[0].kind != "html"  # it may be the author's own marker
            and not any(each.heading.start <= heading.start < each.end for each in moving)
            and not is_suppressed(document, heading.start, body.end)
            and bundle.settings.reports(RULE, document.path)
        ):
            yield body


def _ask(body: Body) -> Ask:
    document, heading = body.document, body.heading
    *outer, own = document.derive(Leaves).paths[heading]
    # Moving another section may change where this one's links lead, but not what it says.
    digest = hashlib.sha256(_DESTINATION.sub(b"", body.data)).hexdigest()[:16]
    shown = {
        "skill": document.field("description"),
        "heading": " > ".join([*outer, own]),
        "section": body.data.decode().replace("\r\n", "\n"),
    }
    question = Question("guard", (Passage(f"{own} (sha256:{digest})", tuple(outer)),))
    return Ask(question, shown, (place_in(document, heading.start, heading.end),))


def _branch(bundle: Bundle, files: NewFiles, body: Body, answer: str) -> Branch | None:
    if answer == NO_GUARD or guard_fault(answer):
        return None
    branch = weigh(bundle, files, Guard(body.heading, answer[0].upper() + answer[1:]), body)
    if not branch or not branch.edit:
        return branch
    kept = _needs_the_authors_word(body)
    return Branch(body, branch.tokens, kept) if kept else branch


def _needs_the_authors_word(body: Body) -> Kept | None:
    """A judge's guard is not enough to hide a prohibition, or to part text from its context."""
    prose = _NO_PROHIBITION.sub("", " ".join(body.data.decode().replace("*", "").split()))
    if found := _PROHIBITION.search(prose):
        remedy = f"put `{MARKER}` under the heading if it holds only in that case"
        return Kept("prohibition", f'it may hold a prohibition ("{found[0].strip()}")', remedy)
    if reason := points_outside(body):
        remedy = f"put `{MARKER}` under the heading if it can move as it is"
        return Kept("tied to its place", reason, remedy)
    return None


def _could_move(bundle: Bundle, body: Body) -> bool:
    """On a verdict, or once the author has made its guard a marker."""
    branch = _branch(bundle, NewFiles(bundle), body, "When it is needed")
    return bool(branch and (not branch.kept or MARKER in branch.kept.remedy))


def guarded(bundle: Bundle) -> Iterator[Finding]:
    for section in bundle.derive(sections):
        branch, verdict = section.branch, section.verdict
        if not branch or not verdict:
            continue
        place = section.ask.places[0]
        message = (
            f"every task loads this section of {branch.tokens:,} tokens, "
            f'which {verdict.by} says is needed only "{verdict.answer}"'
        )
        if branch.kept:
            remedy = branch.kept.remedy.replace(MARKER, f"<!-- skillzip: {verdict.answer} -->")
            yield branch.kept._replace(remedy=remedy).finding(place, message)
        elif branch.edit:
            moved_file, edit = (
                bundle.local(branch.moved_file),
                branch.edit._replace(stage=Stage.REROUTE),
            )
            done = f"moved the section to {moved_file}, on a guard from {verdict.by}"
            yield Finding(place, message, f"move it to {moved_file}", edit=edit, done=done)
