"""What ties a paragraph or list item to its place, so that it can't go or stand in for a copy."""

from functools import lru_cache

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.directives import is_comment
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.list_markers import CHECKBOX, without_marker
from skillzip_lint.markdown.plain_text import own_text, word_count
from skillzip_lint.markdown.scopes import Scopes
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import host_syntax, place_words, rule_words

HOST_EXPANSION = regex(host_syntax.MAY_BE_EXPANDED)

_OPENS_ON_NEIGHBOUR = regex(place_words.CONNECTIVE)
_LOOKS_BACK = WordList(place_words.EARLIER_RULE)
_DEPENDS_ON_PLACE = WordList(place_words.ANY_PLACE)
_marks_a_moment = lru_cache(maxsize=1024)(WordList(place_words.MOMENT).found_in)
_EARLY_PRONOUN = regex(place_words.EARLY_PRONOUN)
_PRONOUN = regex(place_words.PRONOUN)
_LOCAL_MARK = regex(r"\[\^[^\]\s]+\]|<\w+ [^<>]*\b(?:id|name)=|\{#[\w-]+\}|!\[")
_EXEMPTION = WordList(rule_words.EXEMPTION)
_LABEL = regex(rf"\*\*|`|{CHECKBOX}|[^\s.,，。:：]+(?: [^\s.,:]+){{0,2}}(?::\s|：)")
_BOLD_WORD_IN_SENTENCE = regex(r"\*\*[^*:：]+\*\*(?!\s*[:：—–(-])")
_TASK = regex(CHECKBOX)
_SEQUENCE = regex(place_words.SEQUENCE)


def dependence_as_witness(unit: Unit) -> str:
    """Why this unit can't stand in for a copy elsewhere, or ""."""
    return unit.derive(_dependence_as_witness)


def _dependence_as_witness(unit: Unit) -> str:
    document, block = unit.document, unit.block
    if unit.scope.counter_example:
        return "it stands among examples of what not to do"
    if unit.scope.quoted:
        return "it is part of an example, template or output format"
    if document.derive(Scopes).leads_in(block) or unit.source.endswith((":", "：")):
        return "it introduces what follows"
    if _points_around(unit.text, unit.source):
        return "it points at the text around it"
    if _neighbour_points_back(document, block):
        return "the text after it points back at it"
    if HOST_EXPANSION.search(unit.source):
        return "the host expands it"
    if block.kind == "item" and block.parent:
        return document.derive(_ListShapes).dependence(block.parent)
    return ""


@lru_cache(maxsize=1024)
def _points_around(text: str, source: str) -> bool:
    return bool(_OPENS_ON_NEIGHBOUR.match(text)) or depends_on_place(source)


def dependence_on_file(unit: Unit) -> str:
    """Why the same words may mean something else in another place, or ""."""
    return _dependence_on_file(unit.text, unit.source)


@lru_cache(maxsize=1024)
def _dependence_on_file(text: str, source: str) -> str:
    if _EARLY_PRONOUN.match(text):
        return "it speaks of something that other text names"
    if _LOCAL_MARK.search(source):
        return "it holds a footnote, an anchor or a picture"
    return ""


def dependence_as_copy(unit: Unit) -> str:
    """Why this unit can't be taken from its place, or ""."""
    document, block = unit.document, unit.block
    if dependence := dependence_as_witness(unit) or dependence_on_file(unit):
        return dependence
    if _marks_a_moment(unit.text):
        return "it may mark a point at which to stop"
    if document.data[unit.span[0] : block.start].strip():
        return "it shares its line with other text"
    before, after = block.sibling(-1), block.sibling(1)
    if before and is_comment(document, before):
        return "a comment stands on it"
    if block.kind == "paragraph" and after and after.kind in ("list", "code", "table", "quote"):
        return "it introduces what follows"
    if after and _may_qualify(document, after):
        return "the text after it may make an exception to it"
    return ""


def _may_qualify(document: Document, block: Block) -> bool:
    """The next item is a rule of its own, unless a pronoun ties it to the one before."""
    text = own_text(document, block) if block.kind in ("paragraph", "item") else ""
    return _qualifies(text, block.kind == "paragraph")


@lru_cache(maxsize=1024)
def _qualifies(text: str, is_paragraph: bool) -> bool:
    exempts = _EXEMPTION.found_in(text)
    if is_paragraph and exempts:
        return True
    return bool(_EARLY_PRONOUN.match(text) or (exempts and _PRONOUN.search(text)))


def depends_on_place(text: str) -> bool:
    return _DEPENDS_ON_PLACE.found_in(text)


def _neighbour_points_back(document: Document, block: Block) -> bool:
    following = block.sibling(1)
    if block.kind == "item" and block.parent:
        # A remark after the list may be about any of its items.
        remark = block.parent.sibling(1)
        if remark and points_back(document, remark):
            return True
    return following is not None and points_back(document, following)


def points_back(document: Document, block: Block) -> bool:
    if block.kind == "list":
        block = block.children[0]
    if block.kind not in ("paragraph", "item", "quote"):
        return False
    return _looks_back(own_text(document, block))


@lru_cache(maxsize=1024)
def _looks_back(text: str) -> bool:
    bare = text.partition(":")[2] if text.lower().startswith(("note:", "caveat:")) else text
    return bool(_OPENS_ON_NEIGHBOUR.match(bare) or _LOOKS_BACK.found_in(text))


class _ListShapes:
    """Which bullet lists are whole, decided once for each."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._reasons: dict[Block, str] = {}

    def dependence(self, bullets: Block) -> str:
        if bullets not in self._reasons:
            heads = map(self._document.head, bullets.children)
            self._reasons[bullets] = _list_dependence(list(map(_kind_of_item, heads)))
        return self._reasons[bullets]


def _list_dependence(kinds: list[str]) -> str:
    if "task" in kinds:
        return "it is an item of a checklist"
    if "step" in kinds:
        return "it is part of a procedure"
    return "it is an item of a label list" if 2 * kinds.count("label") > len(kinds) else ""


@lru_cache(maxsize=4096)
def _kind_of_item(source: str) -> str:
    head = without_marker(source)
    if _TASK.match(head):
        return "task"
    if _SEQUENCE.match(head):
        return "step"
    is_labelled = _LABEL.match(head) and not _BOLD_WORD_IN_SENTENCE.match(head)
    return "label" if is_labelled or word_count(head) <= 3 else ""
