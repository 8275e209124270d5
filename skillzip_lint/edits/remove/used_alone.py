"""Whether a reference may be used without the files that lead to it, or as it stands.

A file that is printed, sent on or given to another agent needs all of its own text. There are
many ways to say so, but few that name neither the text nor its reader. So text leaves a file only
if the skill never speaks of either.
"""

import re
from collections.abc import Callable
from functools import cache, partial

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.bundle.plain_reading import is_short_order_to_read
from skillzip_lint.edits.move.self_references import may_be_sent_on
from skillzip_lint.edits.remove.orders import is_an_order
from skillzip_lint.edits.remove.prose import (
    body_text,
    description_of,
    first_sentence,
    place_of,
    prose,
    sentences_under,
    with_upstream,
)
from skillzip_lint.edits.remove.subjects import subject_words
from skillzip_lint.edits.remove.witnesses import Kept
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import word_count
from skillzip_lint.markdown.scopes import is_general, label_of, title_label, title_of
from skillzip_lint.markdown.units import modality_of
from skillzip_lint.words import place_words, text_words

MAX_TITLE_WORDS = 3

_TEXT_OR_READER = WordList(text_words.KINDS_OF_TEXT, text_words.READING_ALONE)
_HANDING_ON, _UNNAMED_TEXT = WordList(text_words.HANDING_ON), WordList(text_words.UNNAMED_TEXT)
_JUDGING = WordList(text_words.JUDGING)
_HEADING_OF_ROUTES = regex(text_words.HEADING_OF_ROUTES)
_ANY_PLACE, _STILL_HOLDS = WordList(place_words.ANY_PLACE), regex(text_words.STILL_HOLDS)
_EARLY_PRONOUN = regex(place_words.EARLY_PRONOUN)
_A_SKILL, _BELOW = WordList(place_words.A_SKILL), regex(place_words.BELOW)
_ITS_OWN_NAME = regex(rb"(?<![\w/])SKILL\.md")
_NAME = regex(r"[\w -]*")


def used_alone(bundle: Bundle, document: Document) -> Kept | None:
    """Why no text of this file may give way to a copy in another."""
    return bundle.derive(_answers)(document)


def spoken_of(bundle: Bundle, document: Document) -> Kept | None:
    """Why the skill may be speaking of this file, or of its readers."""
    for each in with_upstream(bundle, document):
        at = each.derive(_first_talk_of_text)
        if at is None and each is not document:
            at = _first_mention(each, document)
        if at is not None:
            return _may_say_how(bundle, each, at)
    return None


def speaks_of_itself(document: Document) -> Kept | None:
    """An opening may tie the file to "its skill", or say what is to be written "below"."""
    opening = " ".join(sentences_under(document, title_of(document)))
    if _A_SKILL.found_in(opening) or _BELOW.search(opening):
        return Kept("tied to its place", "its opening speaks of a skill, or of the text below")
    return None


def introduced(bundle: Bundle, document: Document) -> Kept | None:
    """The opening of its skill may say what is done with "the guides", such as keeping them up."""
    root = bundle.skill_document(document.path)
    at = first_sentence(sentences_under(root, title_of(root)), _speaks_of_text) if root else None
    return _may_say_how(bundle, root, at) if root and at is not None else None


def subject_spoken_of(bundle: Bundle, document: Document) -> Kept | None:
    """Prose above "Approved suppliers" that speaks of them may say that each skill has its own."""
    names = title_label(document), paths.stem(document.path).replace("_", " ")
    subjects = list(filter(None, map(subject_words, names)))
    _, *above = with_upstream(bundle, document)
    for each in above:
        for sentence, at in each.derive(body_text).items():
            if any(subject <= subject_words(sentence) for subject in subjects):
                return _may_say_how(bundle, each, at)
    return None


def handed_on(bundle: Bundle, root: Document) -> Kept | None:
    """Why a SKILL.md may have its own text handed on."""
    at = root.derive(_first_talk_of_handing_on)
    if at is None and (named := _ITS_OWN_NAME.search(root.data, root.body_start)):
        at = named.start()
    return None if at is None else _may_say_how(bundle, root, at)


def binds_others(document: Document) -> Kept | None:
    """The rules of a review, a lesson or a product are for something else."""
    if _JUDGING.found_in(f"{title_label(document)} {description_of(document)}"):
        return Kept(
            "another reader", "its file may hold rules for what the agent checks, teaches or makes"
        )
    return None


def has_two_settings(document: Document, start: int, end: int, other: Document, at: int) -> str:
    """As "Stop the service" has, if each file names a service of its own above its copy."""
    if document is other:
        return ""
    ours, theirs = document.derive(_first_uses), other.derive(_first_uses)
    words = subject_words(document.text(start, end))
    if any(ours.get(word, start) < start and theirs.get(word, at) < at for word in words):
        return "each file says something of its own about what the text speaks of"
    if document.derive(_first_fact) < start and other.derive(_first_fact) < at:
        return "each file states facts of its own above the text, which may depend on them"
    if _is_named(document, start, end) or _is_named(other, at, at + end - start):
        return "other text speaks of one of the copies, and may have it changed"
    return ""


def _is_named(document: Document, start: int, end: int) -> bool:
    """Whether other text of its file uses the words of its heading."""
    heading = document.heading_above(start)
    name = subject_words(label_of(document, heading)) if heading else frozenset()
    others = (text for text, n in document.derive(body_text).items() if not start <= n < end)
    return bool(name) and any(name <= subject_words(text) for text in others)


def _first_fact(document: Document) -> int:
    """As "Ana runs the site" is, which says who "the owner" is further down."""
    at = first_sentence(document.derive(body_text), _is_a_remark)
    return len(document.data) if at is None else at


def _first_uses(document: Document) -> dict[str, int]:
    found: dict[str, int] = {}
    for sentence, at in document.derive(body_text).items():
        for word in subject_words(sentence):
            found.setdefault(word, at)
    return found


def named_for_a_reader(bundle: Bundle, document: Document) -> Kept | None:
    """A long title or route has room to say who is to read the file."""
    if bundle.derive(_plainly_routed)(document):
        return None
    return Kept("another reader", "its file's title, or a route to it, may name a reader")


def _answers(bundle: Bundle) -> Callable[[Document], Kept | None]:
    return cache(partial(_used_alone, bundle))


def _used_alone(bundle: Bundle, document: Document) -> Kept | None:
    if document.front_matter and paths.name(document.path) != paths.SKILL_FILE:
        return Kept("another reader", "its file has front matter, which a program may read")
    if may_be_sent_on(document, len(document.data)):
        return Kept("another reader", "its file may be a message")
    if (at := _first_remark(document)) is not None:
        return _may_say_how(bundle, document, at)
    return spoken_of(bundle, document) or named_for_a_reader(bundle, document)


def _may_say_how(bundle: Bundle, document: Document, at: int) -> Kept:
    place = place_of(bundle, document, at)
    return Kept("another reader", f"{place} may say how its file is used, or by whom")


def _first_talk_of_handing_on(document: Document) -> int | None:
    return first_sentence(document.derive(prose), _hands_text_on)


def _hands_text_on(sentence: str) -> bool:
    is_said = _HANDING_ON.found_in(sentence) and _speaks_of_text(sentence)
    return is_said and modality_of(sentence) != "must_not"


def _first_talk_of_text(document: Document) -> int | None:
    return first_sentence(document.derive(prose), _speaks_of_text)


def _speaks_of_text(sentence: str) -> bool:
    if _TEXT_OR_READER.found_in(sentence):
        return not _HEADING_OF_ROUTES.fullmatch(sentence)
    may_mean_text = _UNNAMED_TEXT.found_in(sentence) or _EARLY_PRONOUN.match(sentence)
    return bool(may_mean_text) and _HANDING_ON.found_in(sentence)


def _first_mention(source: Document, document: Document) -> int | None:
    """Of the document by its title, anywhere but in a route or a heading."""
    title = title_label(document)
    if not title or is_general(title):
        return None
    name = regex(rf"\b{re.escape(title)}\b" if title.isascii() else re.escape(title))
    return first_sentence(source.derive(body_text), lambda text: bool(name.search(text)))


def _first_remark(document: Document) -> int | None:
    """In the opening, anything but an order may say what the file is: retired, say, or a letter."""
    return first_sentence(sentences_under(document, title_of(document)), _is_a_remark)


def _is_a_remark(sentence: str) -> bool:
    if _ANY_PLACE.found_in(sentence) or _EARLY_PRONOUN.match(sentence):
        return True
    return bool(sentence) and not is_an_order(sentence) and not _STILL_HOLDS.fullmatch(sentence)


def _plainly_routed(bundle: Bundle) -> Callable[[Document], bool]:
    return cache(partial(_is_plainly_routed, bundle))


def _is_plainly_routed(bundle: Bundle, document: Document) -> bool:
    title = title_label(document)
    if not _NAME.fullmatch(title) or word_count(title) > MAX_TITLE_WORDS:
        return False
    return all(
        is_short_order_to_read(source.source(source.block_at(edge.reference.used_at)))
        for edge in bundle.derive(Graph).incoming.get(document.path, ())
        if (source := bundle.document(edge.source))
    )
