"""What ties a paragraph or list item to its place, so that it can't go or stand in for a copy."""

from skillzip_lint.basics.patterns import WordList, regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.directives import is_comment
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text, word_count
from skillzip_lint.markdown.scopes import Scopes
from skillzip_lint.markdown.units import Unit
from skillzip_lint.words import host_syntax, rule_words

HOST_EXPANSION = regex(host_syntax.MAY_BE_EXPANDED)

_CONNECTIVE = (
    r"\W*(?:(?:this|that|these|those|it|its|they|their|such|both|either|neither|otherwise|"
    r"however|but|yet|except|exceptions?|unless|instead|then|so|thus|therefore|hence|also|and|or|"
    r"because|why|reason|rationale|likewise|similarly|alternatively|afterwards?|next|finally|"
    r"for (?:example|instance)|e\.g|i\.e|in (?:that|this|such|other)|"
    r"if (?:so|not|it|they|that|this)|"
    r"the (?:same|only|one|sole|exception|reason|rule|latter|former)|doing so|failing|"
    r"(?:after|once|before) (?:that|this|done))\b|"
    r"这|此|该|其|它|否则|但|不过|然而|除非|例外|因此|所以|然后|例如|另外|"
    r"これ|この|それ|その|ただし|但し|しかし|なお|例えば|また|次に)"
)
_OPENS_ON_NEIGHBOUR = regex("(?i)" + _CONNECTIVE)
_LOOKS_BACK = WordList(
    r"\b(?:above|previous|preceding|aforementioned|(?:th(?:is|at|ese|ose)|last|first|second) "
    r"(?:rules?|points?|items?|bullets?|restrictions?|limits?|requirements?)|not apply)\b|"
    r"上述|以上|上面|上一|前述|上記|前記|不适用"
)
_DEPENDS_ON_PLACE = WordList(
    r"\b(?:this|these|those|here|above|below|following|previous|preceding|again|"
    r"(?:next|last) (?:step|section)|at the (?:top|bottom)|in the (?:title|heading)|step \d)\b|"
    r"上述|以上|以下|如下|下面|上面|本节|本文|这些|此处|再次|上記|下記|この|ここ|再度"
)
_MARKS_A_MOMENT = WordList(
    r"\b(?:now|continu(?:e|ing)|proceed(?:ing)?|go(?:ing)? on|mov(?:e|ing) on)\b|"
    r"继续|现在|続行|進む前"
)
_EARLY_PRONOUN = regex(
    r"(?i)(?:(?!(?:an?|the|each|every|any|your|all|if) )[a-z']+ ){1,3}(?:its?|they|them|their)\b"
)
_PRONOUN = regex(r"(?i)\b(?:it|this|that|them|so)\b")
_LOCAL_MARK = regex(r"\[\^[^\]\s]+\]|<\w+ [^<>]*\b(?:id|name)=|\{#[\w-]+\}|!\[")
_EXEMPTION = WordList(rule_words.EXEMPTION)
_LABEL = regex(r"\s*[-*+]\s+(?:\*\*|`|\[[ xX]\]|[^\s.,，。:：]+(?: [^\s.,:]+){0,2}(?::\s|：))")
_BOLD_WORD_IN_SENTENCE = regex(r"\s*[-*+]\s+\*\*[^*:：]+\*\*(?!\s*[:：—–(-])")
_TASK = regex(r"\s*[-*+]\s+\[[ xX]\]")
_SEQUENCE = regex(
    r"(?i)\s*[-*+]\s+\W*(?:(?:first|second|third|then|next|finally|lastly|afterwards?|after that|"
    r"step \d+)\b|首先|然后|接着|最后|まず|次に|最後に)"
)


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
    if _OPENS_ON_NEIGHBOUR.match(unit.text) or depends_on_place(unit.source):
        return "it points at the text around it"
    if _neighbour_points_back(document, block):
        return "the text after it points back at it"
    if HOST_EXPANSION.search(unit.source):
        return "the host expands it"
    if block.kind == "item" and block.parent:
        return document.derive(_ListShapes).dependence(block.parent)
    return ""


def dependence_on_file(unit: Unit) -> str:
    """Why the same words may mean something else in another place, or ""."""
    if _EARLY_PRONOUN.match(unit.text):
        return "it speaks of something that other text names"
    if _LOCAL_MARK.search(unit.source):
        return "it holds a footnote, an anchor or a picture"
    return ""


def dependence_as_copy(unit: Unit) -> str:
    """Why this unit can't be taken from its place, or ""."""
    document, block = unit.document, unit.block
    if dependence := dependence_as_witness(unit) or dependence_on_file(unit):
        return dependence
    if _MARKS_A_MOMENT.found_in(unit.text):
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
    exempts = _EXEMPTION.found_in(text)
    if block.kind == "paragraph" and exempts:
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
    text = own_text(document, block)
    bare = text.partition(":")[2] if text.lower().startswith(("note:", "caveat:")) else text
    return bool(_OPENS_ON_NEIGHBOUR.match(bare) or _LOOKS_BACK.found_in(text))


class _ListShapes:
    """Which bullet lists are whole, decided once for each."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._reasons: dict[Block, str] = {}

    def dependence(self, bullets: Block) -> str:
        if bullets not in self._reasons:
            heads = [self._document.text(item.start, item.head_end) for item in bullets.children]
            self._reasons[bullets] = _list_dependence(heads)
        return self._reasons[bullets]


def _list_dependence(heads: list[str]) -> str:
    if any(_TASK.match(head) for head in heads):
        return "it is an item of a checklist"
    if any(_SEQUENCE.match(head) for head in heads):
        return "it is part of a procedure"
    labels = sum(
        word_count(head) <= 4 or bool(_LABEL.match(head) and not _BOLD_WORD_IN_SENTENCE.match(head))
        for head in heads
    )
    return "it is an item of a label list" if 2 * labels > len(heads) else ""
