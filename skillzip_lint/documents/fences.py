"""A fence inside a fence of the same length, whose closing line ends the outer one too."""

from bisect import bisect_right

from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.patterns import regex

_OF_SAMPLES = ("markdown", "md", "")
_FENCE_LINE = regex(rb"(?m)^ {0,3}```")
_OPENING = regex(rb"\n {0,3}```+[A-Za-z]")


def nested_fence(document: Document) -> int | None:
    """Where the first one starts."""
    inner = (_inner_fence(document, block) for block in document.body.children)
    return next(filter(None, inner), None)


def is_leaked(document: Document, offset: int) -> bool:
    """Whether this is sample text that parses as the document's own."""
    return bisect_right(document.derive(_leaks), offset) % 2 == 1


def first_spill(document: Document) -> int | None:
    """The end of a sample document that a fence in it has cut short. The rest of it follows."""
    samples = (block for block in document.body.children if block.language in _OF_SAMPLES)
    return next(
        (b.end for b in samples if len(_FENCE_LINE.findall(document.data, b.start, b.end)) % 2),
        None,
    )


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
