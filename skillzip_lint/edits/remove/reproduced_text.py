"""Text that the agent may pass on as it stands, where a link or a shorter copy would not do."""

from skillzip_lint.basics.patterns import WordList
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.plain_reading import is_route
from skillzip_lint.edits.move.self_references import may_be_sent_on
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import is_general, label_of, title_of
from skillzip_lint.words import removal_words

_WORD_FOR_WORD = WordList(removal_words.WORD_FOR_WORD)


def why_reproduced(bundle: Bundle, document: Document, at: int) -> str:
    """Why the text at this offset may be quoted or sent on, or ""."""
    if may_be_sent_on(document, at):
        return "text above it may have it quoted or sent on"
    root = bundle.document(bundle.skill_file(bundle.owner(document.path))) or document
    if root.derive(_asks_for_exact_words) or document.derive(_asks_for_exact_words):
        return "the skill speaks of passing text on as it stands"
    title = title_of(document) if document is not root else None
    name = label_of(document, title) if title else ""
    if name and not is_general(name) and f"the {name}" in root.derive(_prose):
        return "SKILL.md speaks of its file by its title, and may have it sent on"
    return ""


def _prose(document: Document) -> str:
    """Without the routes, and in lower case."""
    blocks = (block for block in document.blocks if block.kind in ("paragraph", "item"))
    texts = (own_text(document, block) for block in blocks if not is_route(document, block))
    return " ".join((document.field("description"), *texts)).casefold()


def _asks_for_exact_words(document: Document) -> bool:
    return _WORD_FOR_WORD.found_in(document.derive(_prose))
