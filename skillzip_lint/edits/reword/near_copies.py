"""Overlapping sections that differ, and what the recorded verdicts make of them."""

from collections.abc import Iterator
from typing import NamedTuple

from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.findings import Finding
from skillzip_lint.bundle.overlaps import Overlap, Sketch, large_overlaps
from skillzip_lint.edits.reword.claimed_text import RULE
from skillzip_lint.edits.reword.question import Ask, pair_ask, verdicts
from skillzip_lint.files.formats.verdicts_file import Passage, Question, Verdict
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
