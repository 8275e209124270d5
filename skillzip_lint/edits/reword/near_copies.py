"""Overlapping sections that differ, and what the recorded verdicts make of them."""

from collections.abc import Iterator
from typing import NamedTuple

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding, Stage
from skillzip_lint.bundle.overlaps import Overlap, Sketch, large_overlaps
from skillzip_lint.edits.move.section_body import Body, body_under
from skillzip_lint.edits.remove.repeated_sections import RepeatedSections
from skillzip_lint.edits.remove.witnesses import Kept
from skillzip_lint.edits.reword.claimed_text import RULE
from skillzip_lint.edits.reword.content_words import prose
from skillzip_lint.edits.reword.exact_checks import mismatch, protection
from skillzip_lint.edits.reword.question import Ask, pair_ask, verdicts
from skillzip_lint.edits.split.earlier_splits import is_an_echo
from skillzip_lint.files.formats.verdicts_file import ACCEPTING, Passage, Question, Verdict
from skillzip_lint.markdown.scopes import Scopes

MAX_BYTES = 6000
"""A judge must see all of both sections."""


class NearCopy(NamedTuple):
    pair: Overlap
    ask: Ask
    verdict: Verdict | None


def near_copies(bundle: Bundle) -> list[NearCopy]:
    found = []
    for pair in (each for run in bundle.derive(large_overlaps) for each in run):
        if is_an_echo(bundle, pair):
            continue
        sides = (pair.larger, pair.smaller)
        if (
            (pair.alignment.edited or pair.alignment.own)
            and all(len(each.data) <= MAX_BYTES for each in sides)
            and all(bundle.settings.reports(RULE, each.path) for each in sides)
        ):
            question = Question("pair", tuple(map(_passage, sides)))
            ask = pair_ask(question, tuple(each.place() for each in sides))
            found.append(NearCopy(pair, ask, bundle.derive(verdicts).on(question.id)))
    return found


def _passage(section: Sketch) -> Passage:
    text = section.data.decode().replace("\r\n", "\n").strip()
    return Passage(text, section.document.derive(Scopes).section(section.heading).labels)


def conflicting_sections(bundle: Bundle) -> Iterator[Finding]:
    for pair, _, verdict in bundle.derive(near_copies):
        if verdict and verdict.answer == "conflicts":
            other = pair.larger.place("the other section")
            where = f"{bundle.local(other.path)}:{other.line}"
            message = f"this section conflicts with {where}, in the verdict of {verdict.judge}"
            hint = "keep one, or say which case each is for"
            yield Finding(pair.smaller.place(), message, hint, (other,))


def links(bundle: Bundle) -> Iterator[Finding]:
    """A section that says nothing of its own gives way to a link, as an exact copy does."""
    for pair, ask, verdict in bundle.derive(near_copies):
        if not verdict or verdict.answer not in ACCEPTING:
            continue
        related = (pair.larger.place("the other copy"),)
        where = f"{bundle.local(pair.larger.path)}:{related[0].line}"
        message = f"this section restates {where}, in the verdict of {verdict.judge}"
        body, original = _whole_body(pair.smaller), _whole_body(pair.larger)
        if kept := _objection(pair):
            yield kept.finding(pair.smaller.place(), message, related)
        elif body and original:
            found = bundle.derive(RepeatedSections).link(RULE, body, original)
            if found and found.edit:
                text = original.data.decode().replace("\r\n", "\n")
                record = found.edit.records[0]._replace(witness_text=text, verdict=ask.question.id)
                edit = found.edit._replace(stage=Stage.REWORD, records=(record,))
                found = found._replace(edit=edit, done=f"{message}; linked to it")
            if found:
                yield found._replace(message=message)


def _whole_body(section: Sketch) -> Body | None:
    """None if it has subsections, which the judge did not see."""
    body = body_under(section.document, section.heading) if section.heading else None
    return body if body and body.end <= section.end else None


def _objection(pair: Overlap) -> Kept | None:
    if _passage(pair.smaller).scope != _passage(pair.larger).scope:
        return Kept("narrower scope", "the two stand under different headings")
    if pair.alignment.own:
        return Kept("gate", f"line {pair.alignment.own[0].line} has no match in the other copy")
    samples = {each.source for each in pair.larger.section.body if each.kind == "code"}
    for each in pair.smaller.section.body:
        if each.kind == "code" and each.source not in samples:
            return Kept("gate", f"the code at line {each.line} differs")
    keys = {each.key for each in pair.larger.statements}
    if marked := [each for each in pair.alignment.same if each.key not in keys]:
        return Kept("gate", f"line {marked[0].line} differs in its marks, which may be meant")
    for own, other in pair.alignment.edited:
        dropped, kept = prose(own.text), prose(other.text)
        if own.key == other.key:
            continue
        if name := protection(dropped):
            return Kept("gate", f"line {own.line} may be {name}, which no verdict removes")
        if name := mismatch(kept, dropped):
            return Kept("gate", f"line {own.line} differs in a {name}, which no verdict overrides")
    return None
