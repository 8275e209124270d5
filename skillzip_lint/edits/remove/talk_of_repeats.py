"""What a skill says, outside a repeat, that may explain why the text stands twice."""

import re
from collections.abc import Callable
from functools import cache

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.edits.move.self_references import may_be_sent_on
from skillzip_lint.edits.remove.prose import (
    describes,
    description_of,
    first_sentence,
    place_of,
    prose,
    sentences_under,
    with_upstream,
)
from skillzip_lint.edits.remove.subjects import subject_words
from skillzip_lint.edits.split.section_kinds import subject
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.scopes import label_of, title_of
from skillzip_lint.words import place_words, text_words

_KINDS_OF_TEXT, _HANDING_ON = WordList(text_words.KINDS_OF_TEXT), WordList(text_words.HANDING_ON)
_OWN_SECTIONS, _THIS_TEXT = WordList(text_words.OWN_SECTIONS), WordList(text_words.THIS_TEXT)
_HEADINGS, _THIS_FILE = WordList(text_words.HEADINGS), WordList(place_words.THIS_FILE)
_AGAIN = WordList(text_words.TWICE, text_words.AGAIN)
_REPEATS_OR_COUNTS = WordList(
    text_words.TWICE, text_words.AGAIN, text_words.TWO_OF_SOMETHING, text_words.STAGES
)
_ONE_OF_TWO = WordList(text_words.ONE_OF_TWO)
_SEVERAL = regex(rf"(?:{text_words.SEVERAL})(?=((?: [\w-]+){{1,3}}|\w{{1,6}}))")

Fits = Callable[[str], bool]


def why_text_may_be_meant(bundle: Bundle, document: Document, block: Block) -> str:
    """Whether the skill says that its sections are counted, done in turn or handed on."""
    is_reference = paths.name(document.path) != paths.SKILL_FILE
    if is_reference and may_be_sent_on(document, block.start):
        return "text above it may have it quoted or sent on"
    for each in with_upstream(bundle, document):
        at = each.derive(_first_talk_of_sections)
        if at is None and is_reference:
            at = each.derive(_first_talk_of_handing_on)
        if at is None and each is document:
            at = each.derive(_first_to_hand_on_what_follows)
            at = at if at is not None and at < block.start else None
        if at is not None:
            return _said_at(bundle, each, at)
    return ""


def why_its_layout_may_matter(bundle: Bundle, document: Document, block: Block) -> str:
    """The opening speaks of "this page", or a command names the file and may count its lines."""
    at = _first_introduction(document, block, _THIS_FILE.found_in)
    at = document.derive(_first_command_on_itself) if at is None else at
    return "" if at is None else _said_at(bundle, document, at)


def _first_command_on_itself(document: Document) -> int | None:
    name = re.escape(paths.name(document.path)).encode()
    found = regex(rb"\d['\"p]* (?:\./)?%b" % name).search(document.data, document.body_start)
    return found.start() if found else None


def why_its_opening_may_repeat(bundle: Bundle, document: Document, heading: Block) -> str:
    """As "Work from top to bottom" and "Both presses need it" do."""
    for each in with_upstream(bundle, document):
        own = heading if each is document else None
        if (at := _first_introduction(each, own, _REPEATS_OR_COUNTS.found_in)) is not None:
            return _said_at(bundle, each, at)
    return ""


def why_place_may_tell_them_apart(bundle: Bundle, document: Document, first: Block) -> str:
    """The paragraph right above two copies may say what the first is, and what the second."""
    above = first.sibling(-1)
    if above and above.kind == "paragraph" and _ONE_OF_TWO.found_in(document.source(above)):
        return _said_at(bundle, document, above.start)
    return ""


def why_their_difference_may_matter(bundle: Bundle, document: Document, span: range) -> str:
    """Joining two unequal copies loses which of them said what, so no prose may point at one."""
    for at in document.derive(_talk_of_one_of_two):
        if at not in span:
            return _said_at(bundle, document, at)
    return ""


def _talk_of_one_of_two(document: Document) -> list[int]:
    return [at for text, at in document.derive(prose).items() if _ONE_OF_TWO.found_in(text)]


def why_its_subject_is_counted(
    bundle: Bundle, document: Document, headings: list[Block], span: range
) -> str:
    """As "The board has two banks" counts the section "Flash the bank"."""
    words = sorted({word for heading in headings for word in _subject_of(document, heading)})
    for each in with_upstream(bundle, document):
        counted = each.derive(_counted_words)
        for at in (at for word in words for at in counted.get(word, ())):
            if each is not document or at not in span:
                return _said_at(bundle, each, at)
    return ""


def _said_at(bundle: Bundle, document: Document, at: int) -> str:
    return f"{place_of(bundle, document, at)} may say that it is meant"


def speaks_of_headings(bundle: Bundle, document: Document) -> bool:
    """Then an empty heading may stand for something, such as a divider slide."""
    return any(each.derive(_names_headings) for each in with_upstream(bundle, document))


def _names_headings(document: Document) -> bool:
    return any(map(_HEADINGS.found_in, document.derive(prose)))


def is_counted(document: Document, heading: Block) -> bool:
    """As "Pump" is by "Both pumps need a check" in the text above it."""
    counted = document.derive(_counted_words)
    words = _subject_of(document, heading)
    return bool(words) and all(counted.get(w, [heading.end])[0] < heading.start for w in words)


def _subject_of(document: Document, heading: Block) -> frozenset[str]:
    return subject_words(subject(label_of(document, heading)))


def _counted_words(document: Document) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for sentence, at in document.derive(prose).items():
        phrases = [sentence] if _AGAIN.found_in(sentence) else _SEVERAL.findall(sentence)
        for word in subject_words(" ".join(phrases)):
            found.setdefault(word, []).append(at)
    return found


def _first_talk_of_sections(document: Document) -> int | None:
    return first_sentence(document.derive(prose), _OWN_SECTIONS.found_in)


def _first_talk_of_handing_on(document: Document) -> int | None:
    return first_sentence(
        document.derive(prose),
        lambda text: _KINDS_OF_TEXT.found_in(text) and _HANDING_ON.found_in(text),
    )


def _first_to_hand_on_what_follows(document: Document) -> int | None:
    return first_sentence(
        document.derive(prose),
        lambda text: _HANDING_ON.found_in(text) and _THIS_TEXT.found_in(text),
    )


def _first_introduction(document: Document, block: Block | None, fits: Fits) -> int | None:
    """In the description, the opening or overview, and the text of each heading above the block."""
    if fits(description_of(document)):
        return 0
    overviews = (each for each in document.headings[:3] if describes(document, each))
    headings = [None, title_of(document), *overviews]
    above = block and (block if block.kind == "heading" else document.heading_above(block.start))
    while above and (above := document.parent_headings[above]):
        headings.append(above)
    found = (document.derive(_section_search)(heading, fits) for heading in headings)
    return next((at for at in found if at is not None), None)


def _section_search(document: Document) -> Callable[[Block | None, Fits], int | None]:
    """Many repeats have one introduction."""
    return cache(lambda heading, fits: first_sentence(sentences_under(document, heading), fits))
