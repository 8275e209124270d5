"""Whether a short list repeats a rule on purpose.

A long list collects repeats as it grows. The author of a short one saw each item, and may have put
a rule there to limit the order beside it, or because the list is meant for another reader.
"""

from skillzip_lint.basics import paths
from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.graph import Graph
from skillzip_lint.edits.remove.sequences import names_its_moment, section_of
from skillzip_lint.edits.remove.subjects import subject_words
from skillzip_lint.edits.remove.witnesses import Kept
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import word_count
from skillzip_lint.markdown.scopes import is_general, label_of, title_of
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import removal_words

MAX_TITLE_WORDS = 3
MAX_ROUTE_WORDS = 6
"""Besides its link: "For" and "read", and a few words for the subject."""

_SWEEPING = WordList(removal_words.SWEEPING)
_NAME = regex(r"[\w -]*")
_LINK = regex(r"\[[^\[\]]*\]\([^()]*\)|\S+\.md\S*")


def repeated_on_purpose(bundle: Bundle, copy: Unit, witness: Unit) -> Kept | None:
    if section_of(copy).is_long:
        return None
    if _may_limit_an_order(copy, witness):
        reason = "it may limit an order that stands beside it"
    elif witness.document is copy.document:
        return None
    elif _is_selected(copy, witness):
        reason = "its list repeats only some of the other list's rules"
    elif not _has_a_plain_subject(bundle, copy.document):
        reason = "its file's title, or a route to it, says more than a subject"
    elif _has_its_own_subject(witness.document):
        reason = "the title above the other copy is not the skill's name"
    else:
        return None
    return Kept("short list", reason)


def _may_limit_an_order(copy: Unit, witness: Unit) -> bool:
    own, theirs = section_of(copy), section_of(witness)
    orders = [unit for unit in own.orders if unit.wording != copy.wording]
    if any(_SWEEPING.found_in(unit.text) for unit in orders):
        return True
    return witness.document is copy.document and any(
        unit.block.start < copy.block.start and unit.wording not in theirs.wordings
        for unit in orders
    )


def _is_selected(copy: Unit, witness: Unit) -> bool:
    """A rule that names its own moment says the same in any list."""
    is_whole_list = section_of(witness).wordings <= section_of(copy).wordings
    return not is_whole_list and not names_its_moment(copy)


def _has_a_plain_subject(bundle: Bundle, document: Document) -> bool:
    title = _title(document)
    if not _NAME.fullmatch(title) or word_count(title) > MAX_TITLE_WORDS:
        return False
    for edge in bundle.derive(Graph).incoming.get(document.path, ()):
        if source := bundle.document(edge.source):
            route = source.source(source.block_at(edge.reference.used_at))
            if word_count(_LINK.sub("", route).lstrip("-*+ ")) > MAX_ROUTE_WORDS:
                return False
    return True


def _has_its_own_subject(document: Document) -> bool:
    """Such as "Staging database", in a skill that is named `database`."""
    title = _title(document)
    if paths.name(document.path) != paths.SKILL_FILE or is_general(title):
        return False
    words = subject_words(title)
    return len(words) > 1 and not words <= subject_words(document.field("name"))


def _title(document: Document) -> str:
    title = title_of(document)
    return label_of(document, title) if title else ""
