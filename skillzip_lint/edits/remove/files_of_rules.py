"""Files that hold nothing but rules and routes.

Any other text may say whom the rules are for, that they replace others, or that they are to be
quoted. It can say so in any words, so its mere presence keeps every single rule in its place.
"""

from functools import lru_cache

from skillzip_lint.basics.patterns import WordList
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.plain_reading import is_bare_route
from skillzip_lint.edits.remove.orders import says_how
from skillzip_lint.edits.remove.prose import description_of, place_of
from skillzip_lint.edits.remove.unit_index import unit_of
from skillzip_lint.edits.remove.witnesses import Kept
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.directives import is_comment
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.scopes import is_general, label_of
from skillzip_lint.markdown.sentences import SENTENCE_END
from skillzip_lint.words import removal_words

is_about_the_text = lru_cache(maxsize=4096)(WordList(removal_words.ABOUT_THE_TEXT).found_in)
_PARTS_OF_A_SKILL = WordList(removal_words.PARTS_OF_A_SKILL)


def other_text(bundle: Bundle, *documents: Document) -> Kept | None:
    for document in documents:
        if block := document.derive(_first_other_block):
            place = place_of(bundle, document, block.start)
            return Kept("other text", f"{place} is no rule, and may say what the rules are for")
        if document.derive(_describes_its_parts):
            place = f"the description of {bundle.local(document.path)}"
            return Kept("other text", f"{place} may say what the rules are for")
    return None


def _describes_its_parts(document: Document) -> bool:
    """Or may: it says more than what the skill does and when to use it."""
    description = description_of(document)
    _, *later = SENTENCE_END.split(description)
    says_more = any(each and not each.startswith("use ") for each in later)
    return says_more or _PARTS_OF_A_SKILL.found_in(description)


def _first_other_block(document: Document) -> Block | None:
    for top in document.body.children:
        for block in top.children if top.kind == "list" else [top]:
            if not _is_rule_or_route(document, block):
                return block
    return None


def _is_rule_or_route(document: Document, block: Block) -> bool:
    if block.kind in ("heading", "rule") or is_comment(document, block):
        return True
    if is_bare_route(document, block):
        return True
    if block.kind not in ("paragraph", "item") or (block.parent and block.parent.ordered):
        return False
    unit = unit_of(document, block)
    is_rule = block.kind == "item" or unit.modality != "info" or says_how(unit.text)
    if is_rule and not is_about_the_text(unit.source):
        return True
    return not block.children and is_general(label_of(document, block))
