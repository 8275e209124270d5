"""What a file says in its own words, apart from its routes and code."""

from collections.abc import Callable, Iterator

from skillzip_lint.basics.patterns import regex
from skillzip_lint.bundle.bundle import Bundle
from skillzip_lint.bundle.plain_reading import is_bare_route
from skillzip_lint.bundle.read_order import ReadOrder
from skillzip_lint.edits.remove.pasted_text import passages
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document
from skillzip_lint.markdown.plain_text import own_text
from skillzip_lint.markdown.scopes import Scopes, is_general, label_of
from skillzip_lint.markdown.sentences import SENTENCE_END
from skillzip_lint.words import removal_words

DESCRIBING_SECTION = regex(removal_words.DESCRIBING_SECTION)

Sentences = dict[str, int]
"""Each in lower case, with the offset of the first block that has it."""


def description_of(document: Document) -> str:
    text = f"{document.field('description')} {document.field('when_to_use')}"
    return " ".join(text.lower().split())


def describes(document: Document, heading: Block) -> bool:
    """Whether its section holds rules or background, and so is no step."""
    label = label_of(document, heading)
    return is_general(label) or bool(DESCRIBING_SECTION.fullmatch(label))


def sentences_in(document: Document, blocks: list[Block]) -> Sentences:
    found: Sentences = {}
    for block in filter(lambda each: each.kind not in ("body", "list", "code", "rule"), blocks):
        is_text = block.kind in ("heading", "paragraph", "item")
        text = own_text(document, block) if is_text else document.source(block)
        if not is_bare_route(document, block) and not text.startswith("<!-- skillzip"):
            for sentence in SENTENCE_END.split(" ".join(text.lower().split())):
                found.setdefault(sentence, block.start)
    return found


def sentences_under(document: Document, heading: Block | None) -> Sentences:
    """Up to the next heading."""
    return sentences_in(document, passages(document.derive(Scopes).own_blocks(heading)))


def body_text(document: Document) -> Sentences:
    """Without its headings."""
    return sentences_in(document, [block for block in document.blocks if block.kind != "heading"])


def prose(document: Document) -> Sentences:
    """The description too."""
    return {description_of(document): 0} | sentences_in(document, document.blocks)


def first_sentence(sentences: Sentences, fits: Callable[[str], bool]) -> int | None:
    return next((at for sentence, at in sentences.items() if fits(sentence)), None)


def with_upstream(bundle: Bundle, document: Document) -> Iterator[Document]:
    """The document, its SKILL.md and the files between them."""
    root = bundle.skill_file(bundle.owner(document.path))
    names = dict.fromkeys([document.path, root, *bundle.derive(ReadOrder).upstream(document.path)])
    return filter(None, map(bundle.document, names))


def place_of(bundle: Bundle, document: Document, at: int) -> str:
    return f"{bundle.local(document.path)}:{document.line_of(at)}"
