"""A fence inside a fence of the same length, whose closing line ends the outer one too."""

from typing import NamedTuple

from skillzip_lint.documents.blocks import Block
from skillzip_lint.documents.document import Document
from skillzip_lint.patterns import regex

_OPENING = regex(rb"\n {0,3}```+[A-Za-z]")


class InnerFence(NamedTuple):
    start: int
    outer: Block


def nested_fence(document: Document) -> InnerFence | None:
    """The first one."""
    for block in document.body.children:
        if block.language is not None and block is not document.unclosed_fence:
            inner = _OPENING.search(document.data, block.start, block.end)
            if inner and not document.source(block).lstrip().startswith(("````", "~~~")):
                return InnerFence(inner.start() + 1, block)
    return None
