"""A fence inside a fence of the same length, whose closing line ends the outer one too."""

from bisect import bisect_right

from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.patterns import regex

_OPENING = regex(rb"\n {0,3}```+[A-Za-z]")


def nested_fence(document: Document) -> int | None:
    """Where the first one starts."""
    inner = (_inner_fence(document, block) for block in document.body.children)
    return next(filter(None, inner), None)


def is_leaked(document: Document, offset: int) -> bool:
    """Whether this is sample text that parses as the document's own."""
    return bisect_right(document.derive(_leaks), offset) % 2 == 1


def _inner_fence(document: Document, block: Block) -> int | None:
    if block.language is None or block is document.unclosed_fence:
        return None
    inner = _OPENING.search(document.data, block.start, block.end)
    is_too_short = inner and not document.source(block).lstrip().startswith(("````", "~~~"))
    return inner.start() + 1 if inner and is_too_short else None


def _leaks(document: Document) -> list[int]:
    """Starts and ends in turn. A leak lasts up to the fence that was meant to close the sample."""
    bounds: list[int] = []
    for block in document.body.children:
        if len(bounds) % 2 and block.language == "":
            bounds.append(block.start)
        if not len(bounds) % 2 and _inner_fence(document, block):
            bounds.append(block.end)
    return bounds[: len(bounds) // 2 * 2]
