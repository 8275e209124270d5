"""`<!-- skillzip: ... -->` comments."""

from typing import NamedTuple

from skillzip_lint.basics.patterns import regex
from skillzip_lint.markdown.blocks import Block
from skillzip_lint.markdown.document import Document

_COMMENT = regex(rb"(?s)<!--\s*skillzip\s*:\s*(.{0,500}?)\s*-->")
_COMMENTS_ONLY = regex(rb"(?s)\s*(?:<!--(?:(?!-->).)*+-->\s*)+")
_RULE_NAME = regex(r"[a-z][a-z-]*")


class Directive(NamedTuple):
    start: int
    end: int
    text: str


class Suppression(NamedTuple):
    start: int
    end: int
    rules: frozenset[str]
    """Rules or families. Empty means all."""


def is_comment(document: Document, block: Block) -> bool:
    return block.kind == "html" and bool(
        _COMMENTS_ONLY.fullmatch(document.data, block.start, block.end)
    )


def directives(document: Document) -> list[Directive]:
    if b"skillzip" not in document.data:
        return []
    return [
        Directive(match.start(), match.end(), " ".join(match[1].decode(errors="ignore").split()))
        for match in _COMMENT.finditer(document.data, document.body_start)
        if document.block_at(match.start()).kind != "code"
        and not document.code_span_at(match.start())
    ]


def suppressions(document: Document) -> list[Suppression]:
    found = []
    for directive in document.derive(directives):
        verb, _, rest = directive.text.partition(" -- ")[0].partition(" ")
        rules = frozenset(_RULE_NAME.findall(rest))
        if verb == "ignore-file":
            found.append(Suppression(0, len(document.data) + 1, rules))
        elif verb == "ignore":
            found.append(Suppression(*_silenced_span(document, directive), rules))
    return found


def _silenced_span(document: Document, directive: Directive) -> tuple[int, int]:
    """The next block for a comment on its own lines, else the block that the comment is in."""
    block = document.block_at(directive.start)
    if not is_comment(document, block):
        return block.start, block.end
    for outer in (block, *block.ancestors()):
        following = outer.sibling(1)
        while following and is_comment(document, following):
            following = following.sibling(1)
        if following:
            return directive.start, following.end
    return directive.start, len(document.data)
