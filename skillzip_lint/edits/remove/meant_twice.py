"""Whether text that a file holds twice may be meant to be done, shown or counted twice.

A rinse or a chorus is meant twice, at any length. A manual's list of pitfalls is not.
"""

from itertools import groupby

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.edits.remove.files_of_rules import is_about_the_text
from skillzip_lint.edits.remove.orders import is_an_order, sets_a_manner
from skillzip_lint.edits.remove.pasted_text import Paste, size_of
from skillzip_lint.edits.remove.prose import (
    DESCRIBING_SECTION,
    describes,
)
from skillzip_lint.edits.remove.talk_of_repeats import (
    why_its_layout_may_matter,
    why_its_opening_may_repeat,
    why_its_subject_is_counted,
    why_place_may_tell_them_apart,
    why_text_may_be_meant,
    why_their_difference_may_matter,
)
from skillzip_lint.edits.split.section_kinds import Kind, kind_of, subject
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.heading_numbers import number_in
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import Scopes, is_general, label_of, title_of
from skillzip_lint.markdown.units import modality_of
from skillzip_lint.words import text_words

MIN_PART_BYTES = 200

_DONE_TWICE = "it may be meant to be done twice"
_TWICE = WordList(text_words.TWICE)
_PART_OF_A_MANUAL = regex(text_words.PARTS_OF_A_MANUAL)


def why_a_paste_may_be_meant(bundle: Bundle, document: Document, paste: Paste) -> str:
    first = paste.copy[0]
    if reason := why_its_layout_may_matter(bundle, document, first):
        return reason
    if _TWICE.found_in(document.text(first.start, paste.copy[-1].end)):
        return _DONE_TWICE
    if reason := _why_told_apart(bundle, document, paste):
        return reason
    if first.kind != "heading":
        heading = document.heading_above(first.start)
        if not heading or not DESCRIBING_SECTION.fullmatch(label_of(document, heading)):
            return _DONE_TWICE
        return why_text_may_be_meant(bundle, document, first)
    if first.start > paste.original[0].start and len(paste.copy) < len(paste.original):
        return "it may overrule what the other copy adds"
    if any(_may_narrow(document, each) for each in paste.original[len(paste.copy) :]):
        return "the other copy ends in a remark, which may narrow it"
    if document.derive(Scopes).around(first).quoted:
        return "it may be part of a sample"
    if is_general(label_of(document, first)) and not _lists_advice(document, paste):
        return "it may be one entry of a log, or a step"
    topics = _topics(document, paste)
    if not topics:
        return why_text_may_be_meant(bundle, document, first)
    is_exact = len(paste.copy) == len(paste.original) and size_of(paste.copy) >= MIN_PART_BYTES
    if not is_exact or not _is_in_a_manual(document, first):
        return _DONE_TWICE
    if any(_may_be_a_step(document, top) for top in topics):
        return _DONE_TWICE
    span = range(paste.original[0].start, paste.copy[-1].end)
    reason = why_its_subject_is_counted(bundle, document, topics, span)
    if not reason and not all(_only_advises(document, top) for top in topics):
        reason = why_its_opening_may_repeat(bundle, document, first)
    return reason or why_text_may_be_meant(bundle, document, first)


def _why_told_apart(bundle: Bundle, document: Document, paste: Paste) -> str:
    upper, lower = sorted(paste, key=lambda blocks: blocks[0].start)
    if len(upper) == len(lower):
        return why_place_may_tell_them_apart(bundle, document, upper[0])
    return why_their_difference_may_matter(bundle, document, range(upper[0].start, lower[-1].end))


def may_be_one_of_a_series(document: Document, heading: Block) -> bool:
    """As "Chorus" is: a heading with little text, or one that is laid out as a section."""
    is_known = _is_a_part(document, heading) or heading in document.derive(_numbered_in_order)
    twin = heading.sibling(1)
    if is_known or not twin or heading is title_of(document):
        return False
    if document.section_end(twin) - twin.end < MIN_PART_BYTES:
        return True  # with so little text, the headings themselves are the list
    is_apart = document.line_of(twin.start) > document.line_of(heading.start) + 1
    return is_apart or heading in document.derive(_tops)


def _may_narrow(document: Document, added: Block) -> bool:
    """As a remark does, or "Apply these only to large accounts"."""
    text = own_text(document, added) if added.kind in ("paragraph", "item") else ""
    is_a_remark = added.kind == "paragraph" and not is_an_order(text)
    return is_a_remark or is_about_the_text(text)


def _lists_advice(document: Document, paste: Paste) -> bool:
    """Under "Notes", a paragraph or a list of few rules may tell of one event or job."""
    items = (item for block in paste.copy for item in block.children or [block])
    rules = [_is_a_rule(own_text(document, each)) for each in items if each.kind == "item"]
    return any(rules) and 2 * sum(rules) >= len(rules)


def _is_a_rule(text: str) -> bool:
    """Steps can be worded with "always" too."""
    return modality_of(text) == "must_not" or sets_a_manner(text)


def _topics(document: Document, paste: Paste) -> list[Block]:
    """The headings of the pasted sections that do more than describe."""
    level = paste.copy[0].level
    tops = (block for block in paste.copy if block.kind == "heading" and block.level == level)
    return [top for top in tops if not describes(document, top)]


def _is_a_part(document: Document, heading: Block) -> bool:
    """Whether its heading is one that a manual has once, such as "Usage" or "Pitfalls"."""
    label = label_of(document, heading)
    if describes(document, heading) or _PART_OF_A_MANUAL.fullmatch(subject(label)):
        return True
    return _only_advises(document, heading)


def _only_advises(document: Document, heading: Block) -> bool:
    return kind_of(label_of(document, heading), None) in (Kind.PROBLEMS, Kind.RULES)


def _is_in_a_manual(document: Document, heading: Block) -> bool:
    """In a schedule, a script or a list of records, each section is one of a series."""
    above = document.parent_headings[heading]
    if not above or above is title_of(document):
        return document.derive(_has_parts)
    kinds = (kind_of(label_of(document, each), None) for each in (heading, above))
    return Kind.PROBLEMS in kinds or describes(document, above)


def _has_parts(document: Document) -> bool:
    return any(_is_a_part(document, each) for each in document.derive(_tops))


def _tops(document: Document) -> set[Block]:
    """The headings of its main sections."""
    title, parents = title_of(document), document.parent_headings
    return {each for each, above in parents.items() if above in (None, title) and each is not title}


def _may_be_a_step(document: Document, heading: Block) -> bool:
    """Or a record: under a subject of its own, only the author knows if two are meant."""
    kind = kind_of(label_of(document, heading), None)
    return kind not in (Kind.PROBLEMS, Kind.RULES, Kind.ADVICE)


def _numbered_in_order(document: Document) -> set[Block]:
    """Among 1, 2, 2, 3 the second 2 is a slip. Among 1, 2, 2, 4 it may be the third."""
    series: dict[Block | None, dict[Block, int]] = {}
    for heading, above in document.parent_headings.items():
        if number := number_in(label_of(document, heading)):
            series.setdefault(above, {})[heading] = number.parts[-1]
    return {
        heading
        for numbers in series.values()
        if (distinct := [number for number, _ in groupby(numbers.values())])[1:]
        and distinct == list(range(distinct[0], distinct[0] + len(distinct)))
        for heading in numbers
    }
